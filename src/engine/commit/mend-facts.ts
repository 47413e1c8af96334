import type { Fact, JobEnded } from "../../core/facts.ts";
import type { Plan } from "../../core/plan.ts";
import type { Publication } from "../../store/repository.ts";
import type { Runtime } from "../runtime.ts";

export type Refusal = Extract<Publication, { kind: "refused" }>;

/** A result whose branch has moved is merged with it. An offer is dropped, and the next plan asks for a new one. */
export async function afterRace({ repository, world }: Runtime, facts: Fact[], { updates }: Plan): Promise<Fact[]> {
  if (updates.length === 0) return facts;
  await repository.fetch(updates.map(({ branch }) => branch));
  const mended: Fact[] = [];
  for (const fact of facts) {
    const update = updateOf(fact);
    if (!update || (await repository.tip(update.branch)) === update.from) mended.push(fact);
    else if (fact.kind === "job-ended") mended.push(await world.rescue({ ...fact, update }, { kind: "raced" }));
  }
  return mended;
}

/** The same facts, with another way to keep each piece of work whose branch the remote would not take. */
export function afterRefusal({ world }: Runtime, facts: Fact[], { branches, reason }: Refusal, again: boolean) {
  return Promise.all(
    facts.map((fact): Fact | Promise<Fact> => {
      const update = updateOf(fact);
      if (!update || !branches.includes(update.branch)) return fact;
      if (fact.kind === "offered") {
        const other = fact.result.kind === "ready" && fact.result.ifRefused;
        return { ...fact, result: other ? { kind: "ready", ...other } : { kind: "refused", reason } };
      }
      if (fact.kind !== "job-ended") return fact;
      return world.rescue({ ...fact, update }, again ? { kind: "give-up", reason } : { kind: "refused" });
    }),
  );
}

/** One result that the remote will never take must not hold up all other work. */
export function withoutTexts({ kind, job, nonce, model, cost, turns, update }: JobEnded): JobEnded {
  const error =
    "The remote refused the job's result for what it holds: a secret, or something shaped like one. Outside Actions, a copy is kept in .git/forgeline/results.";
  return { kind, job, nonce, model, cost, turns, update, steps: [], ending: { kind: "failed", fault: "stuck", error } };
}

function updateOf(fact: Fact) {
  if (fact.kind === "job-ended") return fact.update;
  return fact.kind === "offered" && fact.result.kind === "ready" ? fact.result.update : undefined;
}
