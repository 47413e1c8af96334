import { spawn } from "node:child_process";
import { Failure } from "../../core/failure.ts";

export type Setting = [key: string, value: string];

/** Where and how git runs. */
export interface Git {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Texts that git's messages must not repeat. */
  secrets?: string[];
  /** Git is ended after this many milliseconds with no output. */
  silenceLimit?: number;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** A hook or an alias that starts Forgeline leaves these set, and they would redirect our commands. */
const REDIRECTING =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|CONFIG|CONFIG_PARAMETERS|DIFF_OPTS|\w+_PATHSPECS)$/;

/** Git with the user's settings and credentials, but with no hooks, prompts, upkeep or translated messages. */
export function gitIn(cwd: string): Git {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name)));
  const env = {
    ...inherited,
    LC_ALL: "C",
    GIT_TERMINAL_PROMPT: "0",
    GCM_INTERACTIVE: "never",
    SSH_ASKPASS: "false",
    SSH_ASKPASS_REQUIRE: "force",
  };
  return configured({ cwd, env }, [
    ["core.hooksPath", "/dev/null"],
    ["core.fsmonitor", "false"],
    ["maintenance.auto", "false"],
    ["gc.auto", "0"],
  ]);
}

/** Settings travel in the environment, which keeps them out of arguments and files. */
export function configured(git: Git, settings: Setting[]): Git {
  const env = { ...git.env };
  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of settings) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...git, env: { ...env, GIT_CONFIG_COUNT: String(count) } };
}

/** `started` is called once git has all its input. */
export function tryGit(git: Git, args: string[], input?: string | Buffer, started?: () => void): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const options = { cwd: git.cwd, env: git.env, windowsHide: true };
    const child =
      input === undefined
        ? spawn("git", args, { ...options, stdio: ["ignore", "pipe", "pipe"] })
        : spawn("git", args, options);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    const timer = git.silenceLimit ? setTimeout(giveUp, git.silenceLimit) : undefined;

    function giveUp() {
      stderr.push(Buffer.from("\nThe operation timed out."));
      child.kill();
      // A transport helper outlives git, and would hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    }
    const collect = (chunks: Buffer[]) => (chunk: Buffer) => {
      chunks.push(chunk);
      timer?.refresh();
    };

    child.on("error", (error) => {
      clearTimeout(timer);
      reject(new Failure(`Could not run git in ${git.cwd} (${error.message}). Forgeline needs git 2.39 or later.`));
    });
    child.on("close", (code) => {
      clearTimeout(timer);
      resolve({ code: code ?? 128, stdout: Buffer.concat(stdout), stderr: readable(git, Buffer.concat(stderr)) });
    });
    child.stdout.on("data", collect(stdout));
    child.stderr.on("data", collect(stderr));
    // When git stops reading early, its exit code says why.
    if (child.stdin) child.stdin.on("error", () => {}).end(input, started);
    else if (started) setImmediate(started);
  });
}

export async function runGit(git: Git, args: string[], input?: string | Buffer): Promise<Buffer> {
  const { code, stdout, stderr } = await tryGit(git, args, input);
  if (code !== 0) throw new Failure(`git ${args.find((arg) => !arg.startsWith("-"))} failed: ${stderr}`);
  return stdout;
}

export async function gitText(git: Git, args: string[], input?: string | Buffer): Promise<string> {
  return (await runGit(git, args, input)).toString().trimEnd();
}

/** The fields of output that was asked for with `-z`. */
export function fields(output: Buffer, encoding: BufferEncoding = "utf8"): string[] {
  return output.toString(encoding).split("\0").slice(0, -1);
}

const PROGRESS = /^(remote: )?(\w+ (objects|deltas):|Total \d|Delta compression)/;

/** Git's messages, less progress meters and secrets. */
export function readable(git: Git, stderr: Buffer): string {
  const lines = stderr.toString().split(/[\r\n]+/);
  const text = lines.flatMap((line) => (PROGRESS.test(line) ? [] : line.trimEnd())).join("\n");
  return (git.secrets ?? []).reduce((rest, secret) => rest.replaceAll(secret, "***"), text).trim();
}
