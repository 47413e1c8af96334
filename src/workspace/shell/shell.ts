import type { Command, Settings } from "../../core/definitions.ts";
import type { CommandEnding, Sandbox } from "../../sandbox/sandbox.ts";
import type { SecretFilter } from "../../secrets/secret-filter.ts";
import type { IsState, Workspaces, Worktree } from "../workspaces.ts";

export interface Machine {
  env: NodeJS.ProcessEnv;
  /** Kept between jobs on this machine, for one repository alone. It can be deleted when no job runs. */
  cacheRoot: string;
  /** Folders that no command may see. */
  hide: string[];
  /** Whether the sandbox may be set up with sudo. */
  install: boolean;
  packageCache?: PackageCache;
}

/** Carries package managers' caches between runners. Neither method rejects. */
export interface PackageCache {
  /** Fills the folder with what was saved under the key, and tells whether there was any. */
  restore(key: string, folder: string): Promise<boolean>;
  save(key: string, folder: string): Promise<void>;
}

export interface ShellOptions {
  machine: Machine;
  settings: Settings;
  worktree: Worktree;
  workspaces: Workspaces;
  isState: IsState;
  filter: SecretFilter;
  /** The job's id. */
  label: string;
  signal: AbortSignal;
  onProgress(text: string): void;
}

/** One job's commands. `run` and `sandbox` throw a Failure with no sandbox, or if a `setup` with secrets fails. */
export interface Shell {
  /** With `setup` done, for a coding engine. It is closed with the shell. */
  sandbox(readable?: string[]): Promise<Sandbox>;
  /** If `setup` fails, the command is not run, and the ending and the output are those of `setup`. */
  run(command: Command, options: RunOptions): Promise<Ran & { remembered: boolean }>;
  close(): Promise<void>;
}

export interface RunOptions {
  /** Neither `setup` nor the wait for a slot counts. */
  timeoutMs: number;
  /** Skips a command that has passed on the same source. */
  remember?: boolean;
  /** A bot's own command: what it writes is the job's work, and it runs even after a failed `setup`, to mend it. */
  byBot?: boolean;
  signal?: AbortSignal;
  /** Called when `setup` is done and the command has its slot. */
  onStart?(): void;
}

export interface Ran {
  ending: CommandEnding;
  /** Redacted, and with no terminal escapes. */
  output: string;
}
