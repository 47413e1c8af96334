import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { parse } from "yaml";
import type { GitHub, GitHubEvent } from "../doubles/github/index.ts";
import { actionNode } from "./tools.ts";

interface RunOptions {
  packageDir: string;
  /** The Node that runs the steps, if not the one that GitHub uses. */
  node?: string;
  /** The step's `env`, such as a model key. The job for pull-request events has none. */
  env?: Record<string, string>;
  inputs?: Record<string, string>;
  onStart?(child: ChildProcess, run: { runId: number; event: GitHubEvent }): void;
  /** The id of an earlier run, to make this its next attempt. */
  rerun?: number;
  /** A lost runner: `post` does not run. */
  skipPost?: boolean;
  /** GitHub goes on reporting the run as in progress, until `endRun`. */
  leaveRunning?: boolean;
  /** How far the runner's clock is ahead of this one. */
  clockAheadMs?: number;
  /** A folder that goes first on the PATH. */
  bin?: string;
  /** Laid over the options of each step's process. */
  process?: Pick<SpawnOptions, "detached" | "timeout">;
}

interface DeliverOptions extends RunOptions {
  /** How many runs each event starts, all at the same time. */
  copies?: number;
  drop?(event: GitHubEvent): boolean;
  /** Past this many events, the Action is taken to be waking itself for ever. */
  maxEvents?: number;
}

const STEP_TIMEOUT_MS = 100_000;

/** Runs the bundled Action for one event, as GitHub's runner would. `code` is null when a signal ended it. */
export async function runAction(github: GitHub, event: GitHubEvent, options: RunOptions) {
  const runId = options.rerun ?? github.startRun();
  const attempt = options.rerun ? github.rerun(runId) : 1;
  const root = realpathSync(mkdtempSync(join(tmpdir(), "forgeline-runner-")));
  try {
    const env = {
      ...(/^(pull_request|workflow_run|check_suite|status)/.test(event.name) ? {} : options.env),
      ...machineVariables(root, event),
      ...eventVariables(github, event),
      ...prefixed("INPUT_", { "github-token": github.token, "dry-run": "false", ...options.inputs }, inputName),
      ...(options.bin ? { PATH: `${options.bin}${delimiter}${process.env.PATH}` } : {}),
      GITHUB_RUN_ID: String(runId),
      GITHUB_RUN_ATTEMPT: String(attempt),
      ...(options.clockAheadMs ? { NODE_OPTIONS: `--import=${clockAhead(options.clockAheadMs)}` } : {}),
    };
    const script = (name: string) => [options.node ?? actionNode(), resolve(options.packageDir, "dist", name)];
    const main = await runStep(script("action.js"), root, { ...options.process, env }, (child) =>
      options.onStart?.(child, { runId, event }),
    );
    const post = options.skipPost
      ? undefined
      : await runStep(script("post.js"), root, {
          ...options.process,
          env: { ...env, ...prefixed("STATE_", main.state) },
        });

    const code = main.code === 0 && post ? post.code : main.code;
    const wasCancelled = main.signal === "SIGINT" || main.signal === "SIGTERM" || main.interrupted;
    if (!options.leaveRunning) github.endRun(runId, wasCancelled ? "cancelled" : code === 0 ? "success" : "failure");
    const log = main.log + (post?.log ?? "");
    return { code, log, outputs: main.outputs, summary: main.summary + (post?.summary ?? ""), runId, attempt, event };
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Runs the Action for each queued event, and for those that the runs cause, until none is left. */
export async function deliver(github: GitHub, options: DeliverOptions) {
  const { copies = 1, maxEvents = 100 } = options;
  const runs: Awaited<ReturnType<typeof runAction>>[] = [];
  for (let event = github.events.shift(); event; event = github.events.shift()) {
    if (!startsWorkflow(github, event) || options.drop?.(event)) continue;
    if (runs.length >= maxEvents * copies) {
      throw new Error(`Events are still coming after ${maxEvents}. The last run said:\n${runs.at(-1)?.log}`);
    }
    runs.push(...(await Promise.all(Array.from({ length: copies }, () => runAction(github, event, options)))));
  }
  return runs;
}

const SUBSCRIBED: Record<string, string> = {
  issue_comment: "created",
  issues: "closed",
  pull_request: "closed",
  pull_request_review: "submitted",
  repository_dispatch: "forgeline",
};

export function startsWorkflow(github: GitHub, { name, payload }: GitHubEvent): boolean {
  const outcome = name === "status" ? payload.state : (payload.workflow_run ?? payload.check_suite)?.conclusion;
  if (outcome) return ["failure", "timed_out", "error"].includes(outcome);
  if (name !== "push") return payload.action === SUBSCRIBED[name];
  const isPushed = (branch: string) => payload.ref === `refs/heads/${branch}`;
  if (isPushed(github.defaultBranch)) return true;
  const settings = parse(github.file(github.defaultBranch, "forgeline.yml") ?? "", { logLevel: "silent" });
  return !payload.deleted && isPushed(settings?.state?.branch);
}

/** A module to preload, which moves the process's clock. */
export function clockAhead(ms: number): string {
  const source = `
    const Real = Date;
    globalThis.Date = class extends Real {
      constructor(...given) { super(...(given.length > 0 ? given : [Date.now()])); }
      static now() { return Real.now() + ${ms}; }
    };`;
  return `data:text/javascript;base64,${Buffer.from(source).toString("base64")}`;
}

function machineVariables(root: string, event: GitHubEvent) {
  const folders = { HOME: join(root, "home"), RUNNER_TEMP: join(root, "temp"), GITHUB_WORKSPACE: join(root, "work") };
  for (const folder of Object.values(folders)) mkdirSync(folder);
  const GITHUB_EVENT_PATH = join(root, "event.json");
  writeFileSync(GITHUB_EVENT_PATH, JSON.stringify(event.payload));
  return { ...folders, PATH: process.env.PATH, CI: "true", GITHUB_ACTIONS: "true", GITHUB_EVENT_PATH };
}

function eventVariables(github: GitHub, { name, payload }: GitHubEvent) {
  const pull = payload.pull_request;
  const ref = pull
    ? pull.merged
      ? `refs/heads/${pull.base.ref}`
      : `refs/pull/${pull.number}/merge`
    : (payload.ref ?? `refs/heads/${github.defaultBranch}`);
  return {
    GITHUB_SERVER_URL: github.serverUrl,
    GITHUB_API_URL: github.apiUrl,
    GITHUB_REPOSITORY: github.repository,
    GITHUB_REPOSITORY_OWNER: github.repository.split("/")[0],
    GITHUB_WORKFLOW: "Forgeline",
    GITHUB_EVENT_NAME: name,
    GITHUB_ACTOR: payload.sender?.login ?? "alice",
    GITHUB_REF: ref,
    GITHUB_REF_NAME: ref.replace(/^refs\/\w+\//, ""),
    GITHUB_SHA: payload.after ?? pull?.head.sha ?? github.tip(github.defaultBranch),
  };
}

async function runStep(
  [program, ...args]: string[],
  root: string,
  { env, ...options }: SpawnOptions,
  onStart?: (child: ChildProcess) => void,
) {
  const folder = mkdtempSync(join(root, "step-"));
  const names = ["GITHUB_OUTPUT", "GITHUB_STATE", "GITHUB_STEP_SUMMARY", "GITHUB_ENV", "GITHUB_PATH"];
  for (const name of names) writeFileSync(join(folder, name), "");
  const child = spawn(program, args, {
    cwd: env.GITHUB_WORKSPACE,
    env: { ...env, ...Object.fromEntries(names.map((name) => [name, join(folder, name)])) },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: STEP_TIMEOUT_MS,
    killSignal: "SIGKILL",
    ...options,
  });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      log += text;
    });
  }
  onStart?.(child);
  // An orphan of a killed step may hold the pipes open.
  child.once("exit", () => {
    setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, 2000).unref();
  });
  const [code, signal] = await once(child, "close");

  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  return {
    code,
    signal,
    /** It was sent a signal, and ended by itself. */
    interrupted: child.killed && signal === null,
    log,
    outputs: parseValues(read("GITHUB_OUTPUT")),
    state: parseValues(read("GITHUB_STATE")),
    summary: read("GITHUB_STEP_SUMMARY"),
  };
}

/** Reads `name=value` lines and `name<<delimiter` blocks. */
function parseValues(text: string): Record<string, string> {
  const entries = text.matchAll(/^([^=\n]+?)(?:<<(.+)\n([\s\S]*?)\n\2|=(.*))$/gm);
  return Object.fromEntries([...entries].map(([, name, , block, line]) => [name, block ?? line]));
}

const inputName = (name: string) => name.replaceAll(" ", "_").toUpperCase();

function prefixed(prefix: string, values: Record<string, string>, rename = (name: string) => name) {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + rename(name), value]));
}
