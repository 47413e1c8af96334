import { expect } from "vitest";
import { APPROVAL } from "../support/hosted.ts";
import { HAND, pathOf, projectFiles, test, todoFiles } from "./world.ts";

test("a block of JavaScript is never run: it is an error as front matter, and text in a body", async ({ squad }) => {
  const script = "---js\n{ title: (globalThis.wasRun = true) }\n---\nThe rest.\n";
  const repo = await squad({ files: { [pathOf("head")]: script, [pathOf("body")]: `---\n${HAND}\n---\n${script}` } });
  const { snapshot } = await repo.tick();
  expect(snapshot.problems).toMatchObject([{ file: pathOf("head"), line: 1, severity: "error" }]);
  expect(snapshot.state.todos.get("inbox/body")).toMatchObject({ status: "done", body: script.trimEnd() });
  expect(repo.jobs).toMatchObject([{ prompt: expect.stringContaining(script.trimEnd()) }]);
  expect(repo.github.file("main", pathOf("body")).endsWith(`\n---\n${script}`)).toBe(true);
  expect(globalThis.wasRun).toBeUndefined();
});

test("a malformed todo gives one error at every read, and a todo's twin does not change with it", async ({ squad }) => {
  const twin = "---\nfor: human\nafter: []\n---\nWater the plants.\n";
  const twins = { [pathOf("castor")]: twin, [pathOf("pollux")]: twin };
  const files = { ...todoFiles({ torn: "after: [a, b" }), ...twins, ...projectFiles("healthy") };
  const repo = await squad({ nodes: { approval: APPROVAL }, files });
  const { runtime, tick } = await repo.runner();
  const { problems } = await runtime.read({ fetch: true });
  expect(problems.filter(({ severity }) => severity === "error")).toMatchObject([{ file: pathOf("torn"), line: 3 }]);

  const changes = [{ kind: "update", key: "inbox/castor", fields: { status: "done", priority: 1 } }];
  await tick({ facts: [{ kind: "todos-changed", changes, by: "alice" }] });
  const again = await runtime.read({ fetch: true });
  expect(again.problems).toEqual(problems);
  expect(["castor", "pollux"].map((id) => again.state.todos.get(`inbox/${id}`).status)).toEqual(["done", "open"]);
  for (const id of ["pollux", "torn"]) expect(repo.github.file("main", pathOf(id))).toBe(files[pathOf(id)]);
  expect(repo.project("healthy").status).toBe("waiting");
});
