import type { Snapshot } from "../../store/snapshot.ts";
import type { TickJob } from "../read-workflows.ts";
import { type Verdict, warning } from "./check.ts";

export function checkSweep(_snapshot: Snapshot, ticks: TickJob[]): Verdict[] {
  if (ticks.some(({ crons }) => crons.length > 0)) return [];
  return [
    warning(
      "No workflow has a cron, so work whose event was lost waits for the next event.",
      "Run `forgeline init` to restore the sweep.",
    ),
  ];
}
