/** One line of a job's `steps`: a tool call, or a model call that was tried again. */
export type Step =
  { kind: "tool"; name: string; subject: string; error?: string } | { kind: "retry"; waitMs: number; error: string };

export function writeStep(step: Step): string {
  if (step.kind === "retry") return `retry in ${Math.round(step.waitMs / 1000)}s: ${step.error}`;
  // A command or a pattern that holds the word must not read as a failure.
  const subject = step.subject.replaceAll("failed:", "failed\\:");
  return `${step.name} ${subject}${step.error ? ` failed: ${step.error}` : ""}`;
}

export function readStep(line: string): Step {
  const [, seconds, reason = ""] = /^retry in (\d+)s: ?(.*)$/s.exec(line) ?? [];
  if (seconds) return { kind: "retry", waitMs: Number(seconds) * 1000, error: reason };
  const [, name = "", subject = "", error] = /^(\S*)(.*?)(?: failed: ?(.*))?$/s.exec(line) ?? [];
  return { kind: "tool", name, subject: subject.trim().replaceAll("failed\\:", "failed:"), error };
}
