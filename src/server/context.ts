import type { Ticker } from "./ticker.ts";

/** What every group of routes is given. */
export interface Served {
  ticker: Ticker;
  /** Aborts when the server is told to stop: it takes no new work from then on. */
  stopping: AbortSignal;
  /** Aborts once the last results have landed. An answer that stays open, such as a stream, has to end with it. */
  stopped: AbortSignal;
}
