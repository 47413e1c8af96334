import { expect, test } from "vitest";
import { call, finish, originOf } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { pathOf, routing, shipped, todoFiles, todoSquad } from "./world.ts";

const WORKER = "bot: worker";
const turn = (...answers) => ({ calls: answers.flatMap(({ calls }) => calls) });
const writing = ({ todo }) => turn(call("writeFile", { path: `${todo}.txt`, content: "Done\n" }), finish());
const CLERK = { "bots/clerk.md": "---\ndescription: Keeps the list.\ntools: [todos]\n---\nYou keep the list.\n" };

test("todos run by priority and after what they wait for, whose report they read", async () => {
  const report = `# Spec\n\n${"A requirement.\n".repeat(400)}The last requirement.`;
  const squad = await todoSquad(
    {
      a: `${WORKER}\npriority: low`,
      b: WORKER,
      c: `${WORKER}\npriority: urgent\nafter: [d]`,
      d: `${WORKER}\npriority: high`,
      e: "for: human",
      f: `${WORKER}\nafter: [e]`,
    },
    { settings: "limits: { parallel_jobs: 1 }", reply: ({ todo }) => finish(todo === "d" ? { report } : {}) },
  );
  await squad.ok("run");
  expect(squad.worked()).toEqual(["d", "c", "b", "a"]);
  expect(squad.jobsSeen()[1].prompt).toContain(report);
  expect((await squad.ok("todo", "show", "d")).report).toBe(`${report}\n`);
});

test("what comes after a change waits for its merge, and rejected work is not done", async () => {
  const squad = await todoSquad(
    { good: WORKER, bad: WORKER, next: `${WORKER}\nafter: [good]`, never: `${WORKER}\nafter: [bad]` },
    { reply: (request) => (request.todo === "next" ? finish() : writing(request)) },
  );
  await squad.ok("run");
  expect(squad.worked().sort()).toEqual(["bad", "good"]);
  await squad.ok("approve", "good");
  await squad.ok("reject", "bad");
  await squad.ok("run");
  expect(squad.read("good.txt")).toBe("Done\n");
  expect(await squad.todos()).toMatchObject({
    next: { status: "done" },
    bad: { status: "blocked", setback: expect.stringContaining("rejected") },
    never: { status: "open" },
  });
});

test("a cycle and a broken todo are reported and left alone, and the rest runs", async () => {
  const broken = `---\n${WORKER}\n<<<<<<< HEAD\nstatus: open\n=======\nstatus: done\n>>>>>>> theirs\n---\n`;
  const squad = await todoSquad(
    { a: `${WORKER}\nafter: [b]`, b: `${WORKER}\nafter: [a]`, later: `${WORKER}\nafter: [torn]`, fine: WORKER },
    { files: { [pathOf("torn")]: broken } },
  );
  expect(await squad.json("run")).toMatchObject({
    exit_code: 1,
    findings: [
      { file: pathOf("torn"), line: 3 },
      { file: pathOf("a"), line: 3, message: expect.stringContaining("a → b → a") },
    ],
  });
  expect(squad.worked()).toEqual(["fine"]);
  expect(squad.read(pathOf("torn"))).toBe(broken);
});

test("a bot's todo changes land with its result, once, and not from an attempt that failed", async () => {
  const seen = [];
  const squad = await todoSquad(
    { tidy: "bot: clerk", stale: "after: [tidy]" },
    {
      files: CLERK,
      reply({ turn: number, prompt }) {
        if (number === 0)
          return turn(
            call("createTodoItem", { name: "Call the bank", for: "human" }),
            call("updateTodoItem", { id: "stale", status: "done" }),
          );
        seen.push(squad.log());
        return prompt.includes("The previous attempt") ? finish() : { text: "Never mind." };
      },
    },
  );
  await squad.ok("run");
  expect(squad.worked()).toEqual(["tidy", "tidy"]);
  expect(seen.join()).not.toMatch(/call-the-bank|stale/);
  expect(Object.values(await squad.todos())).toMatchObject([
    { title: "Call the bank", depth: 1 },
    { id: "stale", status: "done" },
    { id: "tidy", status: "done" },
  ]);
  expect(squad.git("show", "--name-only", "--format=", "HEAD").match(/todos\//g)).toHaveLength(3);
});

test("a note that a person adds during the job survives, and their cancellation refuses its result", async () => {
  const squad = await todoSquad(
    { noted: WORKER, stopped: WORKER },
    {
      settings: "limits: { parallel_jobs: 1 }",
      reply({ todo }) {
        const text = squad.read(pathOf(todo));
        if (todo === "noted")
          squad.commit({ [pathOf(todo)]: `${text}A note.\n`, ...todoFiles({ mine: "for: human" }) });
        else squad.commit({ [pathOf(todo)]: text.replace("doing", "blocked") });
        return todo === "noted" ? finish() : writing({ todo });
      },
    },
  );
  await squad.ok("run");
  expect(await squad.todos()).toMatchObject({
    noted: { status: "done", body: "Do noted.\nA note." },
    mine: { status: "open" },
    stopped: { status: "blocked" },
  });
  expect(squad.git("log", "--format=%B")).toContain("todo stopped: job dropped");
  expect(squad.git("branch", "--list", "forgeline/*")).toBe("");
});

test("Task Runner only routes, and a bot that a person names meanwhile stands", async () => {
  const squad = await todoSquad(
    { a: "status: open", b: "status: open" },
    {
      files: { ...CLERK, ...shipped("bots/task-runner.md") },
      reply({ node, turn: number }) {
        if (node !== "route") return finish();
        if (number === 0) return call("updateTodoItem", { id: "a", status: "done" });
        squad.commit(todoFiles({ b: "bot: clerk\nafter: [a]" }));
        return routing({ a: "worker", b: "worker" });
      },
    },
  );
  await squad.ok("run");
  expect(squad.model.requests[1].results[0]).toContain("Routing sets only");
  expect(await squad.todos()).toMatchObject({
    a: { bot: "worker", status: "done" },
    b: { bot: "clerk", status: "done" },
  });
});

test("eight runs that finish eight todos at once all land, with one model call each", async () => {
  const ids = [..."abcdefgh"];
  const waiting = [];
  const reply = () => new Promise((resolve) => waiting.push(resolve));
  const squad = await todoSquad({}, { settings: "limits: { parallel_jobs: 8 }", reply });
  const origin = originOf(squad.dir);
  const [person, runs] = [origin.clone(), []];
  for (const id of ids) {
    person.git("pull", "-q");
    person.commit(todoFiles({ [id]: WORKER }));
    person.git("push", "-q");
    runs.push(origin.clone().ok("run"));
    await eventually(() => expect(waiting).toHaveLength(runs.length));
  }
  for (const release of waiting) release(finish());
  await Promise.all(runs);
  const { todos } = await person.ok("todo", "list", "--fetch", "--status", "done");
  expect(todos.map(({ id }) => id)).toEqual(ids);
  expect(squad.worked()).toEqual(ids);
});

test("Page Manager cannot finish a move until the links and the navigation are right", async () => {
  const turns = [
    turn(call("moveFile", { from: "docs/old.md", to: "docs/new.md" }), finish()),
    turn(
      call("writeFile", { path: "docs/index.md", content: "See [it](new.md).\n" }),
      call("writeFile", { path: "mkdocs.yml", content: "nav:\n  - index.md\n  - new.md\n" }),
      finish(),
    ),
  ];
  const site = {
    "docs/old.md": "# It\n",
    "docs/index.md": "See [it](old.md).\n",
    "mkdocs.yml": "nav:\n  - index.md\n  - old.md\n",
  };
  const squad = await todoSquad(
    { move: "bot: page-manager" },
    { files: { ...site, ...shipped("bots/page-manager.md") }, reply: (request) => turns[request.turn] },
  );
  await squad.ok("run");
  const refusal = squad.model.requests[1].results.at(-1);
  for (const part of ["not finished", "docs/index.md", "mkdocs.yml"]) expect(refusal).toContain(part);
  await squad.ok("approve", "move");
  expect([squad.read("docs/old.md"), squad.read("docs/new.md")]).toEqual([undefined, "# It\n"]);
});
