import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import matter from "gray-matter";
import { test as base, expect } from "vitest";
import { parse, stringify } from "yaml";
import { startGitHub } from "../doubles/github/index.ts";
import { BOT } from "../doubles/github/world.ts";
import { startModelServer } from "../doubles/model-server.ts";
import { deliver, runAction } from "./action-runner.ts";
import { commitFiles, GIT_ENV, git, PACKAGE } from "./scratch.ts";

export const KEY = "dummy-model-key-5f2c9a7e41b8";
export const ADDRESS = "acme/forgeline@0123456789abcdef0123456789abcdef01234567";
export const STATE_BRANCH = "forgeline-state";
/** Its project is `greet`. */
export const GOAL = "Greet\n\nGreet the person who is named on the command line.";
const PROGRAM = { "README.md": "# Shop\n\nRun `node greet.mjs`.\n", "greet.mjs": 'console.log("Hello!");\n' };
export const CHANGE = { "greet.mjs": 'console.log("Hello, " + process.argv[2] + "!");\n' };

/** Nodes for small workflows. `flow` strings them together. */
export const PLAN = { bot: "project-thinker", task: "Write a plan.", output: "plan.md" };
export const APPROVAL = { gate: "issue", task: "Approve the plan", review: ["plan.md"] };
export const BUILD = { bot: "project-worker", task: "Carry out the plan." };
export const SHIP = { gate: "pr", task: "Merge the change" };

/** A workflow whose nodes run in the order given, and then end in `done`. */
export function flow(nodes) {
  const ids = [...Object.keys(nodes), "done"];
  const linked = Object.entries(nodes).map(([id, node], index) => [
    id,
    node.branches || node.terminal ? node : { next: ids[index + 1], ...node },
  ]);
  const all = { ...Object.fromEntries(linked), done: { terminal: true } };
  return stringify({ name: "project", start: ids[0], nodes: all }, { aliasDuplicateObjects: false });
}

/**
 * Vitest's `test` with one fixture, which is safe under `test.concurrent`:
 *
 *     test("...", async ({ host }) => {
 *       const repo = await host({ nodes: { plan: PLAN, approval: APPROVAL } });
 *       await repo.start();
 *       await repo.say("alice", "/approve");
 *       expect(repo.project().status).toBe("done");
 *     });
 */
export const test = base.extend({
  host: ({ onTestFinished }, use) => use((options) => host(options, onTestFinished)),
});

/**
 * A repository on a GitHub double, with a small program and what `forgeline init` writes, and a model on loopback.
 * - `nodes` replaces the shipped lifecycle: see `flow`
 * - `settings` are laid over forgeline.yml, and `files` over the repository
 * - `stateBranch: true` is `init --protected`, and protects main
 * - `github` has the double's settings
 * - `bots` maps a node to `({prompt, round, ...request}) => result`, where `round` counts that node's jobs from 1.
 *   A result has `finish`'s arguments and `write: {path: content}`, or is an answer of the model server's own.
 *   Unless told otherwise a job is done and takes branch 1, and `build` and `execute` write CHANGE.
 */
async function host({ nodes, settings, files, stateBranch = false, github: given, bots = {} } = {}, onFinished) {
  const jobs = [];
  const model = await startModelServer(async (request) => {
    const node = /^# Your task \((.+)\)$/m.exec(request.prompt)?.[1];
    if (request.turn === 0) jobs.push({ node, prompt: request.prompt });
    const round = jobs.filter((job) => job.node === node).length;
    return answerOf(node, round, await bots[node]?.({ ...request, round }));
  });
  onFinished(model.close);

  const initial = initialFiles(stateBranch);
  const provider = { model: "local:double", providers: { local: { base_url: model.url, api_key_env: "LOCAL_KEY" } } };
  let aheadMs = 0;
  const github = await startGitHub({
    protectedBranches: stateBranch ? ["main"] : [],
    now: () => new Date(Date.now() + aheadMs),
    ...given,
    files: {
      ...initial.files,
      "forgeline.yml": stringify({ ...parse(initial.files["forgeline.yml"]), ...provider, ...settings }),
      ...(nodes && { "bots/workflows/project.yaml": flow(nodes) }),
      ...files,
    },
  });
  onFinished(github.close);
  if (initial.state) {
    execFileSync("git", ["fast-import", "--quiet"], { cwd: github.gitDir, input: initial.state });
  }

  const branch = stateBranch ? STATE_BRANCH : "main";
  const runner = (options) => ({ packageDir: PACKAGE, env: { LOCAL_KEY: KEY }, clockAheadMs: aheadMs, ...options });
  const state = (path) => github.file(branch, `projects/${path}`);

  /** One run for each queued event and for those that follow. Each must pass, unless `mayFail`. */
  async function settle({ mayFail = false, ...options } = {}) {
    const runs = await deliver(github, runner(options));
    if (!mayFail) for (const run of runs) expect(run.code, run.log).toBe(0);
    return runs;
  }

  return {
    github,
    model,
    /** `{node, prompt}` for each job that reached the model. */
    jobs,
    ran: () => jobs.map(({ node }) => node),
    alice: github.as("alice"),
    bob: github.as("bob"),
    /** She can only read. */
    mallory: github.as("mallory"),

    settle,
    /** One run, for the oldest queued event, however it ends. */
    step: (options) => runAction(github, github.events.shift(), runner(options)),
    /** One run for `event`, however it ends. */
    run: (event, options) => runAction(github, event, runner(options)),
    /** Loses every queued event, then gives one scheduled run, however it ends. */
    sweep(options) {
      github.cron();
      return runAction(github, github.events.splice(0).at(-1), runner(options));
    },
    /** Alice types the goal into "Run workflow", and all that follows settles. */
    start(options) {
      github.as("alice").runWorkflow({ goal: GOAL });
      return settle(options);
    },
    /** Alice commits a project for each id, with a plan.md, and all that follows settles. One run serves them all. */
    add(ids, options) {
      const entries = ids.flatMap((id) => [
        [`projects/${id}/project.md`, `Do ${id}.\n`],
        [`projects/${id}/plan.md`, `The plan for ${id}.\n`],
      ]);
      github.as("alice").push("main", Object.fromEntries(entries));
      return settle(options);
    },
    /** A comment, by default on the newest thread, and all that follows settles. */
    say(login, text, number = github.threads().at(-1).number) {
      github.as(login).comment(number, text);
      return settle();
    },
    /** Moves the clocks of GitHub and of later runs. */
    wait(minutes) {
      aheadMs += minutes * 60_000;
    },

    /** A file in the state folder. */
    state,
    project: (id = "greet") => matter(state(`${id}/project.md`) ?? "").data,
    /** Commit messages, oldest first, by default of the state branch. */
    story: (of = branch) => git(github.gitDir, "log", "--reverse", "--topo-order", "--format=%B", of, "--"),
    /** An issue or pull request: by default the newest. */
    thread: (number) => github.threads().findLast((thread) => number === undefined || thread.number === number),
    /** The number of the newest issue or pull request that shows one of a project's gates. */
    gateOf: (id) => github.threads().findLast(({ body }) => body.includes(`Gate \`${id}-`))?.number,
    /** What Forgeline has said on a thread, without the markers. */
    replies: (number) =>
      (github.threads().findLast((thread) => number === undefined || thread.number === number)?.comments ?? [])
        .filter(({ author }) => author === BOT)
        .map(({ body }) => body.replace(/^<!--.*-->\n/, "")),
  };
}

function answerOf(node, round, result = {}) {
  if (result.status || result.calls || result.text) return result;
  const { write = node === "build" || node === "execute" ? CHANGE : {}, usage, ...given } = result;
  const finish = { outcome: "done", summary: `Finished ${node}.`, report: `The ${node}, round ${round}.`, branch: 1 };
  const writes = Object.entries(write).map(([path, content]) => ({ name: "writeFile", input: { path, content } }));
  return { calls: [...writes, { name: "finish", input: { ...finish, ...given } }], usage };
}

/** Runs the package's `forgeline init` in a checkout. */
export function runInit(dir, ...args) {
  const env = { PATH: process.env.PATH, HOME: join(dir, ".git"), ...GIT_ENV };
  execFileSync(process.execPath, [join(PACKAGE, "dist/cli.js"), "init", ...args], { cwd: dir, env, stdio: "pipe" });
}

const initialised = new Map();

function initialFiles(stateBranch) {
  if (initialised.has(stateBranch)) return initialised.get(stateBranch);
  const dir = mkdtempSync(join(tmpdir(), "forgeline-init-"));
  try {
    git(dir, "init", "-q", "-b", "main");
    commitFiles(dir, PROGRAM);
    runInit(dir, "--action", ADDRESS, ...(stateBranch ? ["--protected"] : []));
    const paths = git(dir, "ls-files", "--cached", "--others").split("\n");
    const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(dir, path), "utf8")]));
    initialised.set(stateBranch, { files, state: stateBranch && `${git(dir, "fast-export", STATE_BRANCH)}\n\n` });
    return initialised.get(stateBranch);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
