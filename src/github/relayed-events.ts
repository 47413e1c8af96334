/** A run that one of these GitHub events starts has no model key and takes no job. It only dispatches a sweep. */
export function isRelayed(event: string): boolean {
  return event.startsWith("pull_request") || ["workflow_run", "check_suite", "status"].includes(event);
}
