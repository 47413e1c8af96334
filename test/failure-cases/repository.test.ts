import { expect } from "vitest";
import { cliIn, MODEL_KEY, originOf } from "../support/cli.ts";
import { BUILD, CHANGE, SHIP } from "../support/hosted.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { todoSquad } from "../todos/world.ts";
import { projectFiles, test, todoFiles } from "./world.ts";

test.for([
  [
    "pull requests are forbidden",
    false,
    "issue",
    /compare\/main\.\.\.forgeline\/menu.*Allow GitHub Actions to create/s,
  ],
  ["its checks never start", true, "pull", /CI has not run/],
])("work stays on its branch and its gate waits where %s", async ([, pullsAllowed, kind, advice], { squad }) => {
  const nodes = { build: BUILD, ship: SHIP };
  const repo = await squad({ nodes, files: projectFiles("menu"), github: { pullsAllowed } });
  await repo.tick();
  if (pullsAllowed) repo.github.awaitApproval(repo.github.tip("forgeline/menu"));
  for (const days of [1, 7]) {
    repo.wait(days * 24 * 60);
    await repo.tick();
  }
  expect(repo.github.threads()).toMatchObject([{ kind, state: "open" }]);
  expect([repo.thread().body, ...repo.replies()].filter((text) => advice.test(text))).toHaveLength(1);
  expect(repo.github.file("forgeline/menu", "greet.mjs")).toBe(CHANGE["greet.mjs"]);
  expect([repo.project("menu").status, repo.ran()]).toEqual(["waiting", ["build"]]);
});

test.for([
  ["a shallow", ["--depth=1"], "true"],
  ["a full", [], "false"],
])("%s clone that is detached and 40 commits behind works on the tip", async ([, depth, isShallow]) => {
  const read = { calls: [{ name: "readFile", input: { path: "count.txt" } }] };
  const done = { calls: [{ name: "finish", input: { outcome: "done", summary: "Read it." } }] };
  const squad = await todoSquad({}, { reply: ({ turn }) => (turn === 0 ? read : done) });
  squad.commit({ "count.txt": "None\n" });
  const origin = originOf(squad.dir);
  const clone = cliIn(scratch(), { MODEL_KEY });
  clone.git("clone", "-q", ...depth, `file://${origin.dir}`, ".");
  clone.git("checkout", "-q", "--detach");
  const head = clone.git("rev-parse", "HEAD");
  for (let count = 1; count < 40; count++) squad.git("commit", "-q", "--allow-empty", "-m", `Change ${count}`);
  squad.commit({ "count.txt": "Forty\n", ...todoFiles({ newest: "bot: worker" }) });
  squad.git("push", "-q", origin.dir, "main");

  await clone.ok("run");
  expect(squad.model.requests[1].results[0]).toContain("Forty");
  expect(origin.git("show", "main:projects/inbox/todos/newest.md")).toContain("status: done");
  expect(origin.git("rev-parse", "main~2")).toBe(squad.git("rev-parse", "HEAD"));
  expect(clone.git("rev-parse", "HEAD", "--is-shallow-repository")).toBe(`${head}\n${isShallow}`);
});

test("a job that is run from a dirty feature branch is two commits on the state's branch, and no more", async () => {
  const origin = originOf((await todoSquad({ chore: "bot: worker" })).dir);
  const clone = origin.clone();
  clone.git("checkout", "-q", "-b", "feature");
  clone.commit({ "mine.txt": "Committed\n" });
  writeFiles(clone.dir, { "mine.txt": "Staged\n" });
  clone.git("add", "mine.txt");
  writeFiles(clone.dir, { "mine.txt": "Unstaged\n", "new.txt": "Untracked\n" });
  const standing = () => [clone.git("status", "--porcelain=2", "--branch"), clone.git("diff"), clone.read("new.txt")];
  const before = standing();

  await clone.ok("run");
  expect(origin.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
  expect(origin.git("rev-list", "--count", "main")).toBe("3");
  expect(origin.git("diff", "--name-only", "main~2", "main")).toMatch(/^(projects\/.*\n?)+$/);
  expect(standing()).toEqual(before);
});
