export const EVENT_TYPES = [
  "project_start",
  "project_phase",
  "project_wait",
  "project_block",
  "project_pause",
  "project_resume",
  "project_done",
  "project_cancel",
  "project_archive",
  "job_queue",
  "job_dispatch",
  "job_start",
  "job_wait",
  "job_complete",
  "job_fail",
  "job_abort",
  "gate_open",
  "gate_vote",
  "gate_approve",
  "gate_changes",
  "gate_reject",
  "gate_withdraw",
  "todo_add",
  "todo_modify",
  "todo_start",
  "todo_done",
  "todo_block",
  "todo_reopen",
  "schedule_fire",
  "schedule_skip",
  "schedule_complete",
  "schedule_modify",
  "message_queue",
  "message_send",
  "message_fail",
  "message_drop",
  "squad_pause",
  "squad_resume",
] as const;

type EventType = (typeof EVENT_TYPES)[number];

/** One transition, as the audit log keeps it. */
export interface AuditEvent {
  at: string;
  type: EventType;
  project?: string;
  node?: string;
  job?: string;
  bot?: string;
  gate?: string;
  todo?: string;
  schedule?: string;
  message?: string;
  cron?: string;
  source?: string;
  by?: string;
  /** What the run of a job cost. */
  usd?: number;
  tokens?: number;
  detail?: string;
}
