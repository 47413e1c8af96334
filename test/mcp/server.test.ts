import { appendFileSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { version } from "../../package.json";
import { readCommandLine } from "../../src/cli/read-command-line.ts";
import { COMMANDS } from "../../src/cli/tables/all-commands.ts";
import { commandLineOf, toolOf } from "../../src/mcp/tools.ts";
import { finish, GREET, newSquad, ONE_JOB } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { PACKAGE, scratch } from "../support/scratch.ts";
import { connect } from "./world.ts";

const command = (name) => COMMANDS.find((each) => each.name === name);

test("an agent takes a project to its gate, in a repository that it names, and hears of the progress", async () => {
  const squad = await newSquad();
  const { client, call } = await connect(scratch());
  expect(client.getServerVersion()).toMatchObject({ name: "forgeline", version });
  const { dir } = squad;
  const goal = "--help\n$(touch x) 'Grüße' --json";
  expect((await call("project_new", { goal, slug: "greet", workflow: null, dir })).project.goal).toBe(goal);

  const heard = [];
  const { gates } = await call("run", { dir }, { onprogress: ({ message }) => heard.push(message) });
  expect(gates).toMatchObject([{ project: "greet", node: "approval" }]);
  expect(heard.join("\n")).toContain("plan started by worker");
  expect(await call("status", { dir })).toEqual({ ...(await squad.json("status")), suggested: [] });

  expect(await call("status", { dir: join(dir, "README.md/nowhere") })).toHaveProperty(
    "error",
    expect.stringContaining("There is no folder"),
  );
  expect((await call("status", { project: "gret", dir })).error).toContain('Did you mean "greet"?');
  expect((await call("todo_add", { titel: "x", dir })).error).toContain('Did you mean "title"?');
});

test("a client that speaks only the newest protocol gets the same tools, marked where they only read", async () => {
  const options = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const { client, call } = await connect(scratch(), { options });
  const { tools } = await client.listTools();
  const readOnly = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]));
  expect(readOnly).toMatchObject({
    status: true,
    shapes: true,
    dry_run: true,
    run: false,
    doctor: false,
    todo_add: false,
  });
  for (const { inputSchema } of tools) expect(inputSchema.properties.dir.type).toBe("string");
  for (const name of ["approve", "init", "mcp", "serve", "chat", "upgrade", "uninstall", "package"])
    expect(readOnly).not.toHaveProperty(name);
  expect((await call("skill_load", { skill: "step-mode" })).skill.text).toContain("Skip no node");
  await expect(call("init")).rejects.toThrow("A person runs `forgeline init` in a terminal");
});

test("every key of every tool reaches its command as the text that was given", () => {
  for (const each of COMMANDS.filter(({ access }) => access !== "terminal")) {
    const { dir: _, dry_run: __, ...properties } = toolOf(each).inputSchema.properties;
    const sample = { string: "--help", integer: 2, boolean: true, array: ["-w", "--"] };
    const input = Object.fromEntries(Object.entries(properties).map(([key, { type }]) => [key, sample[type]]));
    const line = readCommandLine(commandLineOf(each, input).argv);
    expect(line.command?.name).toBe(each.name);
    const given = Object.values(input).map((value) => (value === 2 ? "2" : value));
    expect([...line.args, ...Object.values(line.options)], each.name).toEqual(given);
  }
});

test.for([
  [{}, '"title" is required'],
  [{ title: { text: "x" } }, '"title" must be text'],
  [{ title: "x", local: "false" }, '"local" must be true or false'],
  [{ title: "a\0b" }, "NUL"],
  [{ title: "x", body: "é".repeat(70_000) }, "140000 bytes"],
])("bad input is refused with its key: %#", ([input, message]) => {
  expect(() => commandLineOf(command("todo add"), input)).toThrow(message);
});

test("a cancelled run frees its job, and the next one finishes it", async () => {
  const stop = new AbortController();
  const reply = () => (stop.signal.aborted ? finish() : new Promise(() => stop.abort()));
  const squad = await newSquad({ workflow: ONE_JOB, files: GREET, reply });
  const { call } = await connect(squad.dir);
  await expect(call("run", {}, { signal: stop.signal })).rejects.toThrow();
  await eventually(() => expect(squad.log()).toContain("interrupted"), 200);
  await eventually(async () => expect((await call("run")).projects).toMatchObject([{ status: "done" }]));
});

test("a server whose package was replaced or removed says so, and does nothing", async () => {
  const squad = await newSquad();
  const packageDir = scratch();
  cpSync(join(PACKAGE, "dist"), join(packageDir, "dist"), { recursive: true });
  const { call } = await connect(squad.dir, { packageDir });
  const log = squad.log();
  appendFileSync(join(packageDir, "dist/cli.js"), "// another build\n");
  const skew = { exit_code: 3, error: expect.stringMatching(/Version skew.*Restart/) };
  expect(await call("todo_add", { title: "Sweep" })).toMatchObject(skew);
  rmSync(join(packageDir, "dist"), { recursive: true });
  expect(await call("status")).toMatchObject(skew);
  expect(squad.log()).toBe(log);
});

test("a repository in a newer format is neither read nor written", async () => {
  const squad = await newSquad({ files: { "projects/_forgeline/control.md": "---\nformat: 99\n---\n" } });
  const { call } = await connect(squad.dir);
  const log = squad.log();
  const answers = await Promise.all([call("status"), call("todo_add", { title: "Sweep" })]);
  for (const { error } of answers) expect(error).toMatch(/says format 99.*Upgrade Forgeline/);
  expect(squad.log()).toBe(log);
});
