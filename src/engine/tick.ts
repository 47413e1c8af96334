import type { Fact, JobEnded } from "../core/facts.ts";
import { messageOf } from "../core/failure.ts";
import type { Plan } from "../core/plan.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { type Landed, transact } from "./commit/transact.ts";
import { jobRequests } from "./jobs/job-requests.ts";
import { keptResults } from "./kept-results.ts";
import { redactAll } from "./redact-all.ts";
import type { Runtime } from "./runtime.ts";

/** An offer is made again when the branch moved under it. Every other effect gets one try a tick. */
const OFFER_TRIES = 3;

export interface TickRequest {
  facts?: Fact[];
  /** Whether to look for answers and dead runs too, or only to carry out `facts`. */
  observe: boolean;
  /** Lands the results that are kept on this machine, as `observe` does too. */
  lands?: boolean;
  /** One that was read just now. */
  snapshot?: Snapshot;
}

export interface TickOutcome {
  snapshot: Snapshot;
  commits: Landed[];
  results: JobEnded[];
  /** What could not be read or done, each cause once. The next tick tries again. */
  failures: string[];
}

/** Reads, observes, decides, commits, acts and works, until nothing is left that this runner can do. */
export async function tick(runtime: Runtime, request: TickRequest): Promise<TickOutcome> {
  const { world, filter } = runtime;
  const kept = keptResults(runtime.resultsFolder);
  const outcome: TickOutcome = {
    snapshot: request.snapshot ?? (await runtime.read({ fetch: true })),
    commits: [],
    results: [],
    failures: [],
  };
  const act = actor(runtime, outcome);
  const running = new Set<Promise<void>>();
  const waiting = kept.all();
  const ended = request.observe || request.lands ? waiting : [];
  let facts = [...(request.facts ?? [])];
  let claims = 0;
  const requests = jobRequests();

  if (request.observe) {
    const seen = await world.observe(outcome.snapshot);
    // A runner that died between finishing and pushing has left its result here, which is worth more than its death.
    const isMoot = (fact: Fact) => fact.kind === "holder-gone" && ended.some(({ job }) => job === fact.job);
    facts = [...facts, ...seen.facts].filter((fact) => !isMoot(fact));
    outcome.failures.push(...new Set(seen.failures));
  }

  try {
    for (;;) {
      // One result a commit, as two may be for the same work branch.
      const result = ended.shift();
      const asked = requests.take();
      facts.push(...asked.facts);
      const all = [...(result ? [result] : []), ...(await redactAll(filter, facts))];
      const { plan, snapshot, landed, wasRefused } = await transact(runtime, outcome.snapshot, all, {
        claims,
        results: () => (ended === waiting ? ended : [...ended, ...waiting]).map(({ job }) => job),
      });
      const adopted = snapshot.state.control.adopted.length > outcome.snapshot.state.control.adopted.length;
      outcome.snapshot = snapshot;
      if (landed) outcome.commits.push(landed);
      if (result) kept.drop(result, { keepCopy: wasRefused });

      facts = await act(plan);
      asked.answer(snapshot);
      // An adopted project starts on the next turn, and whoever pushed it is its starter.
      if (adopted) facts.push(...(request.facts ?? []).filter(({ kind }) => kind === "pushed"));
      claims += plan.claimed.length;
      for (const job of plan.claimed.flatMap((id) => plan.state.jobs.get(id) ?? [])) {
        const work = world.work(job, snapshot, requests.submit).then(async (raw) => {
          const result = await redactAll(filter, raw);
          running.delete(work);
          if (!result) return;
          ended.push(result);
          outcome.results.push(result);
          kept.keep(result);
        });
        running.add(work);
      }

      // That a notice was sent is not worth a push of its own while a result is coming.
      const canWait = running.size > 0 && facts.every((fact) => fact.kind === "notice-sent");
      if (adopted || ended.length > 0 || (facts.length > 0 && !canWait)) continue;
      if (running.size === 0) return outcome;
      await Promise.race([...running, requests.arrival()]);
      // A result makes a commit, and its compare-and-swap then shows whether anything is new, with no trip to ask.
      const { commit, definitionsCommit } = snapshot;
      if (ended.length === 0 || commit !== definitionsCommit) outcome.snapshot = await runtime.read({ fetch: true });
    }
  } catch (error) {
    requests.refuse(error);
    throw error;
  } finally {
    // Jobs that are paid for finish even when the state cannot be written, and their results are kept.
    await Promise.allSettled(running);
    await world.tracer?.flush();
  }
}

/** Takes in what GitHub already holds, so that an order from a terminal overrules no merge or answer that came first. */
export async function caughtUp(runtime: Runtime, snapshot: Snapshot): Promise<Snapshot> {
  return runtime.runner.shows ? (await tick(runtime, { snapshot, observe: true })).snapshot : snapshot;
}

function actor(runtime: Runtime, outcome: TickOutcome): (plan: Plan) => Promise<Fact[]> {
  const tries = new Map<string, number>();
  return async ({ effects }) => {
    const facts: Fact[] = [];
    for (const effect of effects) {
      const key = JSON.stringify({ ...effect, retry: undefined });
      const tried = tries.get(key) ?? 0;
      if (tried >= (effect.kind === "offer" ? OFFER_TRIES : 1)) continue;
      // A job that is queued again needs another wake, and its stamp already keeps one from repeating.
      if (effect.kind !== "wake") tries.set(key, tried + 1);
      try {
        facts.push(...(await runtime.world.act(effect, outcome.snapshot)));
      } catch (error) {
        tries.set(key, Infinity);
        const failure = messageOf(error);
        if (!outcome.failures.includes(failure)) outcome.failures.push(failure);
      }
    }
    return facts;
  };
}
