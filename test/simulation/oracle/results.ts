import type { Run } from "../world/sim.ts";
import type { Case, Push } from "./case.ts";
import { claimOf, jobPath, keyOf, recordsIn, trailOf } from "./read-files.ts";

const CLAIMED = "a result lands once, and only under its own claim";

interface Work {
  run: Run;
  job: string;
  word: string;
  claim?: string;
  fate: "pending" | "landed" | "forfeited";
}

/** Follows each piece of paid work from its claim to the commit that takes it in. */
export function checkResults({ remote, clock, scenario, count, violate }: Case) {
  const works: Work[] = [];
  const claims = new Map<string, string>();
  const settledVisits = new Set<string>();

  function land(work: Work, { before, after, updates }: Push, text: string): void {
    const old = before.get(jobPath(work.job));
    if (work.fate !== "pending" || claimOf(old) !== work.claim)
      violate(CLAIMED, `${work.word} of ${work.run.name} landed on ${work.job} after its claim was gone`);
    work.fate = "landed";
    const [project = "", visit, status] = ["project", "visit", "status"].map((key) => keyOf(text, key));
    const isWanted = keyOf(old, "status") === "running";
    count(isWanted ? "results landed" : "results of aborted jobs left out");
    const hasFiles = updates.some(({ to }) => remote.treeAt(to).has(`src/${work.word}`));
    const hasReport = after.get(`projects/${project}/plan.md`)?.includes(work.word);
    const isCurrent = !visit || Number(visit) === trailOf(before, project).length;
    if ((hasFiles || hasReport) && !(isWanted && isCurrent))
      violate(CLAIMED, `${work.job} was over, and changed files`);

    const madeFiles = [...remote.commits.values()].some(({ message }) => message === work.word);
    if (status === "completed" && madeFiles && !hasFiles)
      violate("no accepted write is lost", `${work.job} completed without its files`);
    if (status !== "completed" || keyOf(text, "cause") !== "phase" || keyOf(text, "outcome") !== "done") return;
    if (settledVisits.has(`${project} ${visit}`))
      violate("finished work is not done again", `visit ${visit} of ${project} has two results`);
    settledVisits.add(`${project} ${visit}`);
  }

  function checkTaking(work: Work, { run, before }: Push): void {
    const expires = keyOf(before.get(jobPath(work.job)), "  expires") ?? "";
    const isAlive = work.run.status === "alive";
    if (isAlive && clock.iso(run.skew) < expires)
      violate(CLAIMED, `${work.job} was taken from ${work.run.name} before its time`);
    count(isAlive ? "claims expired under a live runner" : "claims taken from a dead runner");
    work.fate = "forfeited";
  }

  return {
    works(run: Run, job: string, word: string): void {
      const claim = claims.get(job + run.name);
      if (!claim) violate("nothing is spent without a claim", `${run.name} ran ${job}`);
      claims.delete(job + run.name);
      works.push({ run, job, word, claim, fate: "pending" });
    },

    pushed(push: Push): void {
      const { run, before, after, paths } = push;
      for (const path of paths) {
        // Blocking a project by hand gives up its visit's job, even one that has just finished.
        const project = /([^/]+)\/_progress\.md$/.exec(path)?.[1];
        // A later project may take an archived one's id.
        if (project && !after.has(path))
          for (const key of settledVisits) if (key.startsWith(`${project} `)) settledVisits.delete(key);
        if (
          project &&
          keyOf(before.get(`projects/${project}/project.md`), "status") === "blocked" &&
          keyOf(before.get(path), "status") !== "blocked"
        )
          settledVisits.delete(`${project} ${trailOf(before, project).length}`);
        const id = /\/jobs\/(.+)\.md$/.exec(path)?.[1];
        if (!id) continue;
        const [old, text] = [before.get(jobPath(id)), after.get(path)];
        const times = (text: string | undefined, { word }: Work) => (text ?? "").split(`\n  - ${word}\n`).length - 1;
        for (const work of works)
          if (work.job === id && times(text, work) > times(old, work)) land(work, push, text ?? "");
        const claim = claimOf(text);
        if (claim && claim !== claimOf(old)) claims.set(id + run.name, claim);
      }
      for (const work of works)
        if (
          work.fate === "pending" &&
          claimOf(before.get(jobPath(work.job))) === work.claim &&
          claimOf(after.get(jobPath(work.job))) !== work.claim
        )
          checkTaking(work, push);
      const running = recordsIn(after, "jobs").filter(({ text }) => keyOf(text, "status") === "running");
      if (running.length > scenario.limits.parallel_jobs)
        violate("jobs keep to their places", `${running.length} run at once`);
    },

    ended(run: Run): void {
      const dropped = works.find((work) => work.run === run && work.fate === "pending");
      const claim = claimOf(remote.tree(scenario.stateBranch).get(jobPath(dropped?.job ?? "")));
      if (dropped && !run.wasHurt && claim === dropped.claim)
        violate("no accepted write is lost", `${run.name} ended without landing ${dropped.job}`);
    },
  };
}
