import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { finish, newSquad } from "../support/cli.ts";

test("check blames an edit that makes a bot's jobs fail, once enough of them have run", async () => {
  const squad = await newSquad({
    reply: ({ body }) => finish(JSON.stringify(body).includes("Give up.") ? { outcome: "blocked" } : {}),
  });
  async function work(era) {
    const todo = (n) => [`projects/inbox/todos/${era}-${n}.md`, "---\ntitle: Sweep\nbot: worker\n---\n"];
    squad.commit(Object.fromEntries([1, 2, 3, 4, 5].map(todo)));
    await squad.ok("run");
  }
  const unsure = (words) => ({ exit_code: 2, error: expect.stringContaining(words) });

  await work("old");
  squad.commit({
    "README.md": "Not a definition.\n",
    "forgeline.yml": `${squad.read("forgeline.yml")}# Nor is this.\n`,
  });
  expect(await squad.json("check")).toMatchObject(unsure("nothing to compare"));
  squad.commit({ "bots/worker.md": `${squad.read("bots/worker.md")}Give up.\n` });
  expect(await squad.json("check")).toMatchObject(unsure("No job has finished since"));

  await work("new");
  const { code, stdout, stderr } = await squad.run(["check"]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/worker \(edited\): worse.*failures +0 of 5 +5 of 5 +worse \(p = 0\.004\)/s);
  expect(stderr).toMatch(/Next: forgeline job show \S*new/);

  writeFileSync(join(squad.dir, "bots/worker.md"), "---\ntools: [\n---\n");
  expect(await squad.json("check")).toMatchObject({ exit_code: 1, suggested: ["forgeline validate"] });
});
