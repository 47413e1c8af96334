import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EVENT_TYPES } from "../../src/core/audit/event.ts";
import { listSpans } from "../../src/core/audit/list-spans.ts";
import { readStep, writeStep } from "../../src/core/audit/step.ts";
import { readLogs } from "../../src/engine/operations/read-logs.ts";
import { tick } from "../../src/engine/tick.ts";
import { createSecretFilter } from "../../src/secrets/create-filter.ts";
import { memoryRepository } from "../../src/store/memory-repository.ts";
import { snapshotReader } from "../../src/store/snapshot.ts";
import { GREET, newSquad } from "../support/cli.ts";

/** The real tick on a repository in memory, with a clock that the test sets. Jobs end when the test says so. */
async function clocked() {
  const repository = memoryRepository();
  const read = snapshotReader(repository);
  async function edit(texts: Record<string, string>) {
    const parent = await repository.tip("main");
    const files = new Map(Object.entries(texts).map(([path, text]) => [path, { text }]));
    const to = await repository.commit({ parent, message: "", files });
    await repository.publish([{ branch: "main", from: parent, to }]);
  }
  await edit({
    "forgeline.yml": 'schedules: [{ id: report, cron: "*/10 * * * *", task: Report. }]',
    "bots/forge-chat.md": "---\ndescription: Talks.\n---\nYou talk.\n",
  });
  const spans = [];
  const tracer = { landed: (transition) => spans.push(...listSpans(transition)), async flush() {} };
  const runtime = {
    repository,
    read,
    world: { tracer, work: async () => undefined, act: async () => [] },
    filter: createSecretFilter({}),
    runner: { nonce: "n", holder: { kind: "run", id: 1, attempt: 1 }, takes: "all" },
    signal: new AbortController().signal,
    onProgress() {},
  };
  const at = (time: string, facts = []) => tick({ ...runtime, now: () => `2027-01-${time}:00.000Z` }, { facts });
  return {
    edit,
    spans,
    at,
    async finish(time: string) {
      const [[job, { claim }]] = (await read({})).state.jobs;
      const ending = { kind: "finished", outcome: "done", summary: "Fine." };
      const cost = { usd: 0.25, tokens: 9, unpriced: 0 };
      await at(time, [{ kind: "job-ended", job, nonce: claim.nonce, ending, cost, turns: 1, steps: [] }]);
    },
    logs: async (filter = {}) =>
      readLogs({ repository, now: () => "2027-01-06T10:00:00.000Z" }, await read({}), { most: 99, ...filter }),
    files: async () => [
      ...(await repository.list(await repository.tip("main"), ["projects/_forgeline/archive/events"])).keys(),
    ],
  };
}

const types = ({ events }) => events.map(({ type }) => type).join(" ");

test("a schedule's life is in the log, which keeps every event when a day's files are joined", async () => {
  const { at, finish, logs, files, edit } = await clocked();
  for (const time of ["05T09:01", "05T09:10", "05T09:15", "05T09:20"]) await at(time);
  await finish("05T09:21");
  const first = await logs();
  expect(types(first)).toBe(
    "schedule_modify schedule_fire job_queue job_start schedule_skip job_complete schedule_complete",
  );
  expect(first.events[1]).toMatchObject({ schedule: "report", cron: "*/10 * * * *", source: "settings" });
  expect(first.events[5]).toMatchObject({ bot: "forge-chat", usd: 0.25, at: "2027-01-05T09:21:00.000Z" });
  expect(await files()).toHaveLength(4);

  await at("06T09:30");
  await finish("06T09:31");
  expect((await files()).filter((path) => path.includes("2027-01/05"))).toHaveLength(1);
  expect((await logs()).events.slice(0, 7)).toEqual(first.events);
  expect(types(await logs({ since: "1h", types: ["schedule"] }))).toBe("schedule_fire schedule_complete");
  expect(await logs({ most: 1, types: ["schedule_fire"] })).toMatchObject({
    events: [{ at: "2027-01-06T09:30:00.000Z" }],
    more: true,
  });

  expect((await logs({ since: "99999999999d" })).events).toHaveLength(12);

  await edit({ "projects/_forgeline/archive/events/2027-01/04-note.md": 'A note.\n{"at": oops\n' });
  expect(await logs()).toMatchObject({ events: { length: 12 }, problems: [{ line: 2, severity: "warning" }] });
});

test("a run whose runner died gets its failed span from the next, in the trace of its retry", async () => {
  const { at, finish, spans } = await clocked();
  for (const time of ["05T09:01", "05T09:10", "05T11:00", "05T11:30"]) await at(time);
  await finish("05T11:31");
  const [lost, retry, fire] = spans;
  expect(fire).toMatchObject({ name: "schedule.fire", start: Date.parse("2027-01-05T09:10Z"), error: undefined });
  const below = { name: "agent.execute", trace: fire.trace, parent: fire.id };
  expect(lost).toMatchObject({ ...below, error: "Its claim expired with no result." });
  expect(retry).toMatchObject({ ...below, error: undefined });
  expect(retry.id).not.toBe(lost.id);
});

test("logs tells a project's story, and the tree opens the command that failed", async () => {
  const workflow = `start: ask
nodes:
  ask: { gate: issue, task: Go on?, next: tests }
  tests: { run: "echo 2 tests broke; exit 3", branches: [{ exit_code: 0, next: done }] }
  done: { terminal: true }
`;
  const squad = await newSquad({ workflow, files: GREET, settings: "sandbox: none" });
  await squad.ok("run");
  await squad.ok("approve", "greet");
  await squad.ok("run");

  const log = await squad.ok("logs", "--project", "greet");
  expect(types(log)).toBe(
    "project_start project_wait gate_open gate_approve project_phase project_resume job_queue job_start job_complete project_block gate_open",
  );
  expect((await squad.run(["logs", "--type", "gate_approve"])).stdout).toMatch(
    /^\S+Z +gate_approve +greet\S+ +by alice/,
  );
  expect((await squad.json("logs", "--type", "job_fial")).error).toContain('Did you mean "job_fail"?');
  await squad.ok("todo", "add", "Mend the tests");
  expect((await squad.ok("logs", "--type", "todo")).events).toMatchObject([
    { type: "todo_add", detail: "Mend the tests" },
  ]);
  const { stdout } = await squad.run(["job", "show", log.events[6].job, "--tree"]);
  expect(stdout).toMatch(
    /^project\.run greet +blocked.*\n└─ ✗ command\.execute .*exit code 3.*\n[^✗]*> +2 tests broke/,
  );
});

test("a command that speaks of failure is no failed step", () => {
  for (const error of [undefined, "It failed: badly"]) {
    const step = { kind: "tool", name: "bash", subject: "grep ' failed: ' log", error } as const;
    expect(readStep(writeStep(step))).toEqual(step);
  }
});

test("the manual lists every type of event", () => {
  const page = readFileSync(join(import.meta.dirname, "../../docs/observability.md"), "utf8");
  const listed = [...page.matchAll(/^\| `(\w+_)` +\|(.*)/gm)].flatMap(([, kind, rest]) =>
    [...rest.matchAll(/`(\w+)`/g)].map(([, name]) => kind + name),
  );
  expect(listed).toEqual(EVENT_TYPES);
});
