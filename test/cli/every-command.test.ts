import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import type { Command } from "../../src/cli/command.ts";
import { COMMANDS } from "../../src/cli/tables/all-commands.ts";
import { startModelList } from "../doubles/model-list-server.ts";
import { cliIn, finish, GREET, MODEL_KEY, newSquad } from "../support/cli.ts";
import { commandIn, wordsOf } from "../support/command-line.ts";
import { newRepository, scratch } from "../support/scratch.ts";

interface Case {
  /** The words after the command's name with which it succeeds, and a key of the data that it then gives. */
  ok: [words: string, key?: string];
  /** Those with which it fails, part of its error, and its code if that is not 1. Left out, it is run outside a repository. */
  bad?: [words: string, error: string, exit?: number];
  /** Where it succeeds, if not in a copy of the shared repository. */
  place?(shared: string): string | Promise<string>;
  env?: Record<string, string>;
  /** It runs until it is stopped, which is once it has said this. */
  until?: string;
}

const NO_PROJECT: Case["bad"] = ["gret", 'Did you mean "greet"?'];
const NO_GATE = (words = ""): Case["bad"] => [`nothing ${words}`, '"nothing"'];
const WRONG_OPTION: Case["bad"] = ["--bogus", "There is no option --bogus"];
const NO_RUN: Case["bad"] = ["-w nothing", '"nothing"'];
const fresh = () => newRepository({ "README.md": "# Shop\n" });

const CASES: Record<string, Case> = {
  demo: { ok: ["--yes", "project"], bad: WRONG_OPTION, place: () => scratch() },
  init: { ok: ["--yes", "written"], place: fresh },
  upgrade: { ok: ["--dry-run --action copy", "files"] },
  uninstall: { ok: ["--yes", "removed"] },
  doctor: { ok: ["--local", "checks"], place: withListedModel },
  validate: { ok: ["", "source"] },
  run: { ok: ["", "gates"] },
  "dry-run": { ok: [""], bad: ["--at soon", "--at"] },
  status: { ok: ["", "projects"], bad: NO_PROJECT },
  board: { ok: ["", "file"], bad: ["--out README.md", "left alone"] },
  "project new": { ok: ["Wave", "project"], bad: ["Wave --slug greet", "is taken", 3] },
  "project list": { ok: ["", "projects"] },
  "project pause": { ok: ["greet", "project"], bad: NO_PROJECT },
  "project resume": { ok: ["greet", "project"], bad: NO_PROJECT },
  "project cancel": { ok: ["greet", "project"], bad: NO_PROJECT },
  "todo add": { ok: ["Dust", "todo"], bad: ["Dust --bot wroker", 'Did you mean "worker"?'] },
  "todo list": { ok: ["", "todos"], bad: ["--status lost", "lost"] },
  "todo show": { ok: ["sign", "todo"], bad: ["nothing", '"nothing"'] },
  "todo set": { ok: ["sign done", "todo"], bad: ["sign", "nothing to set"] },
  "bot list": { ok: ["", "bots"] },
  approve: { ok: ["greet", "gate"], bad: NO_GATE() },
  changes: { ok: ["greet Shorter", "gate"], bad: NO_GATE("Shorter") },
  reject: { ok: ["greet", "gate"], bad: NO_GATE() },
  spawn: { ok: ["worker Look", "job"], bad: ["wroker Look", 'Did you mean "worker"?'] },
  wait: { ok: ["greet-1-plan", "job"], bad: ["greet", "greet", 7] },
  "job list": { ok: ["", "jobs"], bad: ["--limit many", "whole number"] },
  "job show": { ok: ["greet-1-plan", "job"], bad: ["nothing", '"nothing"'] },
  "job abort": { ok: ["wave-1-plan", "commit"], bad: ["greet-1-plan", "already completed", 3] },
  pause: { ok: ["", "paused"] },
  resume: { ok: ["", "paused"] },
  "flow start": { ok: ["project", "action"], bad: ["chores", "is already there", 3] },
  "flow run": { ok: ["chores", "action"], bad: ["nothing", "no usable workflow"] },
  "flow advance": { ok: ["--result Swept", "action"], bad: ["--result Swept --from-node mop", "not at mop", 3] },
  "flow next": { ok: ["", "action"], bad: ["--branch one", "takes a number"] },
  "flow status": { ok: ["", "action"], bad: NO_RUN },
  "flow active": { ok: ["", "runs"] },
  "flow list": { ok: ["", "workflows"] },
  "flow log": { ok: ["", "visits"], bad: NO_RUN },
  "flow reset": { ok: ["", "action"], bad: NO_RUN },
  "schedule list": { ok: ["", "schedules"] },
  "schedule set": { ok: ["news --disable", "schedule"], bad: ["news --cron never", "never"] },
  "schedule delete": { ok: ["news", "commit"], bad: ["nothing", '"nothing"'] },
  "schedule history": { ok: ["news", "runs"], bad: ["nothing", '"nothing"'] },
  logs: { ok: ["", "events"], bad: ["--since never", "is not a time"] },
  check: { ok: ["", "verdict"], bad: ["", "Could not tell", 2], place: afterHarmlessEdit },
  shapes: { ok: ["", "shapes"], bad: ["--grep '('", "regular expression"] },
  "skill list": { ok: ["", "skills"], bad: WRONG_OPTION },
  "skill search": { ok: ["branch", "skills"], bad: ["'?'", "Give a word"] },
  "skill load": { ok: ["step-mode", "skill"], bad: ["nothing", '"nothing"'] },
  mcp: { ok: [""], bad: WRONG_OPTION },
  serve: {
    ok: ["--port 0"],
    bad: ["--every never", "--every"],
    env: { FORGELINE_TOKEN: "dummy-token-of-enough-length-0123456789" },
    until: "http://127.0.0.1",
  },
  package: { ok: ["--repository https://example.com/shop.git", "written"] },
  chat: { ok: ["Hello"] },
};

/** greet waits at a gate, wave's job is queued, and there is a step-mode run, a schedule and a person's todo. */
async function sharedRepository(): Promise<string> {
  const squad = await newSquad({
    settings: "leader: worker\nsandbox: none",
    reply: ({ node }) => (node ? finish({ report: "# Plan" }) : { text: "Hello." }),
    files: {
      ...GREET,
      "projects/inbox/todos/sign.md": "---\ntitle: Sign\nfor: human\n---\n",
      "bots/workflows/chores.yaml":
        "name: chores\nbot: worker\nstart: sweep\nnodes:\n  sweep: { task: Sweep., next: mop }\n  mop: { task: Mop., terminal: true }\n",
    },
  });
  await squad.ok("run");
  await squad.ok("flow", "start", "chores");
  await squad.ok("schedule", "set", "news", "Tell", "--cron", "@monthly");
  await squad.ok("project", "new", "Wave", "--slug", "wave");
  return squad.dir;
}

/** Five jobs have finished on each side of an edit. They are copies of the one that really ran. */
async function afterHarmlessEdit(shared: string): Promise<string> {
  const cli = cliIn(copyOf(shared));
  const file = cli.git("ls-files", "*/jobs/greet-1-plan.md").trim();
  const copies = [1, 2, 3, 4, 5].flatMap((n) => {
    const job = cli.read(file).replace("project: greet", `project: other${n}`);
    const older = job
      .replace(/^definitions: .*/m, "definitions: older-bot")
      .replace(/(?<=^(started|ended): "?)\d{4}/gm, "2001");
    return [
      [file.replace("greet-1", `new-${n}`), job],
      [file.replace("greet-1", `old-${n}`), older],
    ];
  });
  cli.commit(Object.fromEntries(copies));
  return cli.dir;
}

/** The scripted server has no list of its models, without which doctor cannot tell. */
async function withListedModel(shared: string): Promise<string> {
  const cli = cliIn(copyOf(shared));
  const { url } = await startModelList({ key: MODEL_KEY, models: ["small"] });
  cli.commit({ "forgeline.yml": cli.read("forgeline.yml").replace(/http:[^"]+/, url) });
  return cli.dir;
}

function copyOf(dir: string): string {
  const copy = scratch();
  cpSync(dir, copy, { recursive: true });
  return copy;
}

/** Runs the command, and checks what holds for every answer. */
async function answerOf(name: string, words: string, dir: string, { env, until }: Partial<Case>) {
  const stop = (child) => child.stderr.on("data", (chunk) => `${chunk}`.includes(until) && child.kill());
  const line = `forgeline ${name} ${words} --json`;
  const { code, stdout, stderr } = await cliIn(dir, { MODEL_KEY, ...env }).run(wordsOf(line), {
    onStart: until && stop,
  });
  expect(stdout, `${line}\n${stderr}`).toMatch(/^\{.*\}\n$/);
  const document = JSON.parse(stdout);
  expect(document, line).toMatchObject({ schema: 1, ok: code === 0, exit_code: code });
  expect(typeof document.error, line).toBe(code === 0 ? "undefined" : "string");
  for (const finding of document.findings)
    expect(Object.keys(finding).sort(), line).toEqual(["file", "line", "message", "severity"]);
  for (const next of document.suggested.filter((command) => !command.startsWith("git ")))
    expect.soft(() => commandIn(next), `${line} suggests ${next}`).not.toThrow();
  return document;
}

/** A command that has no case above must succeed with the example in its help. */
function caseOf({ name, example }: Command): Case {
  return CASES[name] ?? { ok: [example.slice(`forgeline ${name}`.length)], bad: WRONG_OPTION };
}

test("every command answers --json with one envelope, in success and in failure", async () => {
  const shared = await sharedRepository();
  expect(COMMANDS.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(CASES)));
  const waiting = COMMANDS.map((command) => [command.name, caseOf(command)] as const);
  async function lane() {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const [name, { ok, bad, place, env, until }] = next;
      const dir = copyOf(shared);
      const [words, error, exit_code = 1] = bad ?? [ok[0], "git repository"];
      const failure = await answerOf(name, words, bad ? dir : scratch(), { env });
      expect.soft(failure, `${name} ${words}`).toMatchObject({ exit_code, error: expect.stringContaining(error) });

      const success = await answerOf(name, ok[0], (await place?.(shared)) ?? dir, { env, until });
      expect.soft(success.error, `${name} ${ok[0]}`).toBeUndefined();
      if (ok[1]) expect.soft(Object.keys(success), `${name} ${ok[0]}`).toContain(ok[1]);
    }
  }
  await Promise.all([lane(), lane(), lane()]);
});
