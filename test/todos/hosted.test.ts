import matter from "gray-matter";
import { expect } from "vitest";
import { CHANGE, STATE_BRANCH, test } from "../support/hosted.ts";
import { pathOf, routing, todoFiles, todoOf } from "./world.ts";

const todoIn = (repo, id) => matter(repo.state(`inbox/todos/${id}.md`) ?? "").data;
/** A todo's job belongs to no node, which is how `host` files its bot. */
const forTodos = (bot) => ({ undefined: (request) => bot({ ...request, todo: todoOf(request.prompt) }) });

test.concurrent("committed todos are routed in one job, done, and delivered as a pull request", async ({ host }) => {
  const polite = { "greet.mjs": 'console.log("Good day, " + process.argv[2] + "!");\n' };
  const repo = await host({
    bots: {
      route: () => routing({ greet: "project-worker", spec: "project-thinker" }),
      ...forTodos(({ todo }) => (todo === "greet" ? { write: CHANGE, report: undefined } : { report: "# The spec" })),
      execute: () => ({ write: polite }),
    },
  });
  const { alice, github } = repo;
  alice.push("main", { [pathOf("greet")]: "Greet by name\n", ...todoFiles({ spec: "status: ⬜" }) });
  await repo.settle();

  expect(repo.ran().filter((node) => node === "route")).toHaveLength(1);
  expect(todoIn(repo, "greet")).toMatchObject({ status: "done", bot: "project-worker", job: expect.any(String) });
  expect(todoIn(repo, "spec")).toMatchObject({ status: "✅", report: "reports/spec.md" });
  expect(repo.state("inbox/reports/spec.md")).toBe("# The spec\n");
  expect(github.threads()).toMatchObject([
    { kind: "pull", state: "open", title: expect.stringContaining("Greet by name") },
  ]);
  expect(github.file("forgeline/greet", "greet.mjs")).toBe(CHANGE["greet.mjs"]);

  await repo.say("alice", "/changes Be more polite.");
  expect(repo.jobs.at(-1).prompt).toContain("Be more polite.");
  alice.merge(1, "squash");
  await repo.settle();
  expect(github.file("main", "greet.mjs")).toBe(polite["greet.mjs"]);
  expect(repo.project("greet").status).toBe("done");
  expect(github.threads()).toHaveLength(1);
  expect(github.branches()).toEqual(["main"]);
});

test.concurrent("a todo that keeps failing is blocked and escalated, and a person's advice retries it", async ({
  host,
}) => {
  const repo = await host({
    settings: { limits: { attempts: 2 } },
    bots: forTodos(({ prompt }) => (prompt.includes("Look in greet.mjs") ? {} : { text: "I would rather chat." })),
  });
  repo.alice.push("main", todoFiles({ audit: "status: ⬜\nbot: project-thinker" }));
  await repo.settle({ mayFail: true });
  expect(todoIn(repo, "audit")).toMatchObject({ status: "🚫", attempts: 2 });
  expect(repo.github.threads()).toMatchObject([
    { kind: "issue", state: "open", body: expect.stringContaining("audit") },
  ]);

  await repo.say("alice", "/approve Look in greet.mjs");
  expect(repo.jobs).toHaveLength(3);
  expect(todoIn(repo, "audit").status).toBe("✅");
  expect(repo.thread().state).toBe("closed");
});

test.concurrent("a todo that is merged to a protected default branch is adopted, once", async ({ host }) => {
  const repo = await host({ stateBranch: true });
  repo.alice.push("feature", todoFiles({ audit: "bot: project-thinker" }));
  repo.github.events.splice(0);
  repo.alice.merge(repo.alice.openPull({ head: "feature", title: "Add a todo" }));
  await repo.settle();
  expect(todoIn(repo, "audit").status).toBe("done");

  repo.alice.push(STATE_BRANCH, { [pathOf("audit")]: null });
  await repo.sweep();
  expect(repo.state("inbox/todos/audit.md")).toBeUndefined();
  expect(repo.jobs).toHaveLength(1);
});
