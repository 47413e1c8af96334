import type { ModelMessage } from "ai";
import type { JobLimits } from "../core/definitions.ts";
import type { Spend } from "../core/spend.ts";
import type { Tool } from "./tool.ts";

/** One bot's run, from its prompt until a tool ends it or a limit does. */
export interface Session<End> {
  system: string;
  /** What was said so far. The last message is the user's or a tool's. */
  messages: ModelMessage[];
  tools: Tool<End>[];
  temperature?: number;
  /** `timeoutMs` is the soft deadline: no turn starts after it. The hard one is `HARD_DEADLINE_GRACE_MS` later. */
  limits: JobLimits;
  /** How long before the soft deadline the model is told to wrap up. Left out, a minute. */
  wrapUpMs?: number;
  /** How often a call that fails for a passing reason is repeated. Left out, twice. */
  retries?: number;
  /** Where a plain reply is a result, this makes it one. Otherwise prose is a failure. */
  acceptReply?: (text: string) => End;
  signal: AbortSignal;
  /** Takes secrets out of all that goes to the model. */
  redact(text: string): Promise<string>;
  /** Awaited before each model call. The built-in loop passes on to the model any text that it gives. */
  beforeTurn?(): Promise<string | undefined>;
  onEvent(event: SessionEvent): void;
  /** Hears of each call as it ends. */
  onCall?(call: Call): void;
}

/** One request to a model, or one run of a tool. `started` is in milliseconds. */
export interface Call {
  kind: "model" | "tool";
  name: string;
  started: number;
  spend?: Spend;
  error?: string;
}

export type SessionEvent =
  | { kind: "turn"; turn: number; spend: Spend }
  | { kind: "text"; text: string }
  /** `subject` is a few words on what the call was about, such as its path. */
  | { kind: "tool"; name: string; subject: string; error?: string }
  | { kind: "retry"; waitMs: number; error: string };

export interface SessionResult<End> {
  ending: SessionEnding<End>;
  spend: Spend;
  turns: number;
  messages: ModelMessage[];
}

export type SessionEnding<End> =
  | { kind: "ended"; value: End }
  /** The turns, the time or the money ran out. */
  | { kind: "capped"; error: string }
  | { kind: "failed"; error: string }
  /** No job can work until a person acts: the key is bad or missing, or the account is empty. */
  | { kind: "halted"; error: string }
  /** The provider asked for a longer wait than a job should hold its runner for. */
  | { kind: "deferred"; waitMs: number; error: string }
  /** `signal` was aborted. */
  | { kind: "interrupted" };
