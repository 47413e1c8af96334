import { execSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GREET, newSquad, originOf, smallModel } from "../support/cli.ts";
import { GIT_ENV, writeFiles } from "../support/scratch.ts";

function startWorking(cli) {
  writeFiles(cli.dir, { "staged.txt": "staged\n" });
  cli.git("add", "staged.txt");
  writeFiles(cli.dir, { "staged.txt": "staged, then edited\n", "README.md": "# Unstaged\n", "untracked.txt": "new\n" });
}

const workOf = (cli) => [cli.git("status", "--porcelain"), cli.git("diff"), cli.git("diff", "--cached")];

async function finishProject(cli) {
  await cli.ok("run");
  await cli.ok("approve", "greet");
  await cli.ok("run");
  await cli.ok("approve", "greet");
}

test("with no remote, staged, unstaged and untracked work is neither committed nor changed", async () => {
  const cli = await newSquad({ files: GREET });
  startWorking(cli);
  const before = workOf(cli);
  await finishProject(cli);

  expect(cli.read("greeting.txt")).toBe("Hello\n");
  expect(workOf(cli)).toEqual(before);
  expect(cli.git("log", "--all", "--format=%s", "--", "staged.txt", "untracked.txt", "README.md")).toBe("Start");
});

test("in a clone, an unpushed commit stays unpushed and the checkout stays where it is", async () => {
  const origin = originOf((await newSquad({ files: GREET })).dir);
  const cli = origin.clone();
  cli.commit({ "unpushed.txt": "mine\n" }, "Unpushed");
  startWorking(cli);
  const before = [cli.git("rev-parse", "HEAD"), ...workOf(cli)];
  await finishProject(cli);

  expect(origin.git("show", "main:greeting.txt")).toBe("Hello");
  expect(origin.git("log", "--all", "--format=%s")).not.toContain("Unpushed");
  expect([cli.git("rev-parse", "HEAD"), ...workOf(cli)]).toEqual(before);
  expect(await cli.ok("status")).toMatchObject({
    source: "origin/main, as last fetched",
    projects: [{ status: "done" }],
  });
});

test("a merge that would overwrite the user's file is refused, and the gate stays open", async () => {
  const cli = await newSquad({ files: { "projects/greet/project.md": "---\nphase: build\n---\nGreet people.\n" } });
  await cli.ok("run");
  writeFiles(cli.dir, { "greeting.txt": "Mine\n" });

  expect(await cli.json("approve", "greet")).toMatchObject({
    exit_code: 4,
    error: expect.stringContaining("greeting.txt"),
  });
  expect(cli.read("greeting.txt")).toBe("Mine\n");
  expect((await cli.ok("status")).gates).toMatchObject([{ node: "ship" }]);
});

test("a result that the user's file is in the way of lands on the next run, with no second model call", async () => {
  const cli = await newSquad({
    files: GREET,
    reply(request) {
      writeFiles(cli.dir, { "projects/greet/plan.md": "My own notes\n" });
      return smallModel(request);
    },
  });
  expect(await cli.json("run")).toMatchObject({ exit_code: 4, error: expect.stringContaining("plan.md") });
  expect(cli.read("projects/greet/plan.md")).toBe("My own notes\n");

  rmSync(join(cli.dir, "projects/greet/plan.md"));
  expect((await cli.ok("run")).gates).toMatchObject([{ node: "approval" }]);
  expect(cli.read("projects/greet/plan.md")).toContain("Add greeting.txt.");
  expect(cli.model.requests).toHaveLength(1);
});

test("file changes that origin would not take land on the next run, with no second model call", async () => {
  const squad = await newSquad({
    files: { "projects/greet/project.md": "---\nphase: build\n---\nGreet people.\n" },
    reply(request) {
      writeFiles(origin.dir, { "hooks/pre-receive": "#!/bin/sh\necho Down for upkeep\nexit 1\n" });
      chmodSync(join(origin.dir, "hooks/pre-receive"), 0o755);
      return smallModel(request);
    },
  });
  const origin = originOf(squad.dir);
  const cli = origin.clone();
  expect(await cli.json("run")).toMatchObject({ exit_code: 1, error: expect.stringContaining("Down for upkeep") });

  rmSync(join(origin.dir, "hooks/pre-receive"));
  expect((await cli.ok("run")).gates).toMatchObject([{ node: "ship" }]);
  expect(origin.git("show", "forgeline/greet:greeting.txt")).toBe("Hello");
  expect(squad.jobsSeen()).toHaveLength(1);
});

test("status uses no network unless given --fetch, and shows a diff command that works in the clone", async () => {
  const squad = await newSquad({ files: { "projects/greet/project.md": "---\nphase: build\n---\nGreet people.\n" } });
  const origin = originOf(squad.dir);
  const [here, elsewhere] = [origin.clone(), origin.clone()];
  await elsewhere.ok("run");

  expect((await here.ok("status")).gates).toEqual([]);
  const { stdout } = await here.run(["status", "--fetch"]);
  const line = /^ +(git .*)$/m.exec(stdout)?.[1];
  const shell = { cwd: here.dir, env: { PATH: process.env.PATH, ...GIT_ENV }, stdio: "pipe" } as const;
  expect(String(execSync(`${line} --name-only`, shell))).toBe("greeting.txt\n");
});
