import { DAY, later, REQUEST_WINDOW_MS } from "../core/deadlines.ts";
import type { Fact } from "../core/facts.ts";
import { messageOf } from "../core/failure.ts";
import { hasEnded, type Job } from "../core/records.ts";
import type { Comment } from "./forge.ts";
import { watchUnknownMerge } from "./gates/between-gates.ts";
import { quietGates } from "./gates/quiet-gates.ts";
import { watchGate, watchPull, watchStray } from "./gates/watch-threads.ts";
import { readSteering } from "./read-steering.ts";
import type { Stage } from "./stage.ts";
import { LABEL } from "./text/marker.ts";

/** How far back a sweep looks for a command whose event was lost. A gate's own thread is read whole. */
const COMMAND_WINDOW_MS = 2 * DAY;

export interface Observation {
  facts: Fact[];
  /** What could not be read. It is tried again on the next tick. */
  failures: string[];
  /** The recent comments of every thread, oldest first. */
  comments: Comment[];
}

/** Reads all that GitHub knows and the state does not. `thread` is one that an event named: lists may lag behind it. */
export async function observeGitHub(
  stage: Stage,
  { now, thread, isSweep }: { now: string; thread?: number; isSweep?: boolean },
): Promise<Observation> {
  const { forge, snapshot } = stage;
  const { gates, projects, jobs, broken, notices } = snapshot.state;
  const failures: string[] = [];
  const attempt = <T>(reading: Promise<T[]>) =>
    reading.catch((error): T[] => {
      failures.push(messageOf(error));
      return [];
    });

  const since = later(now, -COMMAND_WINDOW_MS);
  const [open, recent, named] = await Promise.all([
    attempt(forge.openThreads(LABEL)),
    attempt(forge.commentsSince(later(now, -REQUEST_WINDOW_MS))),
    thread ? attempt(forge.comments(thread)) : [],
  ]);
  const comments = [...new Map([...recent, ...named].map((comment) => [comment.id, comment])).values()];
  const byNumber = new Map(open.map((entry) => [entry.number, entry]));
  const listed = (number: number) => (number === thread ? undefined : byNumber.get(number));

  const quiet = await quietGates(stage, listed, isSweep);

  const watched = new Set<number | undefined>([...notices.values()].map((notice) => notice.state && notice.thread));
  const readings: (() => Promise<Fact[]>)[] = [];
  for (const gate of gates.values()) {
    watched.add(gate.issue).add(gate.pull);
    if (!quiet.has(gate) && !broken.has(gate.project ?? "")) readings.push(() => watchGate(stage, gate, listed));
  }
  for (const project of projects.values()) {
    const number = project.progress.pull?.number;
    if (!number && !hasEnded(project)) readings.push(() => watchUnknownMerge(stage, project));
    if (!number || gates.values().some((gate) => gate.pull === number)) continue;
    watched.add(number);
    readings.push(() => watchPull(stage, project, { number, listed: listed(number) }));
  }
  // A broken project may well have a pull request, which must not be taken for a stray.
  const strays = open.filter(({ number, kind }) => !watched.has(number) && (kind === "issue" || broken.size === 0));
  for (const stray of strays) readings.push(() => watchStray(stage, stray));
  for (const comment of comments.sort((a, b) => a.id - b.id)) {
    if (Date.parse(comment.createdAt) >= Date.parse(since)) readings.push(() => readSteering(stage, comment));
  }
  for (const job of jobs.values()) readings.push(() => watchHolder(stage, job));

  const facts: Fact[] = [];
  for (let start = 0; start < readings.length; start += 8) {
    facts.push(...(await Promise.all(readings.slice(start, start + 8).map((read) => attempt(read())))).flat());
  }
  return { facts, failures: [...new Set(failures)], comments };
}

async function watchHolder({ forge }: Stage, { id, claim }: Job): Promise<Fact[]> {
  if (claim?.holder.kind !== "run") return [];
  // Without `actions: read` there is no telling, and the claim expires in its own time.
  const how = await forge.run(claim.holder.id, claim.holder.attempt).catch(() => "alive" as const);
  return how === "alive" ? [] : [{ kind: "holder-gone", job: id, nonce: claim.nonce, how }];
}
