import { expect } from "vitest";
import { finish } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { BUILD, PLAN, SHIP, test } from "../support/hosted.ts";
import { meeting, squadOn, TASK, WORK, writing } from "./world.ts";

/** From each step's title to what it comes after. */
const planOf = (steps) =>
  `# Plan\n\n## Steps\n\n${Object.entries(steps)
    .map(([title, after], index) => `### ${index + 1}. ${title}\nAfter: ${after}\nWrite ${title}.txt.\n`)
    .join("\n")}`;
const stepIn = (prompt) => /Do only this one .*\n\n## (.+)/.exec(prompt)?.[1];
const fileOf = (step) => ({ [`${step}.txt`]: `${step}\n` });

/** `work` gets the step's title, which is undefined for the node's own job. */
async function squadWith(steps, work, settings = "") {
  const squad = await squadOn(
    {
      plan: { ...TASK, output: "plan.md", steps: true },
      build: { ...TASK, todos: "plan.md" },
      ship: { ...SHIP, on_changes: "build" },
    },
    {
      settings,
      reply: (request) =>
        request.node === "plan"
          ? finish({ report: typeof steps === "function" ? steps(request) : planOf(steps) })
          : work(stepIn(request.prompt), request),
    },
  );
  return {
    ...squad,
    built: () => squad.jobsSeen("build").map(({ prompt }) => stepIn(prompt)),
    changed: () => squad.git("diff", "--name-only", `main...${WORK}`).split("\n"),
  };
}

test("steps become todos, run side by side and in order, and rework is one job", async () => {
  const meet = meeting(3);
  const squad = await squadWith({ last: "2, 3, 4", a: "none", b: "none", c: "none" }, async (step = "rework") => {
    if (step.length === 1) await meet();
    return writing(fileOf(step), { summary: `Wrote ${step}.` });
  });
  const { gates } = await squad.ok("run");

  expect(squad.built().slice(3)).toEqual(["last"]);
  expect(squad.jobsSeen("build")[3].prompt).toMatch(/added a.txt\nadded b.txt\nadded c.txt.*Wrote c\./s);
  expect(squad.read("projects/greet/todos/greet-step-1.md")).toMatch(/title: last\nstatus: done/);
  expect(gates).toMatchObject([{ node: "ship", summary: expect.stringContaining("- last: Wrote last.") }]);

  await squad.ok("changes", "greet", "Add one more.");
  await squad.ok("run");
  expect(squad.built().slice(4)).toEqual([undefined]);
  expect(squad.jobsSeen("build")[4].prompt).toContain("Add one more.");
  expect(squad.changed()).toEqual(["a.txt", "b.txt", "c.txt", "last.txt", "rework.txt"]);
});

test("a plan whose steps cannot run is handed back to its bot, and one with no steps is one job", async () => {
  const plans = ({ turn }) => (turn === 0 ? planOf({ a: "2", b: "1" }) : "Write all.txt.");
  const squad = await squadWith(plans, () => writing(fileOf("all")));
  await squad.ok("run");
  expect(squad.model.requests[1].results[0]).toContain("These steps wait for each other");
  expect([squad.built(), squad.changed()]).toEqual([[undefined], ["all.txt"]]);
});

test("a conflict sends the later step round again, with the explanation", async () => {
  const meet = meeting(2);
  const squad = await squadWith({ a: "none", b: "none" }, async (step, { prompt }) => {
    await meet();
    return writing({ "README.md": prompt.includes("conflicts") ? "both\n" : `${step}\n` });
  });
  expect((await squad.ok("run")).gates).toMatchObject([{ node: "ship", reason: "approval" }]);

  expect(squad.built()).toHaveLength(3);
  expect(squad.jobsSeen("build")[2].prompt).toContain(`others changed README.md on ${WORK} in a way that conflicts`);
  expect(squad.git("show", `${WORK}:README.md`)).toBe("both");
});

test("failing steps open one gate, and approving it runs only what is left", async () => {
  const meet = meeting(3);
  const squad = await squadWith(
    { a: "none", b: "none", c: "none", last: "1, 2" },
    async (step, { prompt }) => {
      await meet();
      if (step === "c" || prompt.includes("Use the key")) return writing(fileOf(step));
      return step === "a" ? finish({ outcome: "blocked", summary: "The door is locked." }) : { text: "Hm." };
    },
    "limits: { attempts: 1 }",
  );
  expect((await squad.json("run")).gates).toMatchObject([{ reason: "blocked" }]);
  expect(squad.changed()).toEqual(["c.txt"]);

  await squad.ok("approve", "greet", "Use the key.");
  expect((await squad.ok("run")).gates).toMatchObject([{ node: "ship" }]);
  expect(squad.built().slice(3).sort()).toEqual(["a", "b", "last"]);
});

test("the steps of the plan as a reviewer edited it run on separate runners", async ({ host }) => {
  const meet = meeting(2);
  const repo = await host({
    nodes: {
      plan: { ...PLAN, steps: true },
      approval: { gate: "pr", review: ["plan.md"] },
      build: { ...BUILD, todos: "plan.md" },
      ship: SHIP,
    },
    bots: {
      plan: () => ({ report: planOf({ unwanted: "none" }) }),
      async build({ prompt }) {
        await meet();
        return { write: fileOf(stepIn(prompt)) };
      },
    },
  });
  const { github, alice } = repo;
  await repo.start();
  const { number, pull } = repo.thread();
  const copy = github.files(pull.head).find((path) => !github.files("main").includes(path) && /plan\.md$/.test(path));
  alice.push(pull.head, { [copy]: planOf({ a: "none", b: "none", last: "1, 2" }) });
  alice.merge(number);

  const first = repo.sweep();
  const isHandoff = ({ payload }) => payload.client_payload?.job;
  await eventually(() => expect(github.events.some(isHandoff)).toBe(true));
  const runs = [await repo.run(github.events.find(isHandoff)), await first];
  await repo.settle();

  expect(runs.map(({ code }) => code)).toEqual([0, 0]);
  expect(repo.jobs.slice(3).map(({ prompt }) => stepIn(prompt))).toEqual(["last"]);
  expect(github.files(WORK).filter((path) => path.endsWith(".txt"))).toEqual(["a.txt", "b.txt", "last.txt"]);
  expect(repo.project()).toMatchObject({ phase: "ship", status: "waiting" });
});
