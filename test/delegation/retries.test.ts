import { expect, test } from "vitest";
import { AWAIT, call, DELIVER, finish, onChild, spawnOf, squadOf } from "./world.ts";

const FAIL = { status: 400 };
const files = { "bots/workflows/deliver.yaml": DELIVER };
const once = (first, later) => {
  let times = 0;
  return () => (times++ === 0 ? first : later);
};

test("a spawn that fails after adding a todo still has it when its retry says so", async () => {
  const boss = [call("createTodoItem", { name: "Water the plants", for: "human" }), once(FAIL, "Added.")];
  const squad = await squadOf({ boss }, { files: { "bots/boss.md": "---\ntools: [todos]\n---\nYou are BOT-boss.\n" } });
  await squad.sync();
  expect((await squad.ok("todo", "list")).todos).toMatchObject([{ title: "Water the plants" }]);
});

test("a todo's retry is given the child that its first attempt spawned", async () => {
  const squad = await squadOf({ boss: [spawnOf("aide", "async"), once(FAIL, finish())], aide: ["Done."] });
  await squad.ok("todo", "add", "Tidy", "--bot", "boss");
  await squad.ok("run");
  expect(squad.seenBy("aide")).toHaveLength(1);
  expect(squad.seenBy("boss").at(-1).last).toContain("already spawned");
});

test("what a failed sync child wrote is not delivered as its parent's work", async () => {
  const aide = [call("writeFile", { path: "half.txt", content: "x" }), FAIL];
  const squad = await squadOf({ boss: [spawnOf("aide", "sync"), "It failed."], aide }, { files });
  await squad.sync();
  expect(squad.seenBy("boss").at(-1).last).toContain("half.txt were undone");
  expect((await squad.ok("status")).projects).toEqual([]);
});

test("a follow-up that ends blocked holds back the pull request that it changed", async () => {
  const aide = [
    call("writeFile", { path: "whole.txt", content: "x" }),
    "Written.",
    call("writeFile", { path: "half.txt", content: "x" }),
    finish({ outcome: "blocked" }),
  ];
  const boss = [spawnOf("aide", "async"), AWAIT, onChild("chatAgent", { message: "More." }), AWAIT, "Done."];
  const squad = await squadOf({ boss, aide }, { files, settings: "limits: { parallel_jobs: 1 }" });
  await squad.sync();
  expect((await squad.ok("status")).gates).toMatchObject([{ title: "The branch holds unfinished changes" }]);
});

test("a routing job that runs out of turns keeps the choices that it made", async () => {
  const route = ({ prompt }) => call("updateTodoItem", { id: /from="(inbox\/\w+)"/.exec(prompt)[1], for: "human" });
  const squad = await squadOf(
    { router: route },
    {
      files: {
        "bots/task-runner.md": "---\ntools: [todos]\nlimits: { turns: 1 }\n---\nYou are BOT-router.\n",
        "projects/inbox/todos/one.md": "One\n",
        "projects/inbox/todos/two.md": "Two\n",
      },
    },
  );
  await squad.ok("run");
  const routed = { status: "open", for: "human" };
  expect((await squad.ok("todo", "list")).todos).toMatchObject([routed, routed]);
});

test("a spawned bot cannot get round its link check with a plain reply", async () => {
  const squad = await squadOf(
    { boss: ({ turn }) => (turn === 0 ? call("writeFile", { path: "a.md", content: "[b](b.md)\n" }) : "Done.") },
    { files: { ...files, "bots/boss.md": "---\ntools: [writeFile, checkLinks]\n---\nYou are BOT-boss.\n" } },
  );
  expect((await squad.sync()).exit_code).toBe(1);
  expect((await squad.ok("status")).projects).toEqual([]);
});

test("a sync child with a write list of its own has no shell on its parent's files", async () => {
  const squad = await squadOf(
    { boss: [spawnOf("aide", "sync"), "Done."], aide: ["Done."] },
    { files: { "bots/aide.md": "---\ntools: [bash, writeFile]\nwrite: [docs]\n---\nYou are BOT-aide.\n" } },
  );
  await squad.sync();
  expect(squad.seenBy("aide")[0].tools).toContain("writeFile");
  expect(squad.seenBy("aide")[0].tools).not.toContain("bash");
});

test("a custom tool's error reaches the bot and is not stored", async () => {
  const tool = `export default { name: "lookUp", description: "Looks.", parameters: { type: "object" }, execute() { throw new Error("row " + 6 * 7); } };`;
  const squad = await squadOf(
    { boss: [call("lookUp", {}), "Done."] },
    { files: { "bots/tools/look-up.mjs": tool, "bots/boss.md": "---\ntools: [lookUp]\n---\nYou are BOT-boss.\n" } },
  );
  await squad.sync();
  expect(squad.seenBy("boss").at(-1).last).toContain("row 42");
  expect(squad.git("log", "-p", "--all")).not.toContain("row 42");
});
