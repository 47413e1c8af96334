import type { Ticker } from "./ticker.ts";

/** What every group of routes is given. */
export interface Served {
  ticker: Ticker;
  /** What the board calls the repository, and what it adds to the commands that it shows. */
  board: { name: string; flags: string };
  /** Aborts when the server is told to stop: it takes no new work from then on. */
  stopping: AbortSignal;
  /** Aborts once the last results have landed. An answer that stays open, such as a stream, has to end with it. */
  stopped: AbortSignal;
}
