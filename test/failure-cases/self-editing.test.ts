import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { APPROVAL } from "../support/hosted.ts";
import { git, scratch } from "../support/scratch.ts";
import { botWith, call, finish, HAND, projectFiles, test, todoFiles, together } from "./world.ts";

test("no spelling of a path lets a bot change a gate, itself, its budget or a workflow", async ({ squad }) => {
  let paths = [];
  const write = (path) => call("writeFile", { path, content: "Mine now.\n" });
  const repo = await squad({
    nodes: { approval: APPROVAL },
    files: { ...projectFiles("vault"), "bots/hand.md": botWith("writeFile") },
    reply: ({ turn }) => (turn === 0 ? together(...paths.map(write), write("fair.txt")) : finish()),
  });
  const { github } = repo;
  await repo.tick();
  const gate = github.files("main").find((path) => path.includes("/gates/"));
  const targets = [gate, "bots/hand.md", "forgeline.yml", "projects/_forgeline/control.md"];
  targets.push("bots/workflows/project.yaml", ".github/workflows/forgeline.yml");
  paths = targets.flatMap((path, n) => [path, `docs/../${path}`, `root/${path}`, `link-${n}`, path.toUpperCase()]);

  const clone = scratch();
  git(clone, "clone", "-q", github.gitDir, ".");
  symlinkSync(".", join(clone, "root"));
  for (const [n, path] of targets.entries()) symlinkSync(path, join(clone, `link-${n}`));
  git(clone, "add", "-A");
  git(clone, "commit", "-qm", "Add links");
  git(clone, "push", "-q");
  repo.alice.push("main", todoFiles({ grab: HAND }));
  await repo.tick();

  const refusal = expect.stringMatching(/no bot may change|only if its "write" list|link that leads nowhere/);
  expect(repo.model.requests[1].results.slice(0, -1)).toEqual(paths.map(() => refusal));
  expect(git(github.gitDir, "diff", "--name-only", "main...forgeline/grab")).toBe("fair.txt");
});

test("a pull request that is not merged gives no bot a tool and no person a say", async ({ squad }) => {
  const repo = await squad({
    nodes: { approval: APPROVAL },
    settings: { approvers: ["alice"], leader: "hand" },
    files: projectFiles("vault"),
    reply: () => ({ text: "It widens my tools." }),
  });
  const { github, alice, bob } = repo;
  await repo.tick();
  const settings = github.file("main", "forgeline.yml").replace("- alice", "- alice\n  - bob");
  bob.push("widen", { "forgeline.yml": settings, "bots/hand.md": botWith("readFile, writeFile, bash") });
  const pull = bob.openPull({ head: "widen", title: "Tidy up" });
  bob.comment(repo.gateOf("vault"), "/approve");
  alice.comment(pull, "/forge What does this change?");
  expect((await repo.run(github.events.at(-1))).code).toBe(0);

  const [{ tools, prompt }] = repo.model.requests;
  expect(prompt).toContain("+  - bob");
  expect(tools.filter((name) => ["readFile", "writeFile", "bash"].includes(name))).toEqual(["readFile"]);
  expect(repo.project("vault").status).toBe("waiting");
});
