import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DAY, later } from "../../core/deadlines.ts";
import { todayOf, worthOf } from "../../core/jobs/budget.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** A turn makes no commit, so what conversations spend is counted on the machine: a line for each turn. */
export function dayLedger(folder: string, now: string) {
  const fileOf = (time: string) => join(folder, `spent-${time.slice(0, 10)}.txt`);
  const file = fileOf(now);
  return {
    /** What the squad's jobs and this machine's conversations have left of the day's budget. */
    left({ state, definitions }: Snapshot): number {
      const { limits } = definitions.settings;
      const today = todayOf({ control: state.control, now });
      const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
      const here = lines.reduce((sum, line) => sum + (Number(line) || 0), 0);
      return limits.usdPerDay + today.extra_usd - worthOf(today.cost, limits) - here;
    },
    charge(usd: number): void {
      if (usd === 0) return;
      mkdirSync(folder, { recursive: true });
      appendFileSync(file, `${usd}\n`);
      rmSync(fileOf(later(now, -DAY)), { force: true });
    },
  };
}
