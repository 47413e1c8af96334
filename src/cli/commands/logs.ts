import type { AuditEvent } from "../../core/audit/event.ts";
import { dollars } from "../../core/spend.ts";
import { LOG_SUBJECTS, readLogs } from "../../engine/operations/read-logs.ts";
import { listOption, type Run, textOption } from "../command.ts";
import { countOption } from "../count-option.ts";
import { openCopy } from "../open/copy.ts";
import { columns } from "../print.ts";

export const logs: Run = async (invocation) => {
  const most = countOption(invocation, "limit") ?? 50;
  const { checkout, snapshot, source } = await openCopy(invocation);
  const reader = { repository: checkout, now: () => new Date().toISOString() };
  const { events, more, problems } = await readLogs(reader, snapshot, {
    ...Object.fromEntries(LOG_SUBJECTS.map((key) => [key, textOption(invocation, key)])),
    types: listOption(invocation, "type"),
    since: textOption(invocation, "since"),
    most,
  });
  const rest = more ? " There are earlier events: raise --limit to see them." : "";
  return {
    text: `${columns(events.map(rowOf)) || (more ? "None shown." : "No event matches.")}\n\nRead from ${source}.${rest}`,
    data: { source, events, more },
    findings: problems,
  };
};

function rowOf({
  at,
  type,
  project,
  node,
  job,
  bot,
  gate,
  todo,
  schedule,
  message,
  by,
  usd,
  detail,
}: AuditEvent): string[] {
  const isOf = (kind: string) => type.startsWith(kind);
  const subject = isOf("schedule") ? schedule : (message ?? gate ?? todo ?? job ?? project);
  const remarks = [
    isOf("project") ? node : isOf("schedule") ? (job ?? project) : bot,
    by && `by ${by}`,
    usd && dollars(usd),
    detail,
  ];
  const cells = [at.replace(/\.\d+Z$/, "Z"), type, subject ?? "", remarks.filter(Boolean).join(", ")];
  return cells.map((cell) => `${cell}`.replace(/\s+/g, " "));
}
