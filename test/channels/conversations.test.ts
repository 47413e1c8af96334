import { expect, test } from "vitest";
import { KEY, modelThat, startLeader } from "../library/world.ts";
import { makeDue } from "../schedules/world.ts";
import { call, cliIn, finish } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { newRepository } from "../support/scratch.ts";

const SET = call("scheduleSet", { id: "news", cron: "@daily", task: "Tell the news." });

/** A leader that sets a schedule when asked. */
async function squadWithSchedules() {
  const model = await modelThat(({ said, isResult, prompt }) => {
    if (prompt.includes("Tell the news.")) return finish({ summary: "It rains." });
    const calls = {
      "Every day": SET,
      "Hand it on": call("spawnAgent", { botHandle: "planner", message: "Every day", mode: "async" }),
      List: call("scheduleList", {}),
      History: call("scheduleHistory", { id: "news" }),
      Delete: call("scheduleDelete", { id: "news" }),
    };
    return calls[said] ?? { text: isResult ? said : "Sorry." };
  });
  const dir = newRepository({
    "forgeline.yml": `model: local:small\nproviders:\n  local: { base_url: "${model.url}", api_key_env: KEY }\n`,
    "bots/forge-chat.md": "---\ndescription: Talks.\ntools: [schedules]\n---\nYou talk.\n",
    "bots/planner.md": "---\ndescription: Plans.\ntools: [schedules]\n---\nYou plan.\n",
  });
  const cli = cliIn(dir, { KEY });
  return { ...cli, model };
}

test("a started leader fires a schedule by itself, and tells the conversation that asked for it", async () => {
  const squad = await squadWithSchedules();
  const options = { model: "acme/small", tickMs: 200 };
  const first = await startLeader(squad.dir, squad.model, options);
  await first.receive({ sessionId: "ann", content: "Every day" });
  await first.leader.stop();
  makeDue(squad, "news");

  const world = await startLeader(squad.dir, squad.model, options);
  await eventually(() => expect(world.out).toMatchObject([{ sessionId: "ann", content: "news\n\nIt rains." }]));
  expect(JSON.stringify(squad.model.requests.at(-1).body.tools)).toContain("spawnAgent");
  await world.receive({ sessionId: "ann", content: "Again?" });
  expect(JSON.stringify(squad.model.requests.at(-1).body.messages)).toContain("It rains.");
  await world.leader.stop();
  expect(world.texts()).toEqual(["news\n\nIt rains.", "Sorry."]);
});

test("a result for a terminal waits until that conversation is opened", async () => {
  const squad = await squadWithSchedules();
  await squad.ok("chat", "Every day");
  makeDue(squad, "news");
  await squad.ok("run");
  const told = async (...args) => (await squad.ok("chat", ...args)).replies.map(({ text }) => text);
  expect(await told("--session", "other", "Hello")).toEqual(["Sorry."]);
  expect(await told("Hello")).toContain("news\n\nIt rains.");
  expect((await squad.ok("status")).messages).toEqual([]);
});

test("an open chat runs the schedule that its child made for it, and leaves the others' jobs", async () => {
  const squad = await squadWithSchedules();
  expect((await squad.ok("chat", "Hand it on")).replies).toHaveLength(2);
  await squad.ok("schedule", "set", "other", "Tell the news.", "--cron", "@daily");
  for (const id of ["news", "other"]) makeDue(squad, id);
  expect((await squad.run(["chat"], { input: "" })).stdout).toBe("news\n\nIt rains.\n");
  expect((await squad.ok("schedule", "list")).schedules).toMatchObject([
    { id: "news", by: "planner", result: "done" },
    { id: "other", running: expect.any(String) },
  ]);
});

test("one conversation can neither see, replace nor delete another's schedule", async () => {
  const squad = await squadWithSchedules();
  const { leader } = await startLeader(squad.dir, squad.model);
  const say = async (sessionKey, text) => (await leader.send(text, { sessionKey })).content;
  expect(await say("ann ", "Every day")).toContain('"next"');
  expect(await say("ann", "List")).toBe("There is no schedule.");
  for (const text of ["Every day", "History", "Delete"]) expect(await say("ann", text)).toMatch(/another conversation/);
  expect(await say("ann ", "List")).toMatch(/"channel_target":"\w+\/ann "/);
  expect(await say("ann ", "Delete")).toBe("Deleted news.");
});
