import * as v from "valibot";
import { type AuditEvent, EVENT_TYPES } from "../../core/audit/event.ts";
import { later, readTime } from "../../core/deadlines.ts";
import { Failure } from "../../core/failure.ts";
import { suggest } from "../../core/suggest.ts";
import { duration } from "../../files/scalars.ts";
import { readEvents } from "../../store/event-log.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";

export const LOG_SUBJECTS = ["project", "job", "bot", "todo", "schedule"] as const;

export interface LogFilter extends Partial<Record<(typeof LOG_SUBJECTS)[number], string>> {
  /** Types, or their first words, such as `gate`. */
  types?: string[];
  /** A time, or how long ago. */
  since?: string;
  most: number;
}

const kindOf = (type: string) => type.split("_")[0] ?? "";

export function readLogs(
  { repository, now }: Pick<Runtime, "repository" | "now">,
  snapshot: Snapshot,
  filter: LogFilter,
) {
  const types = (filter.types ?? []).map(typeNamed);
  const subjects = LOG_SUBJECTS.filter((key) => filter[key] !== undefined);
  const wanted = (event: AuditEvent) =>
    subjects.every((key) => event[key] === filter[key]) &&
    (types.length === 0 || types.includes(event.type) || types.includes(kindOf(event.type)));
  const since = filter.since === undefined ? undefined : timeNamed(filter.since, now());
  return readEvents(repository, snapshot, { wanted, since, most: filter.most });
}

function typeNamed(typed: string): string {
  const type = typed.toLowerCase().replace(/[.-]/, "_");
  const known = [...new Set(EVENT_TYPES.map(kindOf)), ...EVENT_TYPES];
  if (known.includes(type)) return type;
  throw new Failure(`There is no event type "${typed}". ${suggest(type, known)}`);
}

function timeNamed(typed: string, now: string): string {
  const ago = v.safeParse(duration, typed);
  const time = ago.success ? later(now, -Math.min(ago.output, Date.parse(now))) : readTime(typed);
  if (time) return time;
  throw new Failure(
    `"${typed}" is not a time. Give one such as 2027-01-05 or 2027-01-05T09:00Z, or an age such as 2h.`,
  );
}
