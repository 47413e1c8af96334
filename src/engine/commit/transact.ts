import { setTimeout as sleep } from "node:timers/promises";
import type { Transition } from "../../core/audit/transition.ts";
import { decide } from "../../core/decide.ts";
import type { Fact } from "../../core/facts.ts";
import { EXIT, Failure } from "../../core/failure.ts";
import type { FileChange, RefUpdate } from "../../core/git-terms.ts";
import type { Plan, Runner } from "../../core/plan.ts";
import { commitMessage, tellStory } from "../../core/tell-story.ts";
import { eventChanges } from "../../store/event-log.ts";
import { planFiles } from "../../store/plan-files.ts";
import type { ReadSnapshot, Snapshot } from "../../store/snapshot.ts";
import { setAside, Unwritable } from "../../store/unwritable.ts";
import type { Runtime } from "../runtime.ts";
import { maySkipCi } from "./may-skip-ci.ts";
import { afterRace, afterRefusal, type Refusal, withoutTexts } from "./mend-facts.ts";
import { spentBranches } from "./spent-branches.ts";

const MOST_RACES = 100;
const LONGEST_PAUSE_MS = 60_000;

export interface Landed {
  commit: string;
  lines: string[];
  plan: Plan;
}

interface Load {
  /** How many jobs this runner has claimed so far. */
  claims: number;
  /** The jobs whose results wait their turn. More may come in while a push is under way. */
  results(): string[];
}

interface Outcome {
  plan: Plan;
  snapshot: Snapshot;
  landed?: Landed;
  /** A result's texts were left out, as the remote would not take them. */
  wasRefused?: boolean;
}

interface Changes {
  files: Map<string, FileChange>;
  deletions: RefUpdate[];
}

/** Decides and commits. A lost race costs a re-read and a new decision on the same facts. */
export async function transact(runtime: Runtime, first: Snapshot, given: Fact[], load: Load): Promise<Outcome> {
  const { repository } = runtime;
  let [snapshot, facts] = [first, given];
  const unwritable: Unwritable[] = [];
  const read: ReadSnapshot = async (how) => setAside(await runtime.read(how), unwritable);
  const texts = new Map<string, string>();
  let now = "";
  const prepare = async (): Promise<{ plan: Plan; files: Map<string, FileChange> }> => {
    now = runtime.now();
    const plan = decide({
      ...snapshot,
      facts,
      texts,
      runner: runnerFor(runtime, snapshot, load),
      now,
    });
    if (plan.unread.length === 0) {
      try {
        return { plan, files: await planFiles(snapshot, plan) };
      } catch (error) {
        if (!(error instanceof Unwritable) || unwritable.some(({ path }) => path === error.path)) throw error;
        unwritable.push(error);
        snapshot = setAside(snapshot, unwritable);
        return prepare();
      }
    }
    const contents = await repository.read(plan.unread);
    for (const blob of plan.unread) texts.set(blob, contents.get(blob)?.toString() ?? "");
    return prepare();
  };

  let { plan, files } = await prepare();
  if (files.size === 0) return { plan, snapshot };

  return repository.exclusively(async (waited): Promise<Outcome> => {
    let refusals = 0;
    let wasRefused = false;
    let mayDelete = true;
    for (let races = 0; races < MOST_RACES; races++) {
      const started = performance.now();
      // The process that had the turn has most likely moved the branch.
      if (races > 0 || waited) {
        snapshot = await read({ fetch: true });
        ({ plan, files } = await prepare());
        if (files.size === 0) return { plan, snapshot };
      }
      const transition = { before: snapshot.state, plan, facts, now };
      const deletions: RefUpdate[] = mayDelete ? await spentBranches(repository, plan) : [];
      const { commit, publication } = await publish(runtime, snapshot, transition, { files, deletions });
      if (publication.kind === "landed") {
        runtime.world.tracer?.landed(transition);
        const lines = tellStory(plan.story);
        runtime.onProgress({ kind: "commit", lines });
        const after = await read({ fetch: false, stateOnly: plan.updates.length === 0 });
        return { plan, snapshot: after, landed: { commit, lines, plan }, wasRefused };
      }
      // A branch that may not be deleted stays, and holds nothing up.
      if (publication.kind === "refused" && deletions.length > 0) mayDelete = false;
      else if (publication.kind === "refused" && publication.cause === "content" && !isAboutWork(publication, plan)) {
        const bare = facts.map((fact) => (fact.kind === "job-ended" ? withoutTexts(fact) : fact));
        if (JSON.stringify(bare) === JSON.stringify(facts)) throw refused(publication, snapshot);
        [facts, wasRefused] = [bare, true];
      } else if (publication.kind === "refused") {
        if (!isAboutWork(publication, plan)) throw refused(publication, snapshot);
        facts = await afterRefusal(runtime, facts, publication, refusals++ > 0);
      } else {
        // A try is open to rivals from its read to its push, so that is the measure of how far a crowd must spread.
        const spread = (performance.now() - started) * Math.min(32, 2 ** races);
        if (races > 0) await sleep(Math.random() * Math.min(spread, LONGEST_PAUSE_MS));
        facts = await afterRace(runtime, facts, plan);
      }
    }
    throw new Failure(`Others moved ${snapshot.branch} first, ${MOST_RACES} times running. Try again.`, {
      exit: EXIT.conflict,
    });
  });
}

function runnerFor({ runner, signal }: Runtime, snapshot: Snapshot, { claims, results }: Load): Runner {
  const isInline = runner.takes === "all" || snapshot.definitions.settings.handoff === "inline";
  const takes = runner.takes === "none" || signal.aborted ? 0 : isInline ? Infinity : 1 - claims;
  return { ...runner, takes, results: results(), accepts: (job) => runner.accepts?.(job, snapshot) ?? true };
}

async function publish(
  runtime: Runtime,
  snapshot: Snapshot,
  transition: Transition,
  { files: changes, deletions }: Changes,
) {
  const { plan } = transition;
  const { repository } = runtime;
  const files = new Map([...changes].map(([path, change]) => [`${snapshot.root}/${path}`, change]));
  for (const [path, change] of await eventChanges(repository, snapshot, transition)) files.set(path, change);

  const commit = await repository.commit({
    parent: snapshot.commit,
    message: commitMessage(plan.story, maySkipCi(runtime, snapshot, plan)),
    files,
  });
  const state = { branch: snapshot.branch, from: snapshot.commit, to: commit };
  return { commit, publication: await repository.publish([state, ...plan.updates, ...deletions]) };
}

function isAboutWork({ branches, cause }: Refusal, { updates }: Plan): boolean {
  const isWork = (name: string) => updates.some(({ branch }) => branch === name);
  return cause !== "checkout" && branches.length > 0 && branches.every(isWork);
}

function refused({ cause, reason }: Refusal, { branch }: Snapshot): Failure {
  if (cause === "checkout") return new Failure(reason, { exit: EXIT.refused });
  if (cause !== "protected") return new Failure(`The push to ${branch} was refused:\n${reason}`);
  return new Failure(
    `${branch} is protected, so Forgeline cannot keep its state there. Set state.branch in forgeline.yml to a branch that is not, such as forgeline-state; \`forgeline init --protected\` prepares one.\n${reason}`,
    { suggested: ["forgeline init --protected"] },
  );
}
