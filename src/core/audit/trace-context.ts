import { digest } from "../digest.ts";
import type { Job, Project, State } from "../records.ts";

// Ids are digests of what the files hold, so runners that never meet agree on them, and a runner with no collector
// still passes the trace on.

/** Where a span is: its trace, its own id, and that of the span above it. */
export interface SpanPlace {
  trace: string;
  id: string;
  parent?: string;
}

const TRACEPARENT = /^00-([\da-f]{32})-([\da-f]{16})-[\da-f]{2}$/;

/** A span that `name` tells from all others. With nothing above it, it starts a trace. */
export function spanBelow(above: SpanPlace | undefined, ...name: unknown[]): SpanPlace {
  const id = digest(...name).slice(0, 16);
  return { trace: above?.trace ?? id + digest(id).slice(0, 16), id, parent: above?.id };
}

export function fireSpan(schedule: string, fired: string): SpanPlace {
  return spanBelow(undefined, "schedule", schedule, fired);
}

export function projectSpan({ id, progress }: Project): SpanPlace | undefined {
  const began = progress.trail[0]?.at;
  if (!began) return undefined;
  return spanBelow(progress.schedule ? fireSpan(progress.schedule, began) : undefined, "project", id, began);
}

/** The latest run of a job. */
export function runSpan({ id, started, traceparent = "" }: Job): SpanPlace {
  const [, trace, above] = TRACEPARENT.exec(traceparent) ?? [];
  const span = spanBelow(trace && above ? { trace, id: above } : undefined, "job", id, started);
  return span.parent === span.id ? { ...span, parent: undefined } : span;
}

/** What a job that starts hangs below. One that belongs to nothing names its own first run, which later runs follow. */
export function spanAbove(job: Job, { projects, schedules }: Pick<State, "projects" | "schedules">): SpanPlace {
  const project = projects.get(job.project ?? "");
  const record = schedules.get(job.schedule ?? "");
  if (record?.job === job.id && record.running_since) return fireSpan(record.id, record.running_since);
  return (project && projectSpan(project)) ?? runSpan(job);
}

/** As W3C Trace Context spells it. */
export function traceparentOf({ trace, id }: SpanPlace): string {
  return `00-${trace}-${id}-01`;
}
