import type { AuditEvent } from "../core/audit/event.ts";
import { listEvents } from "../core/audit/list-events.ts";
import type { Transition } from "../core/audit/transition.ts";
import { digest } from "../core/digest.ts";
import type { FileChange } from "../core/git-terms.ts";
import { EVENTS_FOLDER } from "../core/layout.ts";
import type { Problem } from "../core/problem.ts";
import type { Repository } from "./repository.ts";
import type { Snapshot } from "./snapshot.ts";

// A commit adds a file of its own, `2027-01/05/0930/12.345-<digest>.md`, so that it need read nothing. The files of
// past days are joined into `2027-01/05-<digest>.md`, so that a clone gains one file a day.
const EVENT_FILE = /\/(\d{4}-\d\d)\/(\d\d)(\/\d{4}\/|-)[^/]+\.md$/;

const MOST_JOINED = 3000;
const FIRST_DAYS_READ = 2;

interface EventFile {
  path: string;
  blob: string;
  isLoose: boolean;
}

export interface EventQuery {
  wanted(event: AuditEvent): boolean;
  since?: string;
  most: number;
}

/** What a commit changes in the audit log, by path from the repository's root. */
export async function eventChanges(repository: Repository, snapshot: Snapshot, transition: Transition) {
  const { before, plan, now } = transition;
  const isNewDay = before.control.today && before.control.today.day !== plan.state.control.today?.day;
  const changes = isNewDay ? await joinPastDays(repository, snapshot, now) : new Map<string, FileChange>();
  const lines = listEvents(transition).map((event) => JSON.stringify(event));
  if (lines.length === 0) return changes;
  const time = `${now.slice(11, 13)}${now.slice(14, 16)}/${now.slice(17, 23)}`;
  const path = `${dayPath(snapshot, now)}/${time}-${digest(snapshot.commit, lines).slice(0, 8)}.md`;
  return changes.set(path, { text: `\`\`\`jsonl\n${lines.join("\n")}\n\`\`\`\n` });
}

/** The newest events that are wanted, oldest first. It stops reading at the day that fills the list. */
export async function readEvents(repository: Repository, snapshot: Snapshot, { wanted, since = "", most }: EventQuery) {
  const days = [...(await filesByDay(repository, snapshot))].filter(([day]) => day >= since.slice(0, 10));
  const problems: Problem[] = [];
  let events: AuditEvent[] = [];
  for (let count = FIRST_DAYS_READ; days.length > 0 && events.length <= most; count *= 4) {
    const files = days.splice(-count).flatMap(([, files]) => files);
    const contents = await repository.read(files.map(({ blob }) => blob));
    const found = files.flatMap(({ path, blob }) => parseEvents(path, `${contents.get(blob)}`, problems));
    events = found.filter((event) => event.at >= since && wanted(event)).concat(events);
  }
  events.sort((a, b) => (a.at < b.at ? -1 : +(a.at > b.at)));
  return { events: events.slice(Math.max(0, events.length - most)), more: events.length > most, problems };
}

function dayPath({ root }: Snapshot, time: string): string {
  return `${root}/${EVENTS_FOLDER}/${time.slice(0, 7)}/${time.slice(8, 10)}`;
}

/** Oldest first. */
async function filesByDay(repository: Repository, { commit, root }: Snapshot): Promise<Map<string, EventFile[]>> {
  const listing = commit ? await repository.list(commit, [`${root}/${EVENTS_FOLDER}`]) : [];
  const days = new Map<string, EventFile[]>();
  for (const [path, blob] of [...listing].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const [, month, date, rest] = EVENT_FILE.exec(path) ?? [];
    if (!month) continue;
    const files = days.get(`${month}-${date}`) ?? [];
    files.push({ path, blob, isLoose: rest !== "-" });
    days.set(`${month}-${date}`, files);
  }
  return days;
}

async function joinPastDays(repository: Repository, snapshot: Snapshot, now: string) {
  const changes = new Map<string, FileChange>();
  for (const [day, files] of await filesByDay(repository, snapshot)) {
    const loose = files.filter(({ isLoose }) => isLoose);
    if (day >= now.slice(0, 10) || changes.size > MOST_JOINED) break;
    if (loose.length === 0) continue;
    const contents = await repository.read(loose.map(({ blob }) => blob));
    const text = loose.map(({ blob }) => contents.get(blob)).join("\n");
    changes.set(`${dayPath(snapshot, day)}-${digest(text).slice(0, 8)}.md`, { text });
    for (const { path } of loose) changes.set(path, null);
  }
  return changes;
}

/** A line that opens with a brace is an event, and any other is a fence or a person's note. */
function parseEvents(file: string, text: string, problems: Problem[]): AuditEvent[] {
  const events: AuditEvent[] = [];
  for (const [index, raw] of text.split("\n").entries()) {
    const line = raw.trim();
    if (!line.startsWith("{")) continue;
    const event = parseEvent(line);
    const message =
      'This event is left out, as it is not one line of JSON with an "at" and a "type". Mend or delete it.';
    if (event) events.push(event);
    else problems.push({ file, line: index + 1, severity: "warning", message });
  }
  return events;
}

function parseEvent(line: string): AuditEvent | undefined {
  try {
    const event = JSON.parse(line);
    return typeof event.at === "string" && typeof event.type === "string" ? event : undefined;
  } catch {
    return undefined;
  }
}
