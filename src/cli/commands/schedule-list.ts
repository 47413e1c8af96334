import { SETTINGS_FILE } from "../../core/layout.ts";
import { listSchedules, scheduleHistory } from "../../engine/operations/schedules.ts";
import type { Run } from "../command.ts";
import { scheduleRows, shortTime } from "../describe/schedules.ts";
import { openCopy } from "../open/copy.ts";
import { columns } from "../print.ts";

export const scheduleList: Run = async (invocation) => {
  const { snapshot, source } = await openCopy(invocation);
  const schedules = await listSchedules(snapshot, new Date().toISOString());
  return {
    text: `${scheduleRows(schedules) || "There is no schedule."}\n\nRead from ${source}.`,
    data: { source, schedules },
    findings: snapshot.problems.filter(({ file }) => file === SETTINGS_FILE || file.includes("/schedules/")),
    suggested: schedules.length > 0 ? [] : ["forgeline schedule set --help"],
  };
};

export const scheduleRuns: Run = async (invocation) => {
  const { snapshot, source } = await openCopy(invocation);
  const runs = await scheduleHistory(snapshot, invocation.args[0] ?? "");
  const rows = runs.map(({ slot, status, run = "", missed, summary }) => [
    `${shortTime(slot)} UTC`,
    missed > 0 ? `${status}, ${missed} missed` : status,
    run,
    summary,
  ]);
  return { text: `${columns(rows) || "No run has ended yet."}\n\nRead from ${source}.`, data: { source, runs } };
};
