import { expect, test } from "vitest";
import { listSchedules, scheduleHistory } from "../../src/engine/operations/schedules.ts";
import { readSettings } from "../../src/files/settings.ts";
import { clockwork, fired, settingsWith } from "./world.ts";

const DAILY = { cron: "0 9 * * *" };
const RECORD = "projects/_forgeline/schedules/report.md";
const day = (number: number, time = "09:30") => `2027-01-${`${number}`.padStart(2, "0")}T${time}:00.000Z`;
const historyOf = async (squad) => scheduleHistory(await squad.read(), "report");
const failed = { kind: "failed", fault: "stuck", error: "No luck." };

async function started(keys: object = {}, files = {}) {
  const squad = await clockwork(settingsWith({ ...DAILY, ...keys }), files);
  await squad.turn(day(1, "08:50"));
  return squad;
}

test("a late tick runs the day's slot once, and days with no tick come to one run that shows the gap", async () => {
  const squad = await started();
  expect(fired(await squad.turn(day(1, "20:55")))).toMatchObject([{ job: "report-20270101-0900" }]);
  await squad.finishAll(day(1, "20:55"));
  expect(await squad.turn(day(1, "20:56"))).toBeUndefined();
  expect(await listSchedules(await squad.read(), day(4))).toMatchObject([{ due: true, next: day(2, "09:00") }]);

  expect(fired(await squad.turn(day(4)))).toMatchObject([{ job: "report-20270104-0900" }]);
  await squad.finishAll(day(4));
  expect(await listSchedules(await squad.read(), day(4))).toMatchObject([
    { source: "settings", result: "done", missed: 2, due: false, next: day(5, "09:00") },
  ]);
  expect((await historyOf(squad)).map(({ missed }) => missed)).toEqual([2, 0]);
});

test("a fire is skipped while the last one runs, and a row of skips is one line of history", async () => {
  const squad = await started();
  await squad.turn(day(1));
  for (const number of [2, 3]) expect((await squad.turn(day(number))).scheduled).toMatchObject([{ kind: "skip" }]);
  await squad.finishAll(day(3, "10:00"));
  expect(await historyOf(squad)).toMatchObject([
    { slot: day(1, "09:00"), status: "done", run: "report-20270101-0900" },
    { slot: day(3, "09:00"), status: "skipped", missed: 1 },
  ]);
  expect(fired(await squad.turn(day(4)))).toHaveLength(1);
});

test("the history keeps the last 50 runs, and a summary cannot break its table", async () => {
  const squad = await started({ cron: "@hourly" });
  const summary = "a | b \\| <img> [x](y) \\";
  for (let hour = 1; hour <= 52; hour++) {
    const now = Date.parse(day(1, "08:10")) + hour * 3_600_000;
    await squad.turn(now);
    await squad.finishAll(now, { kind: "finished", outcome: "done", summary: `${hour} ${summary}\nMore.` });
  }
  const runs = await historyOf(squad);
  expect([runs.length, runs[0].summary, runs[49].summary]).toEqual([50, `52 ${summary}`, `3 ${summary}`]);
});

test("a workflow's schedule starts a project, and waits for it to end", async () => {
  const squad = await started({ workflow: "ask" });
  const [{ project }] = fired(await squad.turn(day(1)));
  expect((await squad.read()).state.projects.get(project)).toMatchObject({ goal: "Report.", status: "waiting" });
  expect(fired(await squad.turn(day(2)))).toEqual([]);
  await squad.turn(day(2, "10:00"), [{ kind: "command", command: "cancel", project, by: "@alice" }]);
  expect((await historyOf(squad))[0]).toMatchObject({ run: project, status: "cancelled" });
  expect(fired(await squad.turn(day(3)))).toHaveLength(1);
});

test("a schedule that is disabled, or retimed, starts again with its next slot", async () => {
  const squad = await started({ enabled: false });
  expect(await squad.turn(day(3))).toBeUndefined();
  await squad.edit({ "forgeline.yml": settingsWith(DAILY) });
  expect(fired(await squad.turn(day(4)))).toEqual([]);
  await squad.edit({ "forgeline.yml": settingsWith({ cron: "0 8 * * *" }) });
  expect(fired(await squad.turn(day(5)))).toEqual([]);
  expect(fired(await squad.turn(day(6)))).toMatchObject([{ job: "report-20270106-0800" }]);
});

test("a paused squad fires nothing, and catches up once", async () => {
  const squad = await started();
  await squad.turn(day(1, "08:55"), [{ kind: "command", command: "pause", by: "@alice" }]);
  expect(await squad.turn(day(2))).toBeUndefined();
  expect(fired(await squad.turn(day(3), [{ kind: "command", command: "resume", by: "@alice" }]))).toHaveLength(1);
});

test("one that is taken out of the settings leaves no file", async () => {
  const squad = await started();
  await squad.turn(day(1));
  await squad.finishAll(day(1));
  await squad.edit({ "forgeline.yml": "" });
  await squad.turn(day(2));
  expect([...(await squad.read()).state.files.keys()].filter((path) => path.includes("schedule"))).toEqual([]);
});

test("one whose bot is missing is reported at its line, and fires once the bot is there", async () => {
  const squad = await started({ bot: "forge-cat" });
  expect((await squad.read()).problems).toMatchObject([
    { file: "forgeline.yml", line: 2, message: expect.stringContaining('Did you mean "forge-chat"') },
  ]);
  expect(await squad.turn(day(1))).toBeUndefined();
  await squad.edit({ "bots/forge-cat.md": "---\ndescription: Purrs.\n---\nPurr.\n" });
  expect(fired(await squad.turn(day(1)))).toHaveLength(1);
});

test("a broken record is reported and left alone", async () => {
  const squad = await started();
  await squad.edit({ [RECORD]: "---\nnext: soon\n---\n" });
  expect(await squad.turn(day(2))).toBeUndefined();
  expect((await squad.read()).problems).toMatchObject([{ file: RECORD, line: 2 }]);
});

test("failures with nowhere to go open one gate, however many there are", async () => {
  const squad = await started();
  for (const number of [1, 2]) {
    await squad.turn(day(number));
    await squad.finishAll(day(number), failed);
  }
  expect([...(await squad.read()).state.gates.values()]).toMatchObject([{ summary: expect.stringMatching(/No luck/) }]);
  expect((await historyOf(squad)).map(({ status }) => status)).toEqual(["failed", "failed"]);
});

test("a bot's schedule that a person starts again keeps to its maker's depth", async () => {
  const squad = await clockwork("", { [RECORD]: '---\ncron: "0 9 * * *"\nsource: bot\ndepth: 2\n---\nReport.\n' });
  for (const time of ["08:50", "09:30"]) await squad.turn(day(1, time));
  const [{ marker }] = (await squad.finishAll(day(1), failed)).state.gates.values();
  const { state } = await squad.turn(day(1), [{ kind: "answer", marker, verdict: "approve", by: "alice", words: "" }]);
  expect([...state.jobs.values()]).toMatchObject([{ schedule: "report", depth: 2 }]);
});

test("a schedule with inputs runs only when they have changed", async () => {
  const squad = await started({ inputs: ["lessons.md"] });
  const finished = (name: string) => ({
    [`projects/${name}/project.md`]: "---\nworkflow: ask\nstatus: done\n---\nA goal.\n",
    [`projects/${name}/lessons.md`]: "A lesson.\n",
  });
  const firesOn = async (number: number, ending?) => {
    const { length } = fired(await squad.turn(day(number)));
    await squad.finishAll(day(number), ending);
    return length;
  };
  expect(await firesOn(1)).toBe(0);
  await squad.edit(finished("one"));
  expect([await firesOn(2, failed), await firesOn(3), await firesOn(4)]).toEqual([1, 1, 0]);
  await squad.edit(finished("two"));
  expect(await firesOn(5)).toBe(1);
});

test.each([
  ["cron: @daily", "@daily"],
  ["cron: */5 * * * *  # often", "*/5 * * * *"],
  ["cron: 0  9 * * 1-5", "0 9 * * 1-5"],
])("%s needs no quotes", (line, cron) => {
  const text = `schedules:\r\n  - id: Report\r\n    ${line}\r\n    task: Note: be brief\r\n`;
  expect(readSettings("forgeline.yml", Buffer.from(text)).value?.schedules).toMatchObject([
    { id: "report", cron, task: "Note: be brief", line: 2 },
  ]);
});

test.each([
  [[{ cron: "0 0 30 2 *" }], 2, /never fire.*"0 9 \* \* 1-5"/],
  [[{ ...DAILY, timezone: "CST" }], 2, /Europe\/Berlin/],
  [[{ ...DAILY, bot: "a", workflow: "b" }], 2, /takes no "bot"/],
  [[{ ...DAILY, channel_target: "7" }], 2, /needs a "channel"/],
  [[{ ...DAILY, channel: "github", channel_target: "general" }], 2, /number/],
  [[{ ...DAILY, channel: "slack", channel_target: "my team" }], 2, /no spaces/],
  [[{ ...DAILY, id: "../x" }], 2, /letters, digits/],
  [[DAILY, DAILY], 3, /same "id"/],
])("%j is refused", (schedules, line, message) => {
  expect(readSettings("forgeline.yml", Buffer.from(settingsWith(...schedules))).problems).toMatchObject([
    { line, message: expect.stringMatching(message) },
  ]);
});

test.each([
  ["cron", { cron: "0 25 * * *" }],
  ["key", { ...DAILY, timezoen: "UTC" }],
  ["id", { ...DAILY, id: "the report" }],
])("a schedule with a wrong %s stops only itself, and loses nothing", async (_, wrong) => {
  const other = { ...DAILY, id: "other" };
  const squad = await clockwork(settingsWith(DAILY, other));
  await squad.turn(day(1, "08:50"));
  await squad.turn(day(1));
  await squad.edit({ "forgeline.yml": settingsWith(wrong, other) });
  expect((await squad.read()).problems).toMatchObject([{ file: "forgeline.yml", line: 2, severity: "error" }]);
  await squad.finishAll(day(1, "10:00"));
  expect(fired(await squad.turn(day(2)))).toMatchObject([{ schedule: "other" }]);
  expect(await squad.turn(day(2, "09:31"))).toBeUndefined();

  await squad.edit({ "forgeline.yml": settingsWith(DAILY, other) });
  expect(fired(await squad.turn(day(2, "10:00")))).toMatchObject([{ job: "report-20270102-0900" }]);
  expect(await historyOf(squad)).toMatchObject([{ slot: day(1, "09:00"), status: "done" }]);
});

test("a broken schedule keeps its id, so that no other fires in its place", async () => {
  const squad = await clockwork("", { [RECORD]: '---\ncron: "0 9 * * *"\n---\nAnother task.\n' });
  await squad.turn(day(1, "08:50"));
  await squad.edit({ "forgeline.yml": settingsWith({ cron: "soon" }) });
  expect(await squad.turn(day(1))).toBeUndefined();
  await expect(historyOf(squad)).rejects.toThrow("has errors at forgeline.yml:2");
});

test("schedules that are no list stop nothing else, and a wrong limit still does", () => {
  const read = (text: string) => readSettings("forgeline.yml", Buffer.from(text));
  expect(read("schedules:\n  id: a\n")).toMatchObject({ value: { schedules: [] }, problems: [{ line: 1 }] });
  expect(read("schedules: [a]\nlimits: { turns: many }\n")).toEqual({
    problems: [expect.objectContaining({ line: 1 }), expect.objectContaining({ line: 2 })],
  });
});
