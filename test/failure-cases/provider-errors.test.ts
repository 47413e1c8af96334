import { expect } from "vitest";
import { finish, HAND, test, todoFiles } from "./world.ts";

test("a wait of an hour puts the todo off for that long, and holds no runner", async ({ squad }) => {
  const answers = [{ status: 429, headers: { "retry-after": "3600" } }, finish()];
  const repo = await squad({ files: todoFiles({ patient: HAND }), reply: () => answers.shift() });
  await repo.tick();
  repo.wait(55);
  expect((await repo.tick()).commits).toEqual([]);
  expect(repo.model.requests).toHaveLength(1);
  repo.wait(6);
  await repo.tick();
  expect([repo.todo("patient").status, repo.github.threads()]).toEqual(["done", []]);
});

test("a spent quota stops every todo with one issue, and costs none of them an attempt", async ({ squad }) => {
  let answer = { status: 429, body: { error: { message: "Top up your account.", code: "insufficient_quota" } } };
  const files = todoFiles({ a: HAND, b: HAND, c: HAND });
  const repo = await squad({ files, settings: { limits: { attempts: 1, parallel_jobs: 2 } }, reply: () => answer });
  await repo.tick();
  repo.wait(30);
  await repo.tick();
  expect(repo.model.requests).toHaveLength(2);
  expect(repo.github.threads()).toMatchObject([{ body: expect.stringContaining("Top up"), comments: [] }]);

  answer = finish();
  repo.bob.comment(1, "/approve");
  await repo.tick();
  expect([..."abc"].map((id) => repo.todo(id).status)).toEqual(["done", "done", "done"]);
});
