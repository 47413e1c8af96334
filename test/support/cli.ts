import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { startModelServer } from "../doubles/model-server.ts";
import { commitFiles, GIT_ENV, git, newRepository, PACKAGE, scratch } from "./scratch.ts";

interface RunOptions {
  env?: Record<string, string | undefined>;
  /** What is piped in. */
  input?: string | Promise<string>;
  onStart?(child: ChildProcess): void;
}

/** The bundled CLI in `dir`, run by alice, with none of this machine's keys or settings. */
export function cliIn(dir: string, env: RunOptions["env"] = {}, packageDir = PACKAGE) {
  const home = scratch();
  const GIT_CONFIG_GLOBAL = join(home, ".gitconfig");
  writeFileSync(GIT_CONFIG_GLOBAL, `[include]\npath = "${GIT_ENV.GIT_CONFIG_GLOBAL}"\n[user]\nname = alice\n`);
  const base = { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...GIT_ENV, GIT_CONFIG_GLOBAL, ...env };

  /** `code` is null when a signal ended it. */
  async function run(args: string[], options: RunOptions = {}) {
    const child = spawn(process.execPath, [join(packageDir, "dist/cli.js"), ...args], {
      cwd: dir,
      env: { ...base, ...options.env },
      stdio: [options.input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    options.onStart?.(child);
    void Promise.resolve(options.input).then((input) => child.stdin?.end(input));
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { code, stdout, stderr };
  }

  /** The JSON document, once its envelope is seen to agree with the exit code. */
  async function json(...args: string[]) {
    const { code, stdout, stderr } = await run(["--json", ...args]);
    expect(stdout, stderr).toMatch(/^\{.*\}\n$/);
    const document = JSON.parse(stdout);
    const lists = { findings: expect.any(Array), suggested: expect.any(Array) };
    expect(document).toMatchObject({ schema: 1, ok: code === 0, exit_code: code, ...lists });
    expect(typeof document.error).toBe(code === 0 ? "undefined" : "string");
    return document;
  }

  return {
    dir,
    run,
    json,
    /** As `json`, for a command that has to succeed. */
    async ok(...args: string[]) {
      const document = await json(...args);
      expect(document.error, `forgeline ${args.join(" ")}: ${JSON.stringify(document.findings)}`).toBeUndefined();
      return document;
    },
    git: (...args: string[]) => git(dir, ...args),
    commit: (files: Record<string, string>, message?: string) => commitFiles(dir, files, message),
    /** A file of the working tree, if it is there. */
    read: (path: string) => (existsSync(join(dir, path)) ? readFileSync(join(dir, path), "utf8") : undefined),
    /** Subjects, oldest first, one a line. */
    log: (ref = "HEAD") => git(dir, "log", "--reverse", "--format=%s", ref, "--"),
  };
}

/** A bare copy of `dir` on this disk, and a way to clone it. */
export function originOf(dir: string) {
  const origin = scratch();
  git(origin, "clone", "-q", "--bare", dir, ".");
  return {
    dir: origin,
    git: (...args: string[]) => git(origin, ...args),
    clone(env: RunOptions["env"] = { MODEL_KEY }) {
      const clone = scratch();
      git(clone, "clone", "-q", origin, ".");
      return cliIn(clone, env);
    },
  };
}

export const MODEL_KEY = "dummy-model-key";

export const call = (name: string, input: object) => ({ calls: [{ name, input }] });
export const finish = (input: object = {}) => call("finish", { outcome: "done", summary: "Did it.", ...input });

/** A plan, its approval, one job that may write files, and a merge. It is the workflow `project`, the default. */
export const SMALL_WORKFLOW = `name: project
bot: worker
start: plan
nodes:
  plan: { task: Write a plan., output: plan.md, next: approval }
  approval: { gate: issue, task: Approve the plan, review: [plan.md], next: build, on_changes: plan }
  build: { task: Carry out the plan., inputs: [plan.md], next: ship }
  ship: { gate: pr, task: Merge the change, next: done, on_changes: build }
  done: { terminal: true }
`;

/** Plays SMALL_WORKFLOW: `build` writes greeting.txt, and every other node hands in a report. */
export function smallModel({ node, turn }) {
  if (node !== "build") return finish({ summary: "Planned a greeting.", report: "# Plan\n\nAdd greeting.txt." });
  return turn === 0 ? call("writeFile", { path: "greeting.txt", content: "Hello\n" }) : finish();
}

/** One job that may write files, and nothing else. */
export const ONE_JOB = `name: project
bot: worker
start: build
nodes:
  build: { task: Carry out the goal., next: done }
  done: { terminal: true }
`;

/** A project that the next run starts. */
export const GREET = { "projects/greet/project.md": "Greet people.\n" };

interface SquadOptions {
  workflow?: string;
  /** Lines to add to forgeline.yml. */
  settings?: string;
  files?: Record<string, string>;
  /** As for `startModelServer`, and each request also has the `node` that its job is for. */
  reply?(request): unknown;
}

/** A repository with no remote, one bot, one workflow and a model on loopback, and the CLI in it. */
export async function newSquad({
  workflow = SMALL_WORKFLOW,
  settings = "",
  files = {},
  reply = smallModel,
}: SquadOptions = {}) {
  const model = await startModelServer((request) =>
    reply(Object.assign(request, { node: /^# Your task \((.+)\)$/m.exec(request.prompt)?.[1] })),
  );
  onTestFinished(model.close);
  const dir = newRepository({
    "README.md": "# Shop\n",
    "forgeline.yml": `model: local:small\nproviders:\n  local: { base_url: "${model.url}", api_key_env: MODEL_KEY }\n${settings}\n`,
    "bots/worker.md":
      "---\nname: Worker\ndescription: Does the work.\ntools: [readFile, writeFile]\n---\nYou do the work.\n",
    "bots/workflows/project.yaml": workflow,
    ...files,
  });
  return {
    ...cliIn(dir, { MODEL_KEY }),
    model,
    /** The first request of each job, oldest first. */
    jobsSeen: (node?: string) =>
      model.requests.filter((request) => request.turn === 0 && (node ?? request.node) === request.node),
  };
}
