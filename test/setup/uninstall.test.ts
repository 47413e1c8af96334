import { expect } from "vitest";
import { cliIn } from "../support/cli.ts";
import { APPROVAL, BUILD, SHIP, test } from "../support/hosted.ts";
import { newRepository } from "../support/scratch.ts";
import { cloneOf } from "./on-github.ts";
import { MAIN } from "./world.ts";

test("lists first, removes on a yes, and keeps the state and unmerged work", async () => {
  const cli = cliIn(newRepository({ "AGENTS.md": "Be kind.\n", ".github/workflows/ci.yml": "on: push\njobs: {}\n" }));
  await cli.ok("init");
  cli.commit({ "projects/cart/project.md": "Add a cart.\n" });
  cli.git("branch", "forgeline/merged");
  cli.git("branch", "mine");
  cli.git("switch", "-qc", "forgeline/unmerged");
  cli.commit({ "cart.js": "" });
  cli.git("switch", "-q", "main");

  const listed = await cli.run(["uninstall"]);
  expect([listed.code, cli.git("status", "--porcelain")]).toEqual([4, ""]);
  expect(listed.stdout).toMatch(/forgeline\.yml.*to delete\n {2}forgeline\/merged\n.*To keep.*forgeline\/unmerged/s);

  await cli.ok("uninstall", "--yes");
  expect(cli.git("branch", "--format=%(refname:short)")).toBe("forgeline/unmerged\nmain\nmine");
  expect(cli.read("AGENTS.md")).toBe("Be kind.\n");
  const touched = cli.git("diff", "--name-only").split("\n");
  expect(touched).toEqual(expect.arrayContaining([MAIN, ".github/actions/forgeline/action.yml"]));
  expect(touched.filter((path) => !/^(\.github\/(workflows|actions)\/forgeline|AGENTS)/.test(path))).toEqual([]);
  expect((await cli.run(["uninstall"])).stdout).toBe("There is nothing to remove.\n");
});

test("closing the gates rejects nothing, and they come back with Forgeline", async ({ host }) => {
  const repo = await host({
    stateBranch: true,
    nodes: { approval: { ...APPROVAL, review: [] }, build: BUILD, ship: SHIP },
  });
  const { github } = repo;
  await repo.start();
  await repo.say("alice", "/approve");
  repo.alice.runWorkflow({ goal: "Wave" });
  await repo.settle();
  const open = () => github.threads().flatMap(({ state, kind }) => (state === "open" ? kind : []));
  expect(open().sort()).toEqual(["issue", "pull"]);

  const reader = await cloneOf(github, "mallory");
  expect((await reader.json("uninstall", "--yes")).error).toContain("nothing was removed");
  expect([open().length, reader.git("status", "--porcelain")]).toEqual([2, ""]);

  const cli = await cloneOf(github, "alice");
  expect(await cli.ok("uninstall", "--yes")).toMatchObject({ branches: [], kept_branches: ["forgeline/greet"] });
  expect(open()).toEqual([]);
  expect(Object.values(github.settings.workflowStates)).toEqual(Array(4).fill("disabled_manually"));
  expect(github.files("forgeline-state").filter((path) => path.startsWith(".github"))).toEqual([]);

  await repo.sweep();
  expect(open().sort()).toEqual(["issue", "pull"]);
  expect([repo.project("greet").status, repo.project("wave").status]).toEqual(["waiting", "waiting"]);
});

test("a squashed branch goes, unless it has gained a commit, and with no token it says what is left", async ({
  host,
}) => {
  const { github, alice } = await host();
  for (const name of ["squashed", "went-on"]) {
    alice.push(`forgeline/${name}`, { [`${name}.txt`]: "Done" });
    alice.merge(alice.openPull({ head: `forgeline/${name}`, base: "main", title: name }), "squash");
  }
  alice.push("forgeline/went-on", { "more.txt": "More" });
  const cli = await cloneOf(github, "alice");

  const blind = await cli.run(["uninstall", "--yes"], { env: { GH_TOKEN: "" } });
  expect([blind.code, github.branches().length]).toEqual([2, 3]);
  expect(blind.stderr).toContain("GH_TOKEN");
  await cli.ok("uninstall", "--yes");
  expect(github.branches()).toEqual(["forgeline/went-on", "main"]);
});
