import type { ModelMessage } from "ai";
import { lettersPrompt } from "../../agent/prompt/runner-prompts.ts";
import type { SessionEnding } from "../../agent/session.ts";
import { digest } from "../../core/digest.ts";
import type { JobEnding } from "../../core/facts.ts";
import { limitsOf, usedBy } from "../../core/jobs/budget.ts";
import { stillNews } from "../../core/jobs/letters.ts";
import { branchOf } from "../../core/layout.ts";
import { isLive, type Job, standsAlone, todoIdOf } from "../../core/records.ts";
import { dollars } from "../../core/spend.ts";
import type { Worktree } from "../../workspace/workspaces.ts";
import type { Conclusion, Desk } from "../agents/desk.ts";
import { newAgent } from "../agents/purse.ts";
import { type AgentResult, runAgent } from "../agents/run-agent.ts";
import { stepRecorder } from "../agents/step-recorder.ts";
import { packTranscript, readTranscript } from "../agents/transcript.ts";
import { withWorkbench } from "../agents/workbench.ts";
import type { Surroundings } from "../runtime.ts";
import { rulesOf } from "../tools/tools-of.ts";
import { type Assignment, assignmentOf } from "./assignment.ts";
import { chatAssignment } from "./chat-assignment.ts";
import { findBreaches, findFlaws, findSilentConflicts } from "./check-changes.ts";
import { watchClaim } from "./watch-claim.ts";
import type { Work } from "./work-job.ts";

export async function runBot(work: Work): Promise<JobEnding> {
  const { around, job, snapshot, submit, account } = work;
  const assignment = job.cause === "chat" ? await chatAssignment(work) : assignmentOf(job, snapshot);
  const refusal = await assignment.refusal?.();
  if (refusal) return { kind: "failed", fault: "stuck", error: refusal };
  const { bot, writes, pullInto } = assignment;
  const claim = watchClaim(around, job);
  const branch = assignment.branch ?? (writes ? await newBranch(work, assignment.name) : undefined);

  const place = { label: job.id, branch, pullInto, writes, signal: claim.signal };
  return withWorkbench(around, snapshot, place, async (bench) => {
    const { worktree } = bench;
    const spawns = job.spawns ?? snapshot.definitions.settings.limits.spawns;
    const desk: Desk = {
      around,
      snapshot,
      submit,
      ...bench,
      ...claim,
      job,
      by: job.by,
      todos: [],
      children: new Map(),
      spawns,
      started: 0,
    };
    const agent = newAgent(
      { ...assignment, id: job.id, depth: job.depth, isSync: false },
      limitsOf(snapshot.definitions, job),
    );
    const breaches = async () => (writes ? findBreaches(worktree, rulesOf(bot, snapshot), around.filter) : []);

    const result = await runAgent(desk, agent, {
      ...assignment,
      demands: {
        branches: [],
        ...assignment.demands,
        unmet: (finish) =>
          worktree.atRest(async () => [
            ...((await assignment.demands?.unmet?.(finish)) ?? []),
            ...(await breaches()).map(({ reason }) => reason),
            ...(writes ? await findFlaws(worktree, bot, rulesOf(bot, snapshot)) : []),
          ]),
      },
      messages: (contextWindow) =>
        openingMessages({ snapshot: desk.snapshot, worktree }, job, assignment, contextWindow),
      // An engine keeps its own history, so what comes in meanwhile waits in the inbox.
      listen: bot.engine ? claim.look : claim.listen,
      onEvent: stepRecorder(around, job.id, account.steps),
    });
    Object.assign(account, { model: result.model, cost: result.spend, turns: result.turns, todos: desk.todos });
    await keepTranscripts(work, desk, result, claim.heard());

    // A job that stops early keeps its changes too, and the next attempt goes on from them.
    await bench.shell.close();
    return worktree.atRest(async () => {
      const refused = await breaches();
      if (refused.length > 0) await worktree.restore(refused.map(({ path }) => path));
      const message = `${assignment.name}: ${todoIdOf(job) ?? job.node ?? "changes"}, by ${bot.id}\n\nJob: ${job.id}`;
      const ending =
        outOfMoney(work, result) ??
        endingOf(
          result.ending,
          around,
          refused.map(({ reason }) => `Left out of the commit: ${reason}`),
        );
      if (assignment.land) return assignment.land(ending, worktree);
      if (!writes) return ending;
      const unsettled = await findSilentConflicts(worktree);
      account.update = await worktree.save(message);
      if (!account.update || unsettled.length === 0) return ending;
      const error = `The default branch and ${account.update.branch} both changed ${unsettled.slice(0, 20).join(", ")}, in a way that cannot be merged. The branch now holds only one side. Put the right version there if it is the wrong one, then approve.`;
      return { kind: "failed", fault: "stuck", error };
    });
  });
}

/** A job that waited goes on from its transcript. Any other starts from the files. */
async function openingMessages(
  { snapshot, worktree }: { snapshot: Desk["snapshot"]; worktree: Worktree },
  job: Job,
  assignment: Assignment,
  contextWindow: number,
): Promise<ModelMessage[]> {
  const earlier = await readTranscript(snapshot, job);
  const letters = lettersPrompt(stillNews(job.inbox, snapshot.state.jobs));
  const setback = job.error && `The last attempt stopped: ${job.error}\nGo on from there.`;
  if (earlier.length > 0) return [...earlier, { role: "user", content: letters || setback || "Go on." }];
  if (assignment.turns) {
    const turns = await assignment.turns(worktree, contextWindow);
    return letters ? [...turns, { role: "user", content: letters }] : turns;
  }
  const changed = assignment.branch ? await worktree.changes("branch") : [];
  const prompt = await assignment.prompt({ changed, conflicts: worktree.conflicts, contextWindow });
  return [{ role: "user", content: [prompt, letters].filter(Boolean).join("\n\n") }];
}

/** Only a job that may be spoken to again needs its transcript stored. */
async function keepTranscripts(
  { around, job, snapshot, account }: Work,
  desk: Desk,
  result: AgentResult,
  heard: number,
): Promise<void> {
  const { keepToolResults } = snapshot.definitions.settings;
  const pack = ({ messages, outside }: Pick<AgentResult, "messages" | "outside">) =>
    packTranscript(messages, keepToolResults ? new Set() : outside, around.filter);
  const isSuspended = result.ending.kind === "ended" && result.ending.value.kind === "suspended";
  if (result.turns > 0 && (isSuspended || job.cause === "spawn"))
    Object.assign(account, { transcript: await pack(result), heard });
  else if (result.ending.kind === "ended") account.heard = heard;
  account.children = await Promise.all(
    [...desk.children.values()].map(async (child) => {
      const error = child.job.question ? "Its question has no answer." : "It was stopped with its parent.";
      const unfinished = isLive(child.job) && ({ status: "failed", error, ended: around.now() } as const);
      return {
        job: {
          ...child.job,
          ...unfinished,
          result: child.job.result.slice(0, 200_000),
          steps: child.job.steps.slice(-200),
        },
        transcript: await pack(child),
      };
    }),
  );
}

/** Earlier work of the same name may have left its branch, and what was rejected must not come back. */
async function newBranch({ around: { repository, read }, job, snapshot }: Work, name: string): Promise<string> {
  await repository.fetch([branchOf(name)]);
  if (!(await repository.tip(branchOf(name)))) return branchOf(name);
  if (job.visit === undefined) return branchOf(job.id === name ? `${name}-${digest(job.queued).slice(0, 6)}` : job.id);
  // A step that runs beside this one may have made it just now.
  const ours = (await read({ fetch: true })).state.projects.get(name)?.progress.branch;
  return (
    ours ?? branchOf(`${name}-${digest(snapshot.state.projects.get(name)?.progress.trail.at(-1)?.at).slice(0, 6)}`)
  );
}

/** A spawn's attempts share one budget, so one that could not afford a single call is the last. */
function outOfMoney({ job, snapshot }: Work, { ending, turns }: AgentResult): JobEnding | undefined {
  if (!standsAlone(job) || ending.kind !== "capped" || turns > 0) return undefined;
  const used = dollars(usedBy(snapshot.definitions, job));
  const whose = job.parent ? "its share of its parent's budget" : "its budget";
  const error = `With ${used} used, too little is left of ${whose} for a call to the model (limits.usd_per_job).`;
  return { kind: "failed", fault: "stuck", error };
}

function endingOf(ending: SessionEnding<Conclusion>, { stoppedAs }: Surroundings, remarks: string[]): JobEnding {
  const told = (text: string) => [text, ...remarks.slice(0, 10)].join("\n");
  switch (ending.kind) {
    case "ended":
      return ending.value.kind === "finished" ? { ...ending.value, summary: told(ending.value.summary) } : ending.value;
    case "interrupted":
      return { kind: "failed", fault: stoppedAs, error: told(`Its run was ${stoppedAs}.`) };
    case "deferred":
      return { kind: "failed", fault: "deferred", error: told(ending.error), waitMs: ending.waitMs };
    case "failed":
      return { kind: "failed", fault: "error", error: told(ending.error) };
    case "capped":
    case "halted":
      return { kind: "failed", fault: ending.kind, error: told(ending.error) };
  }
}
