import { MINUTE } from "../../core/deadlines.ts";
import { allSchedules } from "../../core/schedules/all-schedules.ts";
import { shortestGapMs } from "../../core/schedules/cron.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { TickJob } from "../read-workflows.ts";
import { type Verdict, warning } from "./check.ts";

/** A schedule fires only when a run looks at the clock, and the workflows' cron is what makes sure that one does. */
export function checkSweep({ definitions, state }: Snapshot, ticks: TickJob[]): Verdict[] {
  const [sweep] = ticks
    .flatMap(({ path, crons }) => crons.map((cron) => ({ path, cron, gap: shortestGapMs(cron) })))
    .sort((a, b) => a.gap - b.gap);
  if (!sweep) {
    const message = "No workflow has a cron, so schedules, and work whose event was lost, wait for the next event.";
    return [warning(message, "Run `forgeline init` to restore the sweep.")];
  }
  return [...allSchedules(definitions, state.schedules).values()]
    .filter(({ enabled, cron }) => enabled && shortestGapMs(cron) < sweep.gap)
    .map(({ id, cron }) =>
      warning(
        `The schedule ${id} comes due ${shortestGapMs(cron) / MINUTE} min apart, but the workflow wakes only every ${sweep.gap / MINUTE} min, so runs are missed.`,
        `Make the cron in ${sweep.path} finer (GitHub's finest is 5 min), or run \`forgeline serve\`.`,
      ),
    );
}
