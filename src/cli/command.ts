import type { ExitCode } from "../core/failure.ts";
import type { Problem } from "../core/problem.ts";

/** What a command is given. */
export interface Invocation {
  args: string[];
  options: Record<string, string | boolean | (string | boolean)[] | undefined>;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** When the caller asked, in milliseconds since 1970. Left out, just now. */
  since?: number;
  /** What was piped in. With nothing piped, it is empty. */
  input(mostCharacters: number): Promise<string>;
}

/** What a command gives back. `text` is for people, and `data` goes into the JSON envelope. */
export interface Reply {
  text: string;
  data?: Record<string, unknown>;
  exit?: ExitCode;
  error?: string;
  findings?: Problem[];
  suggested?: string[];
}

export type Run = (invocation: Invocation) => Promise<Reply>;

export interface Option {
  /** The value's name in help. A flag has none. */
  value?: string;
  multiple?: boolean;
  /** It names a place outside the repository to write or send to, so no other interface offers it. */
  terminal?: boolean;
  /** One letter that stands for it. */
  short?: string;
  help: string;
}

export interface Command {
  name: string;
  /** `<required>`, `[optional]`, and `...` after the last for any number of words. */
  args?: string;
  summary: string;
  /** `answers` decides a gate. `terminal` needs one, or runs until it is stopped, so no other interface offers it. */
  access: "reads" | "writes" | "answers" | "terminal";
  example: string;
  options?: Record<string, Option>;
  load(): Promise<Run>;
}

export function textOption({ options }: Invocation, name: string): string | undefined {
  const value = options[name];
  return typeof value === "string" ? value : undefined;
}

/** The values of an option that may be repeated, or given with commas. */
export function listOption({ options }: Invocation, name: string): string[] | undefined {
  const values = options[name];
  return Array.isArray(values)
    ? values.flatMap((value) => `${value}`.split(",").map((item) => item.trim())).filter(Boolean)
    : undefined;
}

/** What a suggested command needs, to work on the same copy of the state as this one. */
export function localFlag({ options }: Pick<Invocation, "options">): string {
  return options.local ? " --local" : "";
}
