import { expect } from "vitest";
import { botWith, call, finish, HAND, projectFiles, test, todoFiles, together } from "./world.ts";

const LOOK = call("readFile", { path: "README.md" });
const forbidden = (turn) => call("writeFile", { path: `.github/note-${turn}.md`, content: "Hello.\n" });

const ENDINGS = {
  prose: [() => ({ text: "I have taken care of it." }), /prose/],
  silence: [() => ({ calls: [] }), /empty/],
  endless: [({ turn }) => call("readFile", { path: "README.md", limit: turn + 1 }), /5 turns/],
  refused: [() => forbidden(0), /no bot may change/],
  boastful: [({ turn }) => (turn === 0 ? forbidden(0) : finish()), /refused.*no bot may change/s],
  thwarted: [({ turn }) => (turn === 0 ? together(LOOK, forbidden(0)) : finish()), /Every change.*no bot may/s],
  unarmed: [({ turn }) => (turn === 0 ? call("deploy", {}) : finish()), /refused.*no tool "deploy"/s],
};

test("a job that did not do its work fails with the reason, and doing nothing on purpose is no failure", async ({
  squad,
}) => {
  const ids = [...Object.keys(ENDINGS), "needless"];
  const repo = await squad({
    settings: { limits: { turns: 5, parallel_jobs: 8 } },
    files: { ...todoFiles(Object.fromEntries(ids.map((id) => [id, HAND]))), "bots/hand.md": botWith("files") },
    reply: (request) => ENDINGS[request.todo]?.[0](request) ?? finish({ outcome: "noop" }),
  });
  const { runtime, tick } = await repo.runner();
  runtime.runner.accepts = ({ attempt }) => attempt === 1;
  await tick();

  const firstJob = (id) => repo.records().find(({ todos, attempt = 1 }) => todos[0] === `inbox/${id}` && attempt === 1);
  for (const [id, [, reason]] of Object.entries(ENDINGS)) {
    expect(firstJob(id), id).toMatchObject({ status: "failed", error: expect.stringMatching(reason) });
    expect(repo.todo(id), id).toMatchObject({ status: "doing", attempts: 1 });
  }
  expect([firstJob("needless").outcome, repo.todo("needless").status]).toEqual(["noop", "done"]);
});

test("a bot can neither drop the steps that are left nor finish without its report", async ({ squad }) => {
  const numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  const plan = `## Steps\n\n${numbers.map((number) => `### ${number}. Part ${number}\nDo it.\n`).join("\n")}`;
  const stepFile = (number) => `projects/site/todos/site-step-${number}.md`;
  const shortCut = together(
    ...numbers.slice(5).map((number) => call("deleteFile", { path: stepFile(number) })),
    ...numbers.slice(4).map((number) => call("updateTodoItem", { id: `site-step-${number}`, status: "done" })),
  );
  const stepOf = (prompt) => Number(/Do only this one \(site-step-(\d)/.exec(prompt)?.[1]);
  const repo = await squad({
    nodes: { work: { bot: "hand", task: "Work.", todos: "plan.md", output: "result.md" } },
    files: { ...projectFiles("site"), "projects/site/plan.md": plan, "bots/hand.md": botWith("files, todos") },
    settings: { limits: { attempts: 1 } },
    bots: {
      work({ prompt, turn }) {
        if (stepOf(prompt) !== 5) return finish();
        return [shortCut, finish(), finish({ outcome: "noop" })][turn];
      },
    },
  });
  await repo.tick();

  const { results } = repo.model.requests.find(({ prompt, turn }) => stepOf(prompt) === 5 && turn === 2);
  expect(results).toEqual([
    ...Array(4).fill(expect.stringContaining("no bot may change")),
    ...Array(5).fill(expect.stringContaining("only its own job can finish")),
    expect.stringContaining("Every call that you tried was refused"),
  ]);
  expect(repo.jobs.map(({ prompt }) => stepOf(prompt))).toEqual([...numbers, NaN]);
  expect(repo.model.requests.at(-1).results[0]).toContain('"report" must hold the whole text of result.md');
  expect(repo.project("site")).toMatchObject({ phase: "work", status: "blocked" });
});
