import { expect, test } from "vitest";
import { call, DELIVER, finish, spawnOf, squadOf } from "./world.ts";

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
