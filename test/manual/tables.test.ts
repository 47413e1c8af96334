import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ENGINES } from "../../src/agent/engines/engines.ts";
import { chooseModel, KEY_VARIABLES } from "../../src/agent/models/choose-model.ts";
import { envelopeOf } from "../../src/cli/print.ts";
import { COMMANDS } from "../../src/cli/tables/all-commands.ts";
import { DEFAULT_SETTINGS } from "../../src/core/default-settings.ts";
import { PROJECT_EVENTS } from "../../src/core/definitions.ts";
import { EXIT } from "../../src/core/failure.ts";
import { PROJECT_STATUSES } from "../../src/core/records/project.ts";
import { CHANNELS } from "../../src/core/target.ts";
import { BOT_SCHEMA, readBot } from "../../src/files/bot.ts";
import { channelSettings } from "../../src/files/channel-settings.ts";
import { projectSchema } from "../../src/files/record-schemas.ts";
import { settingsSchedule } from "../../src/files/schedule.ts";
import { readSettings, SETTINGS_SCHEMA } from "../../src/files/settings.ts";
import { READ_ONLY_TOOLS, TOOL_GROUPS } from "../../src/files/tool-names.ts";
import { readWorkflow, WORKFLOW_SCHEMA } from "../../src/files/workflow.ts";
import { NODE_SCHEMAS } from "../../src/files/workflow-node.ts";
import { workflowFiles } from "../../src/setup/workflow-files.ts";
import { MUTANTS } from "../simulation/mutants.mjs";
import { commandReference } from "./command-reference.ts";
import { namesIn, ROOT, read, tableIn } from "./pages.ts";

const ACTION = parse(read("action.yml"));
const WORKFLOW_FILES = workflowFiles({
  source: { kind: "address", uses: "owner/repository@v1" },
  defaultBranch: "main",
  statePath: "projects",
  home: "bots",
  keys: [],
});

const keysOf = ({ entries }) => Object.keys(entries);
const nodeKeys = (kind) => keysOf(NODE_SCHEMAS[kind]).filter((key) => !["description", "max_visits"].includes(key));
const botKeys = keysOf(BOT_SCHEMA).filter((key) => !/^allowed.tools$/.test(key));
const events = Object.values(WORKFLOW_FILES).flatMap((text) => Object.keys(parse(text).on));

test.for([
  ["settings", "Keys", 0, keysOf(SETTINGS_SCHEMA)],
  ["settings", "Limits", 0, keysOf(SETTINGS_SCHEMA.entries.limits.wrapped)],
  ["bots", "Keys", 0, botKeys],
  ["workflows", "Keys", 0, keysOf(WORKFLOW_SCHEMA)],
  ["workflows", "A task", 0, nodeKeys("task")],
  ["workflows", "A gate", 0, nodeKeys("gate")],
  ["workflows", "A command", 0, nodeKeys("run")],
  ["workflows", "Events", 0, PROJECT_EVENTS],
  ["concepts", "A project's file", 0, keysOf(projectSchema)],
  ["concepts", "A project's file", 1, PROJECT_STATUSES],
  ["schedules", "Keys", 0, keysOf(settingsSchedule)],
  ["channels", "Channels", 0, CHANNELS],
  ["channels", "Settings", 0, keysOf(channelSettings.entries.slack.wrapped)],
  ["action", "The workflow files", 0, Object.keys(WORKFLOW_FILES).map((path) => /([\w-]+)\.yml$/.exec(path)[1])],
  ["action", "Events", 0, [...events, "forgeline"]],
  ["action", "Inputs and outputs", 0, Object.keys(ACTION.inputs)],
  ["action", "Inputs and outputs", 1, Object.keys(ACTION.outputs)],
  ["reliability", "Mutants", 0, Object.keys(MUTANTS)],
])("%s.md, %s: table %i has the code's own names", ([page, heading, skip, names]) => {
  const listed = tableIn(page, heading, skip).flatMap(([cell]) => namesIn(cell.toLowerCase()));
  expect(listed.toSorted()).toEqual(names.toSorted());
});

test("the page of commands is what the CLI's table gives", async () => {
  await expect(commandReference(COMMANDS)).toMatchFileSnapshot(join(ROOT, "docs/commands.md"));
});

test("the defaults of the limits and of the Action's inputs are the real ones", () => {
  const limits = tableIn("settings", "Limits").map(([key, value]) => `${namesIn(key)}: ${value}`);
  const { value } = readSettings("forgeline.yml", Buffer.from(`limits: { ${limits.join(", ")} }`));
  expect(value.limits).toEqual(DEFAULT_SETTINGS.limits);

  const { usdPerJob, usdPerProject, usdPerDay } = value.limits;
  expect(read("README.md")).toContain(
    `a job may spend $${usdPerJob}, a project $${usdPerProject} and a day $${usdPerDay}.`,
  );

  for (const [input, shown] of tableIn("action", "Inputs and outputs").slice(1))
    expect(shown).toBe(`\`${ACTION.inputs[namesIn(input)].default}\``);
});

test("the tools, their groups and those of a bot that lists none are the real ones", () => {
  const groups = tableIn("tools", "Built-in tools").map(([group, tools]) => [namesIn(group), namesIn(tools)]);
  expect(Object.fromEntries(groups)).toEqual(TOOL_GROUPS);
  const [, , leftOut] = tableIn("bots", "Keys").find(([key]) => key === "`tools`");
  expect(namesIn(leftOut)).toEqual(READ_ONLY_TOOLS);
});

test("the exit codes and the JSON document's keys are the real ones", () => {
  expect(tableIn("cli", "Exit codes").map(([code]) => Number(code))).toEqual(Object.values(EXIT));
  const keys = tableIn("cli", "JSON").slice(0, -1);
  expect(keys.flatMap(([cell]) => namesIn(cell))).toEqual(Object.keys(envelopeOf({ text: "" })));
});

test("each key picks the provider and the model that its row gives", () => {
  const rows = tableIn("models", "Built-in providers");
  expect(rows.flatMap(([, keys]) => namesIn(keys))).toEqual(KEY_VARIABLES);
  for (const [provider, keys, model] of rows)
    for (const key of namesIn(keys))
      expect(chooseModel(undefined, DEFAULT_SETTINGS, { [key]: "dummy" }).spec).toBe(
        `${provider}:${model}`.replaceAll("`", ""),
      );
});

test("the engines' packages, versions and providers are the real ones", () => {
  const rows = tableIn("engines", "The engines").map((row) => row.slice(0, 3).join(" ").replace(/[`,]/g, ""));
  expect(rows).toEqual(
    Object.entries(ENGINES).map(([name, engine]) =>
      [name, engine.package, engine.version, ...Object.keys(engine.providers)].join(" "),
    ),
  );
});

test("the shipped bots and workflows are those in bots/", () => {
  const shipped = (folder, reader) =>
    readdirSync(join(ROOT, folder))
      .filter((name) => name.includes("."))
      .map((name) => [name.split(".")[0], reader(name, Buffer.from(read(`${folder}/${name}`))).value]);

  const bots = shipped("bots", (name, bytes) => readBot(name, name, bytes)).map(([id, { name }]) => [
    `\`${id}\``,
    name,
  ]);
  expect(
    tableIn("bots", "The shipped bots")
      .map((row) => row.slice(0, 2))
      .toSorted(),
  ).toEqual(bots);

  const workflows = new Map(shipped("bots/workflows", readWorkflow));
  const rows = tableIn("workflows", "The shipped workflows");
  expect(rows).toHaveLength(workflows.size);
  for (const [name, path] of rows) {
    const nodes = [...workflows.get(namesIn(name)[0]).nodes.values()];
    const shown = nodes.map(({ id, kind }) => (kind === "gate" ? `**${id}**` : id));
    expect(shown.filter((id) => path.split(", ").includes(id)).join(", ")).toBe(path);
  }
});

test("the commands that are said to be no MCP tools are those that need a terminal", () => {
  const [, listed] = /are not tools: (.*?)\./s.exec(read("docs/mcp.md"));
  const withheld = COMMANDS.filter(({ access }) => access === "terminal").map(({ name }) => name);
  expect(namesIn(listed).toSorted()).toEqual(withheld.toSorted());
});
