import { expect, test } from "vitest";
import { finish, GREET, newSquad, ONE_JOB } from "../support/cli.ts";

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
