import type { Settings } from "../core/definitions.ts";

export interface SandboxOptions {
  settings: Settings["sandbox"];
  /** The worktree, where commands start. */
  dir: string;
  /** Holds package managers' caches, and is writable. Without it they last as long as the sandbox. */
  cacheDir?: string;
  /** A HOME that outlasts the sandbox, as a real path. It is made if it is not there. */
  homeDir?: string;
  /** A folder of programs, which comes first on PATH. */
  binDir?: string;
  /** The real environment. Commands get only an allow-listed part of it. */
  env: NodeJS.ProcessEnv;
  /** Folders that stay out of sight even inside a system or toolchain folder. `dir` and `readable` may lie in them. */
  hide?: string[];
  /** More folders that commands may read. */
  readable?: string[];
  /** Whether the sandbox may be set up with sudo. */
  install: boolean;
}

export interface Sandbox {
  /**
   * The job's own HOME, at the same path inside and outside. A command can leave links there, so once one has run,
   * read and write it only through `run`: `["cat", path]`, or `["tee", path]` with `input`.
   */
  readonly home: string;
  /** Resolves when the command and all that it started have ended. */
  run(command: SandboxCommand): Promise<CommandResult>;
  /** Aborts what still runs, and removes the home and temporary folders. */
  close(): Promise<void>;
}

export interface SandboxCommand {
  /** A line for bash, or a program and its arguments. */
  run: string | string[];
  timeoutMs: number;
  signal?: AbortSignal;
  /** Added to the settings' hosts: `example.com`, `*.example.com` or `example.com:8443`. No port means 80 and 443. */
  hosts?: string[];
  env?: Record<string, string>;
  input?: string;
  /** Ports of this machine's 127.0.0.1 that the command reaches at the same address. */
  loopback?: number[];
  /** A throwaway HOME and TMPDIR, for a command that is given secrets. */
  privateHome?: boolean;
  /** How many characters `output` and `stdout` each keep: 100,000 by default. */
  maxOutput?: number;
  /** Gets all output as it comes, whatever `maxOutput` is. */
  onOutput?(chunk: string, stream: "stdout" | "stderr"): void;
}

/** A command that a signal ends exits with 128 plus the signal's number, as in a shell. */
export type CommandEnding = { kind: "exited"; code: number } | { kind: "timed-out" } | { kind: "aborted" };

export interface CommandResult {
  ending: CommandEnding;
  /** Both streams. Past `maxOutput` the head and the tail are kept, and the cut is marked. */
  output: string;
  stdout: string;
  /** What the proxy refused, written as `hosts` would list it. A command with no network at all has no proxy. */
  blockedHosts: string[];
}

export type SandboxProbe = { kind: "ready" } | { kind: "missing"; remedy: string };
