import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { KEY } from "../support/hosted.ts";
import { git } from "../support/scratch.ts";
import { botWith, call, finish, HAND, test, todoFiles, together } from "./world.ts";

const FORMS = [KEY, Buffer.from(KEY).toString("base64")];
const TEXT = `Found ${FORMS.join(" and ")} here`;

function expectNoKey({ github }, runs) {
  const objects = git(github.gitDir, "cat-file", "--batch-all-objects", "--batch");
  const places = { objects, refs: github.branches(), requests: github.requests, runs };
  for (const [name, place] of Object.entries(places))
    for (const form of FORMS)
      expect(JSON.stringify(place).toLowerCase().includes(form.toLowerCase()), name).toBe(false);
}

test("a key that the model repeats reaches no git object, request, log or summary", async ({ squad }) => {
  const turns = [
    together(
      call("createTodoItem", { name: TEXT, body: TEXT, for: "human" }),
      call("createTodoItem", { name: KEY, for: "human" }),
      call("writeFile", { path: "note.md", content: TEXT }),
      call("writeFile", { path: `${KEY}.md`, content: "Named after it.\n" }),
      call("writeFile", { path: "fair.md", content: "Fair.\n" }),
    ),
    { text: TEXT, ...finish({ outcome: "blocked", summary: TEXT, report: TEXT }) },
  ];
  const files = { ...todoFiles({ leak: HAND }), "bots/hand.md": botWith("writeFile, todos") };
  const repo = await squad({ files, reply: ({ turn }) => turns[turn] });
  const run = await repo.sweep();
  expect(run.code, run.log).toBe(0);
  for (const page of [run.summary, repo.thread().body]) expect(page).toContain("Found [redacted] and");
  expect(repo.github.file("forgeline/leak", "fair.md")).toBe("Fair.\n");
  expectNoKey(repo, run);
});

test.for([
  ["the work branch", "refs/heads/forgeline/*"],
  ["the state", "refs/heads/main"],
])("a key in git's refusal of %s is not passed on", async ([, refs], { squad }) => {
  const files = { ...todoFiles({ leak: HAND }), "bots/hand.md": botWith("writeFile") };
  const reply = () => together(call("writeFile", { path: "fair.md", content: "Fair.\n" }), finish());
  const repo = await squad({ files, reply });
  const hook = `#!/bin/sh\ncase "$1" in ${refs}) echo "${TEXT}" >&2; exit 1;; esac\n`;
  const hooks = git(repo.github.gitDir, "rev-parse", "--path-format=absolute", "--git-path", "hooks");
  mkdirSync(hooks, { recursive: true });
  writeFileSync(join(hooks, "update"), hook, { mode: 0o755 });
  const run = await repo.sweep();
  expect(run.log + JSON.stringify(repo.github.threads())).toMatch(/Found \S+ and \S+ here/);
  expectNoKey(repo, run);
});
