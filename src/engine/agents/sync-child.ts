import type { Bot } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import { stampOf } from "../../core/health/stamp.ts";
import { limitsOf } from "../../core/jobs/budget.ts";
import { canWrite } from "../../core/jobs/can-write.ts";
import { newJob } from "../../core/jobs/queue-job.ts";
import type { Job } from "../../core/records.ts";
import { addSpend, NOTHING_SPENT } from "../../core/spend.ts";
import { findFlaws } from "../jobs/check-changes.ts";
import { rulesOf } from "../tools/tools-of.ts";
import type { Agent, Desk, SyncChild } from "./desk.ts";
import { endingFor } from "./ending-for.ts";
import { billTo, moneyLeft, newAgent } from "./purse.ts";
import { runAgent } from "./run-agent.ts";
import { stepRecorder } from "./step-recorder.ts";
import { readTranscript } from "./transcript.ts";

/** The parent keeps this much of its money, to do something with the child's result. */
const PARENT_KEEPS = 0.2;

export function newSyncChild(
  { around, children, job: claimed }: Desk,
  parent: Agent,
  { id, bot, message }: { id: string; bot: Bot; message: string },
): SyncChild {
  const job = newJob(around.now(), {
    id,
    bot: bot.id,
    cause: "spawn",
    project: claimed?.project,
    parent: parent.id,
    depth: parent.depth + 1,
    message,
  });
  const child = { job: { ...job, started: job.queued }, messages: [], outside: new Set<string>() };
  children.set(id, child);
  return child;
}

/** A child at this desk, or one that ran inside the same job before that job paused. */
export async function syncChildOf(desk: Desk, parent: Agent, job: Job): Promise<SyncChild | undefined> {
  if (!desk.children.has(job.id) && desk.job && job.parent === parent.id && !job.ancestors) {
    const messages = await readTranscript(desk.snapshot, job);
    desk.children.set(job.id, { job: structuredClone(job), messages, outside: new Set() });
  }
  return desk.children.get(job.id);
}

/** Says something to a child in this process, on its parent's worktree, time and money, and waits for what it says back. */
export async function talkToChild(desk: Desk, parent: Agent, child: SyncChild, text: string): Promise<void> {
  const { definitions } = desk.snapshot;
  const { job } = child;
  const rates = definitions.settings.limits;
  const bot = definitions.bots.get(job.bot ?? "");
  if (!bot) throw new Failure(`There is no bot "${job.bot}".`);
  const own = limitsOf(definitions, {
    bot: bot.id,
    cost: NOTHING_SPENT,
    given: 0,
    allowance: moneyLeft(parent, rates) * (1 - PARENT_KEEPS),
  });
  const limits = { ...own, timeoutMs: Math.min(own.timeoutMs, parent.deadline - Date.now()) };
  const agent = newAgent(
    { id: job.id, bot, role: "child", depth: job.depth, writes: parent.writes && canWrite(bot), isSync: true },
    limits,
  );
  const bill = billTo(parent, rates);
  agent.onSpend = () => bill(addSpend(agent.spent, agent.spentBelow));
  const record = stepRecorder(desk.around, job.id, job.steps);

  const worktree = agent.writes && "restore" in desk.worktree ? desk.worktree : undefined;
  const changedPaths = async () => (await worktree?.changes("job"))?.map(({ path }) => path) ?? [];
  const parents = new Set(await changedPaths());
  const result = await runAgent(desk, agent, {
    parent,
    ending: endingFor(bot),
    demands: {
      branches: [],
      unmet: async () => (worktree ? findFlaws(worktree, bot, rulesOf(bot, desk.snapshot)) : []),
    },
    messages: async () => [...child.messages, { role: "user", content: text }],
    listen: desk.look,
    onEvent(event) {
      if (event.kind === "turn") agent.onSpend?.();
      record(event);
    },
  });
  bill(result.spend);
  if (result.messages.length > 0) Object.assign(child, { messages: result.messages, outside: result.outside });

  const { ending } = result;
  const end = ending.kind === "ended" ? ending.value : undefined;
  // Its parent would otherwise hand half-done work in as its own.
  const isHalfDone = !end || (end.kind === "finished" && end.outcome === "blocked");
  const dropped = isHalfDone ? (await changedPaths()).filter((path) => !parents.has(path)) : [];
  if (dropped.length > 0) await worktree?.restore(dropped);
  const undone = dropped.length > 0 ? ` Its changes to ${dropped.slice(0, 20).join(", ")} were undone.` : "";
  Object.assign(job, {
    status: !end ? "failed" : end.kind === "finished" ? "completed" : "waiting",
    outcome: end?.kind === "finished" ? end.outcome : undefined,
    result: end?.kind === "finished" ? [end.summary, end.report].filter(Boolean).join("\n\n") + undone : "",
    question: end?.kind === "suspended" ? end.question : undefined,
    error: end ? undefined : ("error" in ending ? ending.error : "It was stopped.") + undone,
    model: result.model,
    definitions: stampOf(definitions, bot.id),
    cost: addSpend(job.cost, result.spend),
    turns: job.turns + result.turns,
    ended: desk.around.now(),
  });
}
