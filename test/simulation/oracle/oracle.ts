import type { RefUpdate } from "../../../src/core/git-terms.ts";
import type { Forge } from "../../../src/github/forge.ts";
import type { Run } from "../world/sim.ts";
import { checkArchive } from "./archive.ts";
import type { Case } from "./case.ts";
import { checkEvents } from "./events.ts";
import { checkGates } from "./gates.ts";
import { AT_REST, checkRest } from "./rest.ts";
import { checkResults } from "./results.ts";
import { checkSchedules } from "./schedules.ts";
import { checkSpending } from "./spending.ts";
import { checkSteps } from "./steps.ts";
import { checkThreads } from "./threads.ts";
import { checkWrites } from "./writes.ts";

export type Oracle = ReturnType<typeof createOracle>;

/** What a tick may report besides the faults that were dealt to it: a thread or a branch that went away under it. */
const EXPECTED_FAILURE = /^There was no answer to|^GitHub refused|does not list it yet/;

/** Watches a simulation from outside, and says which guarantee it breaks. */
export function createOracle(given: Case) {
  const { remote, scenario, violate, count, tell } = given;
  const writes = checkWrites(given);
  const results = checkResults(given);
  const gates = checkGates(given);
  const threads = checkThreads(given);
  const spending = checkSpending(given, gates);
  const schedules = checkSchedules(given);
  const steps = checkSteps(given);
  const events = checkEvents(given);
  const archive = checkArchive(given);
  const runs: Run[] = [];

  return {
    violate,
    accepted: writes.accepted,
    wrote: writes.wrote,
    cancelled: gates.cancelled,
    approvedInTerminal: gates.approvedInTerminal,
    started: (run: Run) => void runs.push(run),
    posted: schedules.posted,
    ended: results.ended,
    race: steps.race,
    archived: archive.archived,

    failed(failure: string): void {
      if (!EXPECTED_FAILURE.test(failure)) violate("the product throws only its own failures", failure);
    },

    works(run: Run, job: { id: string }, { word, usd }: { word: string; usd: number }): void {
      tell(`${run.name} works on ${job.id}: ${word}, $${usd}`);
      results.works(run, job.id, word);
      spending.works(run.name, job.id, usd);
    },

    pushed(run: Run, updates: RefUpdate[]): void {
      for (const update of updates) writes.moved(update);
      const state = updates.find(({ branch }) => branch === scenario.stateBranch);
      const commit = remote.commits.get(state?.to ?? "");
      if (!state || !commit) return;
      count("commits");
      tell(
        `${run.name} commits: ${commit.message.split("\n\n[skip")[0]?.split("\n\nDecided")[0]?.replace(/\n+/g, "; ")}`,
      );
      const push = { run, before: remote.treeAt(state.from), after: commit.tree, paths: commit.paths, updates };
      for (const checks of [results, gates, spending, schedules, steps, events, archive]) checks.pushed(push);
    },

    /** The same forge, with its writes overheard. */
    watch: (run: Run, forge: Forge): Forge => ({
      ...forge,
      async createIssue(issue) {
        threads.opens(run, issue);
        gates.shows(issue.body);
        const created = await forge.createIssue(issue);
        tell(`${run.name} opens #${created.number}`);
        return created;
      },
      comment(number, body) {
        threads.comments(run, number, body);
        return forge.comment(number, body);
      },
      dispatch(payload) {
        count("wake-ups");
        spending.dispatches();
        return forge.dispatch(payload);
      },
    }),

    atRest(): void {
      const tree = remote.tree(scenario.stateBranch);
      for (const run of runs) if (run.status === "alive") violate(AT_REST, `${run.name} hangs`);
      for (const checks of [writes, gates, threads, schedules, archive]) checks.atRest(tree);
      checkRest(given, tree);
    },
  };
}
