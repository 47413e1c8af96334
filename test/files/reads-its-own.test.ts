import { expect, test } from "vitest";
import { visitNumber } from "../../src/core/records.ts";
import { MAX_FILE_BYTES } from "../../src/files/syntax/split-document.ts";
import { readEvents } from "../../src/store/event-log.ts";
import { readTrail } from "../../src/store/read-trail.ts";
import { bareWorld } from "../steps/world.ts";
import { cliIn } from "../support/cli.ts";
import { direct, finish, memorySquad } from "../support/memory-squad.ts";
import { newRepository } from "../support/scratch.ts";

const loop = (mostVisits: number) => `name: loop
start: begin
nodes:
  begin: { task: Begin., next: work }
  work: { task: Work., next: rest, max_visits: ${mostVisits} }
  rest: { task: Rest., next: work, max_visits: ${mostVisits} }
`;

const resultOf = (visit: number) => `${visit} `.padEnd(300, "界");

/** `take` does the run's next steps, a hundred to a commit. */
async function loopingRun(mostVisits: number) {
  const squad = await memorySquad(loop(mostVisits));
  const order = { project: "project-1", by: "@alice" };
  let { snapshot } = await squad.run(() => [{ kind: "run-requested", key: "a", workflow: "project", goal: "Go" }]);
  const run = () => snapshot.state.projects.get(order.project);
  async function take(count: number) {
    for (let left = count; left > 0; left -= 100) {
      const visits = Array.from({ length: Math.min(left, 100) }, (_, index) => visitNumber(run().progress) + index);
      const steps = visits.map((visit) => ({ kind: "step-taken", ...order, visit, result: resultOf(visit) }));
      ({ snapshot } = await squad.run(() => steps));
    }
    return snapshot;
  }
  const reset = async () => {
    ({ snapshot } = await squad.run(() => [{ kind: "run-reset", ...order, visit: visitNumber(run().progress) }]));
  };
  return { ...squad, project: run, take, reset };
}

test("a run whose results add up to more than a file may hold goes on, and its log has them all", async () => {
  const { remote, project, take } = await loopingRun(1000);
  const snapshot = await take(1300);
  expect(snapshot.problems).toEqual([]);
  const repository = remote.clone(direct);
  const visits = await readTrail(repository, snapshot.state.files, project());
  expect(Buffer.byteLength(visits.map(({ result }) => result).join(""))).toBeGreaterThan(MAX_FILE_BYTES);
  expect(visits.map(({ result }) => result)).toEqual([
    ...Array(1300)
      .keys()
      .map((n) => resultOf(n + 1)),
    undefined,
  ]);
  const wanted = ({ type }) => type === "project_phase";
  expect((await readEvents(repository, snapshot, { wanted, most: 2000 })).events).toHaveLength(1300);
});

test("max_visits counts the visits that are on pages, and only those since the last reset", async () => {
  const { project, take, reset } = await loopingRun(150);
  await take(250);
  await reset();
  await take(300);
  expect(project()).toMatchObject({ status: "active", phase: "rest" });
  await take(1);
  expect(project()).toMatchObject({ status: "blocked", phase: "work" });
});

test("flow log has the pages and the long results, of an archived run too", async () => {
  const cli = bareWorld({ "workflows/loop.yaml": loop(1000) });
  const [file, long] = ["projects/loop-1/_progress.md", "Long. ".repeat(100).trim()];
  await cli.flow("start", "loop");
  await cli.flow("advance", "--result", long);
  const visits = Array.from({ length: 200 }, (_, n) => `  - { node: work, at: 2020-01-01T00:00:00Z, result: r${n} }\n`);
  cli.commit({ [file]: cli.read(file).replace(/^trail:\n( .*\n)+/m, `$&${visits.join("")}`) });
  await cli.flow("advance", "--result", "Last.");
  expect(cli.read(file)).not.toContain("r100");
  await cli.ok("project", "cancel", "loop-1");
  cli.commit({ [file]: cli.read(file).replace(/^ended: .*$/m, "ended: 2020-01-01T00:00:00.000Z") });
  await cli.ok("pause");
  expect(cli.read(file)).toBeUndefined();
  expect((await cli.ok("flow", "log", "-w", "loop-1")).visits.map(({ result }) => result)).toEqual([
    long,
    undefined,
    ...Array.from({ length: 199 }, (_, n) => `r${n}`),
    "Last.",
    undefined,
  ]);
});

test("a result that its records have no room for is cut there, and kept whole in the file that they name", async () => {
  const { push, run, file } = await memorySquad();
  const reply = `${"A line.\n".repeat(200_000)}The end.`;
  await push({ "projects/inbox/todos/big.md": "---\nbot: project-worker\n---\nSay a lot.\n" });
  const work = async (job) => ({
    ...(await finish(job)),
    ending: { kind: "finished", outcome: "done", summary: reply },
  });
  const { snapshot } = await run(undefined, { work });
  expect(snapshot.problems).toEqual([]);
  const { status, result } = snapshot.state.todos.get("inbox/big");
  expect(status).toBe("done");
  expect(file(/All of it is in (\S+),/.exec(result)[1]) === `${reply}\n`).toBe(true);
});

test("a todo that a person has filled to the limit is left alone, and the others go on", async () => {
  const { push, run, file } = await memorySquad();
  const head = "---\nbot: project-worker\n---\nDo it.\n";
  const full = head.padEnd(MAX_FILE_BYTES, "x");
  await push({ "projects/inbox/todos/full.md": full, "projects/inbox/todos/small.md": head });
  await run();
  const { snapshot } = await run();
  expect(file("inbox/todos/full.md") === full).toBe(true);
  expect(snapshot.problems).toMatchObject([
    { file: expect.stringMatching(/full/), message: expect.stringMatching(/no room/) },
  ]);
  expect(file("inbox/todos/small.md")).toContain("status: done");
});

test("a goal and a todo may quote a merge conflict", async () => {
  const { run } = await memorySquad();
  const text = "Resolve\n\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs";
  const todo = { id: "merge", project: "inbox", title: "Merge", body: text, for: "human" };
  const { snapshot } = await run(() => [
    { kind: "project-requested", key: "a", workflow: "project", goal: text },
    { kind: "todos-changed", by: "@alice", changes: [{ kind: "create", todo }] },
  ]);
  expect(snapshot.problems).toEqual([]);
  const quoted = text.replace("<", " <");
  expect(snapshot.state.projects.get("resolve")).toMatchObject({ status: "waiting", goal: quoted });
  expect(snapshot.state.todos.get("inbox/merge").body).toBe(quoted);
});

test.for(["Resolve\n", ""])(
  "a gate that opens with the project takes its answer, after %j and a conflict",
  async (lead) => {
    const workflow = "start: ask\nnodes:\n  ask: { gate: issue, task: Go on?, terminal: true }\n";
    const cli = cliIn(newRepository({ "bots/workflows/project.yaml": workflow }));
    await cli.ok("project", "new", `${lead}<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs`, "--slug", "merge");
    await cli.ok("approve", "merge-1-ask");
    expect(cli.git("show", "main:projects/merge/project.md")).toContain("status: done");
  },
);

test("a terminal's answer that is too long to keep is refused, and the gate stays open", async () => {
  const workflow = "start: ask\nnodes:\n  ask: { gate: issue, task: Go on?, terminal: true }\n";
  const cli = cliIn(newRepository({ "bots/workflows/project.yaml": workflow }));
  await cli.ok("project", "new", "Long");
  const longest = "x".repeat(10_000);
  expect((await cli.json("changes", "long-1-ask", `${longest}x`)).error).toContain("can have 10000 characters");
  await cli.ok("changes", "long-1-ask", longest);
  expect(cli.git("show", "main:projects/long/_progress.md")).toContain(longest);
});
