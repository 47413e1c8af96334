import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, finish, GREET, newSquad, ONE_JOB, originOf, SMALL_WORKFLOW, smallModel } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

const TESTED = {
  workflow: SMALL_WORKFLOW.replace(
    "next: ship }",
    "next: tests }\n  tests: { run: { setting: check }, branches: [{ exit_code: 0, next: ship }] }",
  ),
  settings: "check: test ! -e bad.txt\nsandbox: none",
};

async function runAll(cli, ...commands) {
  for (const command of commands) await cli.run(command.split(" "));
}

function refusingOrigin(squad) {
  const origin = originOf(squad.dir);
  origin.git("config", "core.hooksPath", join(origin.dir, "hooks"));
  const hook = join(origin.dir, "hooks/pre-receive");
  const refuse = (script) => writeFileSync(hook, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { clone: origin.clone(), refuse, accept: () => rmSync(hook) };
}

test("a report that lands while its workflow is broken is the one that the gate shows, and is paid for", async () => {
  let plans = 0;
  const squad = await newSquad({
    files: GREET,
    reply() {
      if (++plans === 2) squad.commit({ "bots/workflows/project.yaml": `${SMALL_WORKFLOW}  oops: [\n` });
      return finish({ report: `Plan ${plans}` });
    },
  });
  await runAll(squad, "run", "changes greet again", "run");
  squad.commit({ "bots/workflows/project.yaml": SMALL_WORKFLOW });
  const { projects, gates } = await squad.json("run");

  expect(squad.read(`projects/${gates[0].reports[0].copy}`)).toBe("Plan 2\n");
  expect(projects[0].cost.tokens).toBe((await squad.json("status")).today.tokens);
});

test.each([
  [
    "a person's commit",
    (squad) => {
      squad.git("checkout", "-q", "forgeline/greet");
      squad.commit({ "bad.txt": "x" });
      squad.git("checkout", "-q", "main");
      return finish();
    },
  ],
  [
    "a bot's change that landed while project.md was broken",
    (squad) => {
      squad.commit({ "projects/greet/project.md": squad.read("projects/greet/project.md").replace("active", "activ") });
      return call("writeFile", { path: "bad.txt", content: "x" });
    },
  ],
])("the check runs again after %s", async (_, meddle) => {
  let builds = 0;
  const isSecond = ({ node, turn }) => node === "build" && turn === 0 && ++builds === 2;
  const squad = await newSquad({
    files: GREET,
    ...TESTED,
    reply: (job) => (isSecond(job) ? meddle(squad) : smallModel(job)),
  });
  await runAll(squad, "run", "approve greet", "run", "changes greet more", "run");
  squad.commit({ "projects/greet/project.md": squad.read("projects/greet/project.md").replace(/activ$/m, "active") });

  expect((await squad.json("run")).gates).toMatchObject([{ title: "tests exited with code 1" }]);
});

test("every kept result lands, however long ago its claim ran out", async () => {
  const squad = await newSquad({
    files: { ...GREET, "projects/two/project.md": "Two.\n" },
    reply(job) {
      origin.refuse("exit 1");
      return smallModel(job);
    },
  });
  const origin = refusingOrigin(squad);
  await origin.clone.run(["run"]);
  origin.accept();
  const clock = join(scratch(), "clock.mjs");
  writeFileSync(
    clock,
    "globalThis.Date = class extends Date { constructor(...given) { super(...(given.length ? given : [Date.now() + 36e5])); } };",
  );
  const { gates } = JSON.parse(
    (await origin.clone.run(["run", "--json"], { env: { NODE_OPTIONS: `--import=${clock}` } })).stdout,
  );

  expect(gates).toHaveLength(2);
  expect(squad.model.requests).toHaveLength(2);
});

test("a report that the remote refuses for its content stops only its own project, and a copy is kept", async () => {
  const squad = await newSquad({
    files: { ...GREET, "projects/two/project.md": "Two.\n" },
    reply: ({ prompt }) => finish({ report: prompt.includes("Two.") ? "Fine" : "UNWELCOME" }),
  });
  const { clone, refuse } = refusingOrigin(squad);
  refuse('read old new ref\nif git grep -q UNWELCOME $new; then echo "GH013: Push cannot contain secrets"; exit 1; fi');
  const { projects } = await clone.json("run");

  expect(projects.map(({ status }) => status)).toEqual(["blocked", "waiting"]);
  const [copy] = readdirSync(join(clone.dir, ".git/forgeline/results"));
  expect(clone.read(`.git/forgeline/results/${copy}`)).toContain("UNWELCOME");
});

test("a work branch that is deleted before it is offered blocks the project", async () => {
  const workflow = SMALL_WORKFLOW.replace(
    "next: ship }",
    "next: look }\n  look: { gate: issue, task: Look, next: ship }",
  );
  const squad = await newSquad({ files: GREET, workflow });
  await runAll(squad, "run", "approve greet", "run");
  squad.git("branch", "-D", "forgeline/greet");
  await squad.run(["approve", "greet"]);

  expect((await squad.json("status")).gates).toMatchObject([{ title: "The work branch is gone" }]);
});

test("merging the offered branch with git approves it, and throwing it away does not", async () => {
  const squad = await newSquad({ files: GREET });
  await runAll(squad, "run", "approve greet", "run");
  const head = squad.git("rev-parse", "forgeline/greet");
  squad.git("branch", "-f", "forgeline/greet", "main");
  expect((await squad.json("run")).projects[0].status).toBe("waiting");

  squad.git("branch", "-f", "forgeline/greet", head);
  squad.git("merge", "-q", "--no-edit", "forgeline/greet");
  expect((await squad.json("run")).projects[0].status).toBe("done");
});

test.each([
  ["a bare new goal", "Another goal.\n"],
  ["another phase", "---\nphase: plan\nstatus: cancelled\n---\nAnother goal.\n"],
])("an ended project starts again when its file gets %s", async (_, text) => {
  const squad = await newSquad({ files: GREET });
  await runAll(squad, "run", "reject greet");
  squad.commit({ "projects/greet/project.md": text });

  expect((await squad.json("run")).projects[0].status).toBe("waiting");
  expect(squad.jobsSeen("plan").at(-1).prompt).toContain("Another goal.");
});

test("a plan with uncommitted edits cannot be approved", async () => {
  const squad = await newSquad({ files: GREET });
  await squad.run(["run"]);
  writeFileSync(join(squad.dir, "projects/greet/plan.md"), "My own plan\n");

  expect(await squad.json("approve", "greet")).toMatchObject({
    exit_code: 4,
    error: expect.stringContaining("plan.md"),
  });
});

test("a long wait that the provider asks for is named", async () => {
  const squad = await newSquad({ files: GREET, reply: () => ({ status: 429, headers: { "retry-after": "300" } }) });

  expect(await squad.json("run")).toMatchObject({ exit_code: 4, error: expect.stringContaining("starts after") });
  expect(squad.model.requests).toHaveLength(1);
});

test("a project's list of jobs has its todos' and its children's, and is not crowded out by a namesake's", async () => {
  const squad = await newSquad({
    workflow: ONE_JOB,
    files: {
      "bots/worker.md": "---\ntools: [spawnAgent]\n---\nYou do the work.\n",
      "projects/greet/todos/wave.md": "---\nbot: worker\n---\nWave.\n",
      ...GREET,
    },
    reply: ({ node, turn, prompt }) =>
      node && turn === 0 && prompt.includes("Greet people")
        ? call("spawnAgent", { botHandle: "worker", message: "Help" })
        : finish({ report: "Done" }),
  });
  await squad.ok("run");
  await squad.ok("project", "new", "Again", "--slug", "greet-2");
  await squad.ok("run");

  const { jobs } = await squad.ok("job", "list", "--project", "greet", "--limit", "3");
  expect(jobs.map(({ cause }) => cause).sort()).toEqual(["phase", "spawn", "todo"]);
  expect((await squad.ok("job", "list", "--project", "greet", "--limit", "1")).jobs).toMatchObject([
    { project: "greet" },
  ]);
});
