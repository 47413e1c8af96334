import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { finish, newSquad, ONE_JOB, originOf } from "../support/cli.ts";
import { BUILD, test } from "../support/hosted.ts";
import { newRepository } from "../support/scratch.ts";
import { engineIn } from "./world.ts";

const GATE = "start: ok\nnodes:\n  ok: { gate: issue }\n";
const END = "start: done\nnodes:\n  done: { terminal: true }\n";
const ON_CALL = readFileSync(new URL("../../templates/guides/write-a-workflow/on-call.yaml", import.meta.url), "utf8");

const filesOf = (workflows) =>
  Object.fromEntries(Object.entries(workflows).map(([id, text]) => [`bots/workflows/${id}.yaml`, text]));
const worldOf = (workflows) => engineIn(newRepository(filesOf(workflows)));
const runsOf = (projects, id) => [...projects.values()].filter(({ workflow }) => workflow === id);

test("a project that ends starts each workflow that waits for that ending, once among several runners", async () => {
  const world = worldOf({
    first: GATE,
    next: `on: { finished: first }\n${GATE}`,
    tidy: `on: { cancelled: any }\n${GATE}`,
  });
  await world.start("first", "Paint it");
  const origin = originOf(world.dir);
  const facts = [{ kind: "answer", marker: world.gates()[0].marker, verdict: "approve", by: "alice", words: "" }];
  const clones = [1, 2, 3].map(() => origin.clone().dir);
  await Promise.all(clones.map((cwd) => world.tick({ cwd, facts })));
  expect((await world.tick({ cwd: clones[0] })).commits).toEqual([]);
  expect(runsOf(world.state.projects, "next")).toMatchObject([
    { title: "next after paint-it finished", status: "waiting", goal: expect.stringContaining("    Paint it") },
  ]);
  expect(runsOf(world.state.projects, "tidy")).toEqual([]);

  await world.tick();
  await world.answer("reject");
  expect(runsOf(world.state.projects, "tidy")).toHaveLength(1);
  // `any` is any other.
  await world.answer("reject");
  expect(world.state.projects.size).toBe(2);
});

test("a circle of events stops after five, at a gate that can let it go on or end it", async () => {
  const world = worldOf({ loop: `on: { finished: loop, blocked: loop, cancelled: loop }\n${END}` });
  const done = () => [...world.state.projects.values()].filter(({ status }) => status === "done").length;
  await world.start("loop", "Spin");
  expect([done(), world.gates()]).toMatchObject([6, [{ title: "A chain of 5 events ends here" }]]);
  expect((await world.tick()).commits).toEqual([]);
  await world.answer("approve");
  expect([done(), world.gates().length]).toEqual([11, 1]);
  await world.answer("reject");
  expect([done(), world.state.projects.size, world.gates().length]).toEqual([11, 12, 0]);
});

test("a failure counts as failed and as blocked, and a bot that gives up only as blocked", async () => {
  const squad = await newSquad({
    workflow: ONE_JOB,
    settings: "limits: { attempts: 2 }",
    files: {
      ...filesOf({
        mend: `on: { failed: project }\n${GATE}`,
        both: `on: { failed: any, blocked: [project] }\n${GATE}`,
      }),
      "projects/a/project.md": "Ramble.\n",
      "projects/b/project.md": "Give up.\n",
    },
    reply: ({ prompt }) => (prompt.includes("Give up.") ? finish({ outcome: "blocked" }) : { text: "Well." }),
  });
  await squad.json("run");
  const { projects } = await squad.ok("project", "list");
  expect(
    projects
      .map(({ title }) => title)
      .filter((title) => title.includes("after"))
      .sort(),
  ).toEqual(["both after a failed", "both after b got blocked", "mend after a failed"]);
});

test("a misspelt event or workflow is reported with its line", async () => {
  const world = worldOf({ first: GATE, a: `on:\n  finished: frist\n${GATE}`, b: `on:\n  faild: first\n${GATE}` });
  const { problems } = (await world.tick()).snapshot;
  expect(problems.toSorted((a, b) => a.file.localeCompare(b.file))).toMatchObject([
    { line: 2, message: expect.stringContaining('Did you mean "first"') },
    { line: 2, message: expect.stringContaining('Did you mean "failed"') },
  ]);
});

test("on-call looks only when its command fails, and keeps to one issue until a person closes it", async ({ host }) => {
  const repo = await host({
    nodes: { build: BUILD },
    settings: { check: "test ! -e broken", sandbox: "none", handoff: "inline", limits: { attempts: 1 } },
    files: { "bots/workflows/on-call.yaml": ON_CALL },
    bots: { build: () => ({ text: "Well." }), investigate: () => ({ report: "A file named broken." }) },
  });
  const findings = () => repo.github.threads().filter(({ title }) => title.startsWith("On-call findings"));
  await repo.add(["a"], { mayFail: true });
  expect(repo.project("on-call-after-a-failed").status).toBe("done");
  expect(repo.ran()).toEqual(["build"]);

  repo.alice.push("main", { broken: "" });
  await repo.add(["b"], { mayFail: true });
  await repo.add(["c"], { mayFail: true });
  expect(findings()).toMatchObject([{ body: expect.stringContaining("A file named broken.") }]);
  expect(repo.replies(findings()[0].number)).toEqual([expect.stringContaining("the project c failed")]);

  repo.alice.close(findings()[0].number);
  await repo.settle();
  expect(repo.project("on-call-after-b-failed").status).toBe("done");
  expect(repo.ran().filter((node) => node !== "build")).toEqual(["investigate"]);
});
