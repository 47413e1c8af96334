import { type Draft, textAt } from "../draft.ts";
import { historyFile } from "../layout.ts";
import { RUN_STATUSES, type ScheduleRun } from "../records.ts";

// A schedule's runs are a table in a file of their own, which a tick reads only to add a row.

const RUNS_KEPT = 50;
const HEAD = "| Slot | Result | Run | Ended | Missed | USD | Summary |\n|---|---|---|---|---|---|---|";

/** Oldest first. */
export function readRuns(text: string): ScheduleRun[] {
  return text.split("\n").flatMap((line) => runIn(line) ?? []);
}

export function addRun(draft: Draft, schedule: string, run: ScheduleRun): void {
  const path = historyFile(schedule);
  const lines = (textAt(draft, path)?.trimEnd() || HEAD).split("\n");
  const last = runIn(lines.at(-1) ?? "");
  // A long wait at a gate must not push every real run out of the table.
  const repeats = run.status === "skipped" && last?.status === "skipped" && last.summary === run.summary;
  if (repeats) lines.pop();
  lines.push(rowOf(repeats ? { ...run, missed: run.missed + last.missed + 1 } : run));
  let extra = lines.filter(runIn).length - RUNS_KEPT;
  draft.files.set(path, { text: `${lines.filter((line) => !(runIn(line) && extra-- > 0)).join("\n")}\n` });
}

function rowOf({ slot, status, run = "", ended, missed, usd, summary }: ScheduleRun): string {
  const text = summary.replace(/[\\|<[]/g, "\\$&");
  return `| ${[slot, status, run, ended, missed, +usd.toFixed(4), text].join(" | ")} |`;
}

function runIn(line: string): ScheduleRun | undefined {
  const cells = line.match(/(?<=\|)(\\.|[^\\|])*(?=\|)/g)?.map((cell) => cell.trim().replace(/\\(.)/g, "$1")) ?? [];
  const [slot = "", typed, run, ended = "", missed, usd, summary = ""] = cells;
  const status = RUN_STATUSES.find((known) => known === typed);
  return (
    status && {
      slot,
      status,
      run: run || undefined,
      ended,
      missed: Number(missed) || 0,
      usd: Number(usd) || 0,
      summary,
    }
  );
}
