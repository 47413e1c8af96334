import type { Budget } from "../loop/budget.ts";
import type { Session, SessionEnding } from "../session.ts";
import type { Transcript } from "./transcript.ts";

/** What the proxy and the MCP server share while an engine runs. */
export interface EngineRun<End> {
  session: Session<End>;
  budget: Budget;
  transcript: Transcript;
  /** Aborted by the caller, at the hard deadline, or once the job has an ending. */
  signal: AbortSignal;
  /** Stops the engine. The first ending stands. */
  end(ending: SessionEnding<End>): void;
}
