import { expect, test } from "vitest";
import { showTodo } from "../../src/engine/operations/read-todos.ts";
import { finish, GREET, newSquad, ONE_JOB } from "../support/cli.ts";
import { direct, memorySquad } from "../support/memory-squad.ts";

const DAY = 86_400_000;

/** A squad that has just finished `greet`, and a way to add copies of it that ended earlier. */
async function finishedSquad() {
  const cli = await newSquad({ workflow: ONE_JOB, files: GREET, reply: () => finish() });
  await cli.ok("run");
  const [project, progress] = ["project.md", "_progress.md"].map((name) => cli.read(`projects/greet/${name}`));
  /** `old1` is the newest. */
  const copies = (count: number, agoMs: number) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => {
        const ended = new Date(Date.now() - agoMs - (index + 1) * 60_000).toISOString();
        return [
          [`projects/old${index + 1}/project.md`, project],
          [`projects/old${index + 1}/_progress.md`, progress.replace(/^ended: .*$/m, `ended: ${ended}`)],
        ];
      }).flat(),
    );
  return { cli, copies, isLive: (id: string) => cli.read(`projects/${id}/project.md`) !== undefined };
}

test("after a week, only the newest 50 finished projects stay where ticks read them", async () => {
  const { cli, copies, isLive } = await finishedSquad();
  cli.commit(copies(51, 7 * DAY));
  await cli.ok("pause");
  expect(["greet", "old49", "old50", "old51"].map(isLive)).toEqual([true, true, false, false]);
  expect((await cli.ok("status", "old51")).project).toMatchObject({ status: "done" });
});

test("a project keeps its id for a week, however many finish after it", async () => {
  const { cli, copies } = await finishedSquad();
  cli.commit(copies(51, 0));
  await cli.ok("pause");
  const { project } = await cli.ok("project", "new", "Old51");
  expect(project.id).toMatch(/^old51-\w+$/);
});

test("a project stays past the newest 50 while a todo names it, or its pull request may yet be merged", async () => {
  const { cli, copies, isLive } = await finishedSquad();
  const files = copies(53, 7 * DAY);
  files["projects/inbox/todos/old51.md"] = "---\ntitle: Tidy\nstatus: done\ndelivery: old51\n---\n";
  const pull = "pull: { number: 7, url: https://example.test/pull/7, node: build }";
  files["projects/old52/_progress.md"] = files["projects/old52/_progress.md"].replace(/^ended:/m, `${pull}\n$&`);
  cli.commit(files);
  await cli.ok("pause");
  expect((await cli.ok("validate")).findings).toEqual([]);
  expect(["old51", "old52", "old53"].map(isLive)).toEqual([true, true, false]);
});

test("a run's number follows the newest run's, and is not that of an archived one", async () => {
  const cli = await newSquad({ workflow: ONE_JOB });
  for (const _ of [1, 2]) {
    await cli.ok("flow", "start", "project");
    await cli.ok("flow", "advance", "--result", "Done.");
  }
  const file = "projects/project-1/_progress.md";
  cli.commit({ [file]: cli.read(file).replace(/^ended: .*$/m, "ended: 2020-01-01T00:00:00.000Z") });
  await cli.ok("pause");
  await cli.ok("resume");
  expect(cli.read(file)).toBeUndefined();
  expect((await cli.ok("flow", "run", "project")).action.instanceId).toBe("project-3");
});

test("a todo that an edit finished is dated when a job ends, and archived 30 days later", async () => {
  const { push, run, clock, file, remote } = await memorySquad();
  const todo = (keys: string) => `---\nfor: human # me\n${keys}\n---\nTidy.\n`;
  const pause = (command: string) => run(() => [{ kind: "command", command, by: "@alice" }]);
  await push({
    "projects/inbox/todos/tidy.md": todo("status: ✅"),
    "projects/inbox/todos/again.md": todo("status: open\nended: 2020-01-01"),
  });
  expect((await run()).commits).toEqual([]);
  await pause("pause");
  await pause("resume");
  expect(file("inbox/todos/tidy.md")).toBe(todo("status: ✅"));
  await push({ "projects/inbox/todos/work.md": "---\nbot: project-worker\n---\nWork.\n" });
  await run();
  expect(file("inbox/todos/tidy.md")).toBe(todo(`status: ✅\nended: ${clock.iso()}`));
  expect(file("inbox/todos/again.md")).toBe(todo("status: open"));

  const dated = file("inbox/todos/tidy.md");
  clock.now += 30 * DAY;
  expect((await run()).commits).toEqual([]);
  const { snapshot } = await pause("pause");
  expect([...snapshot.state.todos.keys()]).toEqual(["inbox/again"]);
  expect(file("_forgeline/archive/2030/01/01/todos/tidy.md")).toBe(dated);
  expect((await showTodo(remote.clone(direct), snapshot, "tidy")).todo).toMatchObject({ status: "done" });
});

test("a finished todo whose file cannot be edited holds up nothing that comes after it", async () => {
  const { push, run, file } = await memorySquad();
  await push({
    "projects/inbox/todos/first.md": "---\nstatus: done\rfor: human\n---\nTidy.\n",
    "projects/inbox/todos/second.md": "---\nbot: project-worker\nafter: first\n---\nGo on.\n",
  });
  await run();
  expect(file("inbox/todos/second.md")).toContain("status: done");
});
