import type { Problem } from "./problem.ts";

export const EXIT = { done: 0, failed: 1, unknown: 2, conflict: 3, refused: 4, held: 7, timedOut: 8 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** An error that is the user's to read: it says what happened, where, and what to do next. */
export class Failure extends Error {
  readonly exit: ExitCode;
  readonly findings: Problem[];
  readonly suggested: string[];

  constructor(message: string, details: { exit?: ExitCode; findings?: Problem[]; suggested?: string[] } = {}) {
    super(message);
    this.exit = details.exit ?? EXIT.failed;
    this.findings = details.findings ?? [];
    this.suggested = details.suggested ?? [];
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
