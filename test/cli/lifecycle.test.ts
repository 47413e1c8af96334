import { expect, test } from "vitest";
import { cliIn, finish, newSquad, originOf, smallModel } from "../support/cli.ts";
import { newRepository, scratch } from "../support/scratch.ts";

test("the demo answers its own gates when piped, and the merged code passes its tests", async () => {
  const { code, stdout, stderr } = await cliIn(scratch()).run(["demo"]);
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/The project is done\. On the merged code, [1-9]\d* tests pass\./);
  expect(stdout).toContain("plan_approval approved by the demo");
  expect(stdout).toContain("The model is scripted");
});

test("after init, the shipped squad takes a goal to a merge with no remote", async () => {
  const script = `jobs:
  - node: plan
    turns: [{ tool: finish, input: { outcome: done, summary: Planned., report: Add a greeting. } }]
  - node: execute
    turns:
      - { tool: writeFile, input: { path: greeting.txt, content: Hello } }
      - { tool: finish, input: { outcome: done, summary: Added it. } }
`;
  const cli = cliIn(newRepository({ "script.yaml": script }));
  expect((await cli.ok("status")).suggested).toEqual(["forgeline init"]);
  const { written } = await cli.ok("init", "--yes", "--model", "scripted:script.yaml", "--action", "acme/forgeline@v1");
  expect(written).toContain("forgeline.yml");
  cli.commit({}, "Add Forgeline");
  expect((await cli.ok("validate")).findings).toEqual([]);

  const { project } = await cli.ok("project", "new", "Greet", "people", "--workflow", "quick");
  expect(project).toMatchObject({ id: "greet-people", phase: "plan", status: "active" });
  await cli.ok("run");
  await cli.ok("approve", project.id);
  await cli.ok("run");
  expect(cli.read("greeting.txt")).toBeUndefined();
  await cli.ok("approve", project.id);

  expect(cli.read("greeting.txt")).toBe("Hello");
  expect(cli.read("projects/greet-people/project.md")).toContain("status: done");
  expect(cli.git("status", "--porcelain")).toBe("");
});

test("in a clone, a round of changes at each gate ends in a merge on origin", async () => {
  const squad = await newSquad();
  const origin = originOf(squad.dir);
  const cli = origin.clone();

  expect(await cli.ok("project", "new", "Greet", "--slug", "greet")).toMatchObject({ pushed: true, branch: "main" });
  const { gates } = await cli.ok("run");
  expect(gates).toMatchObject([{ project: "greet", node: "approval" }]);
  expect((await cli.ok("changes", gates[0].id, "Be", "polite")).gate).toMatchObject({ status: "changes" });
  await cli.ok("run");
  expect(await cli.json("approve", gates[0].id)).toMatchObject({ exit_code: 3 });
  await cli.ok("approve", "greet");
  await cli.ok("run");
  await cli.ok("changes", "greet", "Look again");
  await cli.ok("run");
  await cli.ok("approve", "greet");

  expect(squad.jobsSeen().map(({ node }) => node)).toEqual(["plan", "plan", "build", "build"]);
  expect(origin.git("show", "main:greeting.txt")).toBe("Hello");
  expect(origin.git("show", "main:projects/greet/project.md")).toContain("status: done");
  expect(cli.git("rev-parse", "HEAD")).toBe(origin.git("rev-parse", "main"));
  expect(cli.log()).toMatch(
    /started by alice[\s\S]*changes at approval asked by alice[\s\S]*approval approved by alice/,
  );
});

test("--local runs a project in a clone, pushes nothing, and leaves origin's jobs alone", async () => {
  const squad = await newSquad();
  const origin = originOf(squad.dir);
  const cli = origin.clone();
  await cli.ok("project", "new", "Theirs");
  const refs = origin.git("for-each-ref");

  const started = await cli.ok("project", "new", "Mine", "--local");
  expect(started).toMatchObject({ pushed: false, suggested: ["forgeline run --local"] });
  expect((await cli.ok("run", "--local")).jobs).toMatchObject([{ project: "mine" }]);
  await cli.ok("approve", "mine", "--local");
  expect((await cli.run(["run", "--local"])).stdout).toContain("origin's job");
  await cli.ok("approve", "mine", "--local");

  expect(cli.read("greeting.txt")).toBe("Hello\n");
  expect(origin.git("for-each-ref")).toBe(refs);
});

test("with a state branch, the default branch gets only the merged work", async () => {
  const squad = await newSquad({ settings: "state: { branch: forgeline-state }" });
  const origin = originOf(squad.dir);
  const cli = origin.clone();
  const start = origin.git("rev-parse", "main");

  expect(await cli.ok("project", "new", "Greet")).toMatchObject({ branch: "forgeline-state" });
  await cli.ok("run");
  const { stdout } = await cli.run(["status"]);
  expect(stdout).toContain("Read from origin/forgeline-state");
  const [, ...howToRead] = /^ +(git show .*)$/m.exec(stdout)?.[1].split(" ") ?? [];
  expect(cli.git(...howToRead)).toContain("Add greeting.txt.");
  await cli.ok("approve", "greet");
  await cli.ok("run");
  expect(origin.git("rev-parse", "main")).toBe(start);
  await cli.ok("approve", "greet");

  expect(origin.git("diff", "--name-only", start, "main")).toBe("greeting.txt");
  expect(origin.git("show", "forgeline-state:projects/greet/project.md")).toContain("status: done");
});

test("a project.md that holds only a goal starts a project, and rejecting its plan cancels it", async () => {
  const cli = await newSquad({ files: { "projects/greet/project.md": "Greet people.\n" } });
  await cli.ok("run");
  expect((await cli.ok("reject", "greet", "Not now")).gate).toMatchObject({ status: "rejected", answer: "Not now" });
  expect(cli.read("projects/greet/project.md")).toMatch(/status: cancelled\n[\s\S]*Greet people\.\n$/);

  const head = cli.git("rev-parse", "HEAD");
  expect((await cli.ok("run")).jobs).toEqual([]);
  expect(cli.git("rev-parse", "HEAD")).toBe(head);
  expect(cli.model.requests).toHaveLength(1);
});

test("ship is skipped when no file changed", async () => {
  const cli = await newSquad({
    files: { "projects/greet/project.md": "---\nphase: build\n---\nGreet people.\n" },
    reply: (request) => (request.node === "build" ? finish() : smallModel(request)),
  });
  expect(await cli.ok("run")).toMatchObject({ gates: [], projects: [{ status: "done" }] });
  expect(cli.log()).toContain("ship skipped as no file changed");
});
