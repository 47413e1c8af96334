import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { EXIT, Failure } from "../../core/failure.ts";
import { standingOfJob } from "../../core/jobs/standing.ts";
import { PROJECT_RUNNER } from "../../core/projects/repair-project.ts";
import type { Job } from "../../core/records.ts";
import { modelFor } from "../../engine/agents/model-for.ts";
import { botNamed } from "../../engine/operations/look-up.ts";
import { jobNamed } from "../../engine/operations/read-jobs.ts";
import { ownKey, spawn as spawnJob, spawnRequest } from "../../engine/operations/spawn.ts";
import { tick } from "../../engine/tick.ts";
import { jobView } from "../../engine/views.ts";
import { type Invocation, localFlag, type Reply, type Run, textOption } from "../command.ts";
import { nextCommands } from "../describe/next-commands.ts";
import { describeJobEnd } from "../describe/standing.ts";
import { openRuntime } from "../open/runtime.ts";
import { openWorker } from "../open/worker.ts";
import { note } from "../print.ts";

const LOOK_EVERY_MS = 3000;

export const spawn: Run = (invocation) => (invocation.options.sync ? runHere(invocation) : handOff(invocation));

function requestOf(invocation: Invocation, by: string) {
  const [bot = "", ...words] = invocation.args;
  const key = textOption(invocation, "key");
  return { bot, message: words.join(" "), by, key: key === undefined ? randomUUID() : ownKey(key) };
}

async function handOff(invocation: Invocation): Promise<Reply> {
  const { runtime, whoAmI, conclude } = await openRuntime(invocation);
  const { job: id, outcome } = await spawnJob(runtime, requestOf(invocation, await whoAmI()));
  const reply = await conclude(outcome);
  if (!id) return reply;
  const job = await jobNamed(runtime, outcome.snapshot, id);
  // Standard output is the id alone, for a script to hand to `wait`.
  note(reply.text);
  note(`Next: ${[...(reply.suggested ?? []), `forgeline wait ${id}${localFlag(invocation)}`].join("\n  or: ")}`);
  return { ...reply, text: id, data: { ...reply.data, job: jobView(job) }, suggested: [] };
}

async function runHere(invocation: Invocation): Promise<Reply> {
  let wants = (_job: Job) => false;
  const worker = await openWorker(invocation, { wants: (job) => wants(job), streams: true });
  const { checkout, runtime, snapshot, conclude, interruptibly } = worker;
  const flags = localFlag(invocation);
  const request = requestOf(invocation, await worker.whoAmI());
  const { facts, job: id } = await spawnRequest(runtime, snapshot, request);
  const shortfall = () => {
    const reasons = runtime.signal.aborted ? ["Interrupted."] : [...worker.passedOver, ...worker.leftToOrigin];
    return reasons.length > 0 && { exit: EXIT.failed, error: reasons.join("\n"), suggested: [`forgeline run${flags}`] };
  };

  if (!id) {
    const causes = request.bot === PROJECT_RUNNER ? ["phase", "step", "repair"] : ["todo", "route"];
    wants = ({ cause }) => causes.includes(cause);
    const outcome = await interruptibly(() => tick(runtime, { snapshot, facts, observe: true }));
    return { ...(await conclude(outcome)), suggested: nextCommands(outcome.snapshot.state, flags), ...shortfall() };
  }

  const choice = modelFor(botNamed(snapshot, request.bot), snapshot.definitions.settings, invocation.env);
  if (choice.kind === "unavailable" && facts.length > 0) throw new Failure(choice.reason);
  wants = (job) => job.id === id || job.ancestors?.includes(id) === true;
  const { outcome, job } = await interruptibly(async () => {
    let outcome = await tick(runtime, { snapshot, facts, observe: false });
    for (let looks = 0; ; looks++) {
      const job = await jobNamed(runtime, outcome.snapshot, id);
      if (shortfall() || standingOfJob(outcome.snapshot.state, job).kind !== "working") return { outcome, job };
      // The first look also frees the places of runners that have died.
      if (looks === 1) note(`${id} waits for a place, a retry or another runner. Ctrl-C leaves it to go on later.`);
      if (looks > 0) await sleep(LOOK_EVERY_MS);
      const next = await tick(runtime, { observe: looks === 0 });
      outcome = { ...next, commits: [...outcome.commits, ...next.commits] };
    }
  });

  const landed = await conclude(outcome);
  const reply = await describeJobEnd(job, { checkout, snapshot: outcome.snapshot, flags });
  if (landed.error) note(landed.error);
  if (job.delivery) note(`Its file changes are on ${job.work}. See: forgeline status ${job.delivery}${flags}`);
  return { ...reply, data: { ...landed.data, ...reply.data }, ...(reply.exit === EXIT.timedOut && shortfall()) };
}
