import type { Bot } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import { limitsOf, worthOf } from "../../core/jobs/budget.ts";
import { canWrite } from "../../core/jobs/can-write.ts";
import { newJob } from "../../core/jobs/queue-job.ts";
import { addSpend, NOTHING_SPENT } from "../../core/spend.ts";
import type { Agent, Desk, SyncChild } from "./desk.ts";
import { handOver, moneyLeft, newAgent } from "./purse.ts";
import { runAgent } from "./run-agent.ts";
import { stepRecorder } from "./step-recorder.ts";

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
    { ...limits },
  );

  const result = await runAgent(desk, agent, {
    ending: "either",
    messages: async () => [...child.messages, { role: "user", content: text }],
    listen: desk.look,
    onEvent: stepRecorder(desk.around, job.id, job.steps),
  });
  parent.spentBelow = addSpend(parent.spentBelow, result.spend);
  // What the child handed to children of its own is gone from the parent's budget too.
  handOver(parent, worthOf(agent.spent, rates) + limits.usdPerJob - agent.limits.usdPerJob, rates);
  if (result.messages.length > 0) Object.assign(child, { messages: result.messages, outside: result.outside });

  const { ending } = result;
  const end = ending.kind === "ended" ? ending.value : undefined;
  Object.assign(job, {
    status: !end ? "failed" : end.kind === "finished" ? "completed" : "waiting",
    outcome: end?.kind === "finished" ? end.outcome : undefined,
    result: end?.kind === "finished" ? [end.summary, end.report].filter(Boolean).join("\n\n") : "",
    question: end?.kind === "suspended" ? end.question : undefined,
    error: end ? undefined : "error" in ending ? ending.error : "It was stopped.",
    model: result.model,
    cost: addSpend(job.cost, result.spend),
    turns: job.turns + result.turns,
    ended: desk.around.now(),
  });
}
