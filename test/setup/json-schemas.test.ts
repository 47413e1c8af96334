import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@cfworker/json-schema";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { SETTINGS_SCHEMA } from "../../src/files/settings.ts";
import { corpus } from "../files/world.ts";
import { PACKAGE } from "../support/scratch.ts";

const ROOT = join(import.meta.dirname, "../..");
const schemaOf = (name) => JSON.parse(readFileSync(join(PACKAGE, `dist/schemas/${name}.schema.json`), "utf8"));
const errors = (name, yaml) =>
  new Validator(schemaOf(name), { defaultDraft: "7" }).validate(parse(String(yaml))).errors;

test("an editor accepts the manual's settings, an empty file, and each form of a key", () => {
  const [, example] = /```yaml forgeline.yml\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/settings.md"), "utf8"));
  const forms = ["", "state:", "sandbox: none", "sandbox: { hosts: a.com }", "setup: { run: x, secrets: [A] }"];
  for (const yaml of [example, ...forms]) expect(errors("settings", yaml), yaml).toEqual([]);
});

test("an editor accepts the shipped workflows, and FlowForge's", () => {
  const folder = join(PACKAGE, "bots/workflows");
  const shipped = readdirSync(folder).map((name) => readFileSync(join(folder, name)));
  for (const yaml of [...shipped, ...corpus("flowforge").map(({ content }) => content)])
    expect(errors("workflow", yaml)).toEqual([]);
});

test.for([
  ["settings", "modle: openai:gpt-5"],
  ["settings", "handoff: later"],
  ["settings", "limits: { turn: 3 }"],
  ["settings", "setup: { secrets: [A] }"],
  ["workflow", "nodes: {}"],
  ["workflow", "{ start: a, nodes: { a: { task: x, nxet: a } } }"],
  ["workflow", "{ start: a, nodes: { a: { gate: mail } } }"],
  ["workflow", "{ start: a, nodes: { a: { next: a } } }"],
])("an editor marks the %s %j", ([name, yaml]) => {
  expect(errors(name, yaml)).not.toEqual([]);
});

test("the schema has every key of the settings", () => {
  expect(Object.keys(schemaOf("settings").properties)).toEqual(Object.keys(SETTINGS_SCHEMA.entries));
});
