import type { Fact, JobRequested } from "../../core/facts.ts";
import { Failure } from "../../core/failure.ts";
import { idEnding, requestedId } from "../../core/jobs/request-job.ts";
import { PROJECT_RUNNER } from "../../core/projects/repair-project.ts";
import { TASK_RUNNER } from "../../core/todos/todo-graph.ts";
import { listArchive } from "../../store/find-archived.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";
import { tick } from "../tick.ts";
import { botNamed } from "./look-up.ts";

export const MOST_MESSAGE = 65_535;

export type SpawnRequest = Pick<JobRequested, "key" | "bot" | "message" | "by">;

/** A key that a user chose, kept apart from Forgeline's own. The command line and a dispatch share them. */
export function ownKey(key: unknown): string {
  if ((typeof key === "string" && key.trim()) || Number.isSafeInteger(key)) return `key ${key}`;
  throw new Failure("The key must be text or a whole number, and not empty. Leave it out to start a job each time.");
}

export function checkMessage(message: string): void {
  if (!message.trim()) throw new Failure("The message is empty. Say what the bot should do.");
  if (message.length > MOST_MESSAGE)
    throw new Failure(`The message has ${message.length} characters, and the limit is ${MOST_MESSAGE}.`);
}

/**
 * The facts for a spawn, and its job's id. A repeated key gives the same id and no facts. The two runners need no
 * message, since most of their work is the tick's own rules: then there is no job.
 */
export async function spawnRequest(
  { repository }: Pick<Runtime, "repository">,
  snapshot: Snapshot,
  request: SpawnRequest,
): Promise<{ facts: Fact[]; job?: string }> {
  const { bot, by, message } = request;
  const rules: Fact[] = bot === TASK_RUNNER ? [{ kind: "todos-retried", by }] : [];
  if ((bot === TASK_RUNNER || bot === PROJECT_RUNNER) && !message.trim()) return { facts: rules };
  botNamed(snapshot, bot);
  checkMessage(message);
  const finished = await listArchive(repository, snapshot, "jobs");
  const ids = [...snapshot.state.jobs.keys(), ...finished.map(({ name }) => name.slice(0, -".md".length))];
  const ending = idEnding(request.key);
  const earlier = ids.find((id) => id.endsWith(ending));
  if (earlier) return { job: earlier, facts: [] };
  return { job: requestedId(request), facts: [...rules, { kind: "job-requested", ...request }] };
}

export async function spawn(runtime: Runtime, request: SpawnRequest) {
  const snapshot = await runtime.read({ fetch: true });
  const { facts, job } = await spawnRequest(runtime, snapshot, request);
  return { job, outcome: await tick(runtime, { snapshot, facts, observe: job === undefined }) };
}
