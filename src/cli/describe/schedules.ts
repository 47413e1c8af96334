import type { ScheduleView } from "../../engine/operations/schedules.ts";
import { columns } from "../print.ts";

/** Such as `2027-01-05 09:00`, in UTC. */
export const shortTime = (time: string) => time.slice(0, 16).replace("T", " ");

export function scheduleRows(schedules: ScheduleView[]): string {
  const rows = schedules.map(({ id, source, cron, timezone, result, ended, missed, running, next, due }) => {
    const last = running ? `running as ${running}` : result && ended ? `${result} ${shortTime(ended)}` : "not run yet";
    return [
      id,
      source === "settings" ? "forgeline.yml" : source,
      timezone === "UTC" ? cron : `${cron} ${timezone}`,
      missed > 0 ? `${last}, ${missed} missed` : last,
      next ? `${due ? "due since" : "next"} ${shortTime(next)} UTC` : "disabled",
    ];
  });
  return columns(rows);
}
