import { expect } from "vitest";
import { PLAN } from "../support/hosted.ts";
import { botWith, call, finish, HAND, PRICED, projectFiles, test, todoFiles, together } from "./world.ts";

/** Further ticks call no model, and the one issue that says why stays the only one. */
async function expectStopped(repo, reason: string) {
  const calls = repo.model.requests.length;
  repo.wait(15);
  await repo.tick();
  expect(repo.model.requests).toHaveLength(calls);
  expect(repo.github.threads()).toMatchObject([{ state: "open", body: expect.stringContaining(reason), comments: [] }]);
}

test("two bots that pass the work back and forth stop at the cap, with one issue", async ({ squad }) => {
  const ping = { bot: "hand", task: "Pass it on.", max_visits: 3 };
  const branches = [
    { condition: "more is needed", next: "ping" },
    { condition: "it is enough", next: "done" },
  ];
  const repo = await squad({ nodes: { ping, pong: { ...PLAN, branches } }, files: projectFiles("rally") });
  await repo.tick();
  expect(repo.ran()).toEqual(["ping", "pong", "ping", "pong", "ping", "pong"]);
  await expectStopped(repo, "max_visits");
});

test("todos that each add two more stop at the day's budget, with one issue", async ({ squad }) => {
  const more = (name) => call("createTodoItem", { name, bot: "hand" });
  const repo = await squad({
    settings: { models: PRICED, limits: { usd_per_job: 2, usd_per_day: 5, spawn_depth: 6 } },
    files: { ...todoFiles({ seed: HAND }), "bots/hand.md": botWith("todos") },
    reply: () => ({ ...together(more("Left"), more("Right"), finish()), usage: { output: 1000 } }),
  });
  // From the start of a day, so that the later tick has no new budget.
  repo.wait(24 * 60 - ((Date.now() / 60_000) % (24 * 60)) + 1);
  await repo.tick();
  expect(repo.model.requests).toHaveLength(4);
  await expectStopped(repo, "usd_per_day");
});

test("a key that is always refused opens one issue, and Forgeline's own comments start nothing", async ({ squad }) => {
  const repo = await squad({ files: todoFiles({ a: HAND, b: HAND }), reply: () => ({ status: 401 }) });
  await repo.tick({ takes: "one" });
  expect(repo.model.requests).toHaveLength(1);
  await expectStopped(repo, "LOCAL_KEY");

  // With a person's token in the workflow, GitHub does send an event for each comment.
  repo.bob.comment(1, "/aprove");
  await repo.tick();
  const own = [
    repo.thread().body,
    ...repo
      .thread()
      .comments.slice(1)
      .map(({ body }) => body),
  ];
  expect(own).toHaveLength(2);
  for (const text of own) repo.alice.comment(1, text);
  expect(await repo.run(repo.github.events.at(-1))).toMatchObject({ code: 0, outputs: { changed: "false" } });
  expect([repo.model.requests.length, repo.github.threads().length, repo.replies().length]).toEqual([1, 1, 1]);
});

test("a call that keeps failing ends its job, whose cost counts with cached tokens or no usage", async ({ squad }) => {
  const usage = { cached: { input: 1000, cached: 800, output: 10 }, silent: null };
  const repo = await squad({
    settings: { models: { "local:double": { input_price: 10, output_price: 100 } }, limits: { attempts: 1 } },
    files: todoFiles({ cached: HAND, silent: HAND }),
    reply: ({ todo }) => ({ ...call("readFile", { path: "nowhere.md" }), usage: usage[todo] }),
  });
  const { snapshot } = await repo.tick();
  const [cached, silent] = repo.records();
  const failed = { status: "failed", turns: 3, error: expect.stringContaining("nowhere.md does not exist") };
  expect([cached, silent]).toMatchObject([{ ...failed, cost: { tokens: 3030, usd: 0.033 } }, failed]);
  expect(silent.cost.usd).toBeGreaterThan(0.001);
  expect(snapshot.state.control.today.cost.usd).toBeCloseTo(cached.cost.usd + silent.cost.usd, 6);
});
