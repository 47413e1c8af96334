import { expect } from "vitest";
import { BUILD, SHIP } from "../support/hosted.ts";
import { git } from "../support/scratch.ts";
import { finish, HAND, holding, projectFiles, test, todoFiles } from "./world.ts";

test("eight runs that read one commit and end together each land one todo, by fast-forward", async ({ squad }) => {
  const ids = [..."abcdefgh"];
  const { held, reply, reached } = holding();
  const files = todoFiles(Object.fromEntries(ids.map((id) => [id, HAND])));
  const repo = await squad({ files, reply, settings: { limits: { parallel_jobs: 8 } } });
  git(repo.github.gitDir, "config", "receive.denyNonFastForwards", "true");
  const runners = await Promise.all(ids.map(() => repo.runner({ takes: "one" })));
  const snapshots = await Promise.all(runners.map(({ runtime }) => runtime.read({ fetch: true })));
  const runs = runners.map(({ tick }, index) => tick({ snapshot: snapshots[index] }));
  await reached(8);
  for (const release of held) release(finish());

  expect((await Promise.all(runs)).map(({ results }) => results.length)).toEqual(Array(8).fill(1));
  expect(ids.map((id) => repo.todo(id).status)).toEqual(Array(8).fill("done"));
  expect(repo.records().map(({ status }) => status)).toEqual(Array(8).fill("completed"));
  expect(repo.worked().sort()).toEqual(ids);
  expect(repo.model.requests).toHaveLength(8);
});

test("later ticks leave a reviewer's commit on the one pull request", async ({ squad }) => {
  const repo = await squad({ nodes: { build: BUILD, ship: SHIP }, files: projectFiles("menu") });
  await repo.tick();
  const fix = repo.bob.push("forgeline/menu", { "greet.mjs": "// As Bob likes it.\n" });
  repo.alice.push("main", { "LICENCE.txt": "Meanwhile.\n" });
  for (let count = 0; count < 5; count++) {
    repo.wait(60);
    await repo.tick();
  }
  expect(repo.github.threads()).toMatchObject([{ kind: "pull", state: "open", pull: { commit: fix } }]);
  expect([repo.github.tip("forgeline/menu"), repo.ran()]).toEqual([fix, ["build"]]);
});
