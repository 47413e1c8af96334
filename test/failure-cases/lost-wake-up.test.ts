import { expect } from "vitest";
import { PLAN } from "../support/hosted.ts";
import { botWith, call, finish, HAND, holding, projectFiles, test, todoFiles, together } from "./world.ts";

test("a stalled run loses its todo and its late result, and the third stall asks a person", async ({ squad }) => {
  const { held, reply, reached } = holding();
  const files = { ...todoFiles({ slow: HAND }), "bots/hand.md": botWith("writeFile") };
  const repo = await squad({ files, reply });
  const late = together(call("writeFile", { path: "late.txt", content: "Late.\n" }), finish());
  const runs = [];
  for (const count of [1, 2, 3]) {
    runs.push(repo.tick({ takes: "one" }));
    await reached(count);
    if (count === 2) {
      const taken = repo.todo("slow");
      held[0](late);
      await runs[0];
      expect(repo.todo("slow")).toEqual({ ...taken, status: "doing" });
    }
    repo.wait(40);
  }
  await repo.tick();
  for (const release of held) release(late);
  await Promise.all(runs);

  expect(repo.todo("slow").status).toBe("blocked");
  expect(repo.github.threads()).toMatchObject([{ state: "open", body: expect.stringContaining("claim expired") }]);
  expect([repo.worked().length, repo.github.branches()]).toEqual([3, ["main"]]);
});

test("a large brief travels in git, and a dropped dispatch only delays its job", async ({ squad }) => {
  const report = Array.from({ length: 15 }, (_, field) => `## Field ${field}\n\n${"word ".repeat(2660)}`).join("\n");
  const repo = await squad({
    nodes: { plan: PLAN, act: { ...PLAN, output: "act.md" } },
    settings: { models: { "local:double": { context_window: 250_000 } } },
    files: projectFiles("survey"),
    bots: { plan: () => ({ report }) },
  });
  await repo.tick({ takes: "one" });
  expect(repo.state("survey/plan.md")).toBe(`${report.trimEnd()}\n`);
  expect(repo.github.dispatches.map(({ payload }) => payload)).toEqual([
    { job: expect.stringMatching(/^[\w-]{1,60}$/) },
  ]);

  await repo.tick({ takes: "one" });
  await repo.tick({ takes: "one" });
  expect([repo.project("survey").status, repo.ran()]).toEqual(["done", ["plan", "act"]]);
  expect(repo.jobs[1].prompt).toContain(report.trimEnd());
});
