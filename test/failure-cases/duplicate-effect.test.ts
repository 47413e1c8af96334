import { expect } from "vitest";
import { APPROVAL } from "../support/hosted.ts";
import { projectFiles, test } from "./world.ts";

const CREATE = /^POST .*\/issues$/;
const gatesOf = (repo) => repo.github.threads().filter(({ body }) => body.includes("Gate `"));
const race = (repo) => Promise.all([repo.tick(), repo.tick()]);

function bury(repo) {
  for (let count = 0; count < 150; count++) repo.mallory.openIssue({ title: `Question ${count}` });
}

test("two runs that want one gate open one issue, among 150 others and with no search", async ({ squad }) => {
  const repo = await squad({ nodes: { approval: APPROVAL }, files: projectFiles("audit") });
  bury(repo);
  await race(repo);
  expect(gatesOf(repo)).toMatchObject([{ state: "open" }]);
  expect(repo.github.requests.filter(({ path }) => path.includes("search"))).toEqual([]);
});

test("an issue that was never recorded is found behind 150 others, and a failed list opens none", async ({ squad }) => {
  const repo = await squad({ nodes: { approval: APPROVAL }, files: projectFiles("audit") });
  const { github } = repo;
  github.failNext(CREATE, { afterEffect: true });
  github.lagLists(true);
  await (await repo.runner()).tick();
  github.lagLists(false);
  bury(repo);
  repo.wait(5);

  const outage = { status: 403, times: 2 };
  github.failNext(/^GET .*\/issues$/, outage);
  expect((await (await repo.runner()).tick()).failures).not.toEqual([]);
  expect(gatesOf(repo)).toHaveLength(1);
  repo.wait(5);
  await race(repo);
  expect(gatesOf(repo)).toHaveLength(1);
  repo.bob.comment(1, "/approve");
  await repo.tick();
  expect(repo.project("audit").status).toBe("done");
});
