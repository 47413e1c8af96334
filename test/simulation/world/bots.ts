import type { JobEnded, JobEnding } from "../../../src/core/facts.ts";
import type { Job } from "../../../src/core/records.ts";
import type { World } from "../../../src/engine/runtime.ts";
import type { Repository } from "../../../src/store/repository.ts";
import type { Snapshot } from "../../../src/store/snapshot.ts";
import { MINUTE } from "./clock.ts";
import type { Run, Sim } from "./sim.ts";

const SETBACKS: JobEnding[] = [
  { kind: "failed", fault: "error", error: "It broke." },
  { kind: "failed", fault: "capped", error: "It ran out of turns." },
  { kind: "failed", fault: "deferred", error: "It was rate limited.", waitMs: 5 * MINUTE },
  { kind: "failed", fault: "halted", error: "The key is wrong." },
  { kind: "finished", outcome: "blocked", summary: "It needs help." },
  { kind: "suspended", on: "person", question: "Which one?" },
];

/** Stands in for models and commands. Each result has a word of its own, and never costs more than its claim holds. */
export function scriptedWork(sim: Sim, run: Run, repository: Repository): World["work"] {
  const { dice, clock, oracle } = sim;
  return async (job, snapshot, submit) => {
    const word = sim.unique("result");
    const { nonce = "", usd: cap = 0 } = job.claim ?? {};
    const project = snapshot.state.projects.get(job.project ?? "");
    const node = sim.scenario.workflows[project?.workflow ?? ""]?.find(({ id }) => id === job.node);
    const isFree = job.bot !== undefined && job.cause !== "route" && job.depth === 0;
    const gift = isFree && cap >= 1 && sim.strikes("bot spawns a child", 6) ? cap / 2 : 0;
    const usd = (cap - gift) * dice.pick("cost", [0.25, 0.5, 1]);
    oracle.works(run, job, { word, usd });
    sim.count(`jobs: ${job.bot ? job.cause : "command"}`);

    const result: JobEnded = {
      kind: "job-ended",
      job: job.id,
      nonce,
      ending: success(sim, job, node?.kind, word),
      cost: { usd, tokens: 0, unpriced: 0 },
      turns: 1,
      steps: [word],
      heard: job.inbox.length,
    };
    try {
      const writes = node ? node.kind === "build" || node.kind === "steps" : isFree && dice.chance("writes", 25);
      if (writes && job.cause !== "chat") result.update = await changeFiles(job, snapshot, word);
      if (gift) {
        const parent = { job: job.id, nonce, depth: 1, usd: gift, spawns: 0 };
        await submit([
          { kind: "job-requested", key: word, bot: "project-worker", message: "Help", by: job.id, parent },
        ]);
        if (dice.chance("waits for its child", 50)) result.ending = { kind: "suspended", on: "child" };
      }
    } catch {
      result.ending = { kind: "failed", fault: "error", error: "The remote could not be reached." };
    }
    if (job.cause === "route")
      result.todos = job.todos.map((key) => ({ kind: "update", key, fields: { bot: "project-worker" } }));
    if (isFree && sim.strikes("bot adds a todo", 4)) {
      const id = sim.unique("chore");
      result.todos = [{ kind: "create", todo: { id, project: "inbox", title: id, body: "", bot: "project-worker" } }];
    }
    if (job.bot && sim.strikes("job has a setback", 12)) result.ending = dice.pick("setback", SETBACKS);
    if (result.ending.kind === "suspended" || job.cause === "spawn") result.transcript = "[]";

    // The machine may be suspended, and wake up long after its claim has expired.
    const sleeps = sim.strikes("job outlives its claim", job.cause === "spawn" ? 15 : 3, run.name);
    if (sleeps) clock.after(40 * MINUTE, sim.sweep);
    await clock.sleep(sleeps ? 40.5 * MINUTE : (1 + dice.roll("job length", 3)) * MINUTE);
    return result;
  };

  async function changeFiles(job: Job, { state }: Snapshot, word: string) {
    const project = job.visit === undefined ? undefined : state.projects.get(job.project ?? "");
    const branch = project?.progress.branch ?? job.work ?? `forgeline/${project?.id ?? job.id}`;
    await repository.fetch([branch]);
    const from = await repository.tip(branch);
    const to = await sim.remote.commitTexts(from ?? (await repository.tip("main")), word, [[`src/${word}`, word]]);
    return { branch, from, to };
  }
}

function success({ dice, strikes }: Sim, job: Job, kind: string | undefined, word: string): JobEnding {
  const goesBack = (kind === "test" || kind === "judge") && strikes("work is sent back", 30);
  if (!job.bot) return { kind: "exited", command: "make", code: +goesBack, output: word };
  const steps = () => `\n## Steps\n### 1. One\n### 2. Two\nAfter: ${dice.pick("steps", ["1", "none"])}`;
  const report = kind === "plan" ? `${word}${steps()}` : undefined;
  return {
    kind: "finished",
    outcome: "done",
    summary: word,
    branch: kind === "judge" ? 1 + +goesBack : undefined,
    report,
  };
}
