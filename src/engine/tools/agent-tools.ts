import { randomUUID } from "node:crypto";
import * as v from "valibot";
import type { Tool, ToolResult } from "../../agent/tool.ts";
import { defineTool } from "../../agent/tools/define-tool.ts";
import { DAY, isOlder } from "../../core/deadlines.ts";
import type { Bot } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import { canWrite } from "../../core/jobs/can-write.ts";
import { CONVERSATION } from "../../core/jobs/letters.ts";
import { requestedId } from "../../core/jobs/request-job.ts";
import { isLive, type Job } from "../../core/records.ts";
import { titleOf } from "../../core/title.ts";
import { findArchived } from "../../store/find-archived.ts";
import type { Agent, Conclusion, Desk } from "../agents/desk.ts";
import { handOver, moneyLeft } from "../agents/purse.ts";
import { newSyncChild, talkToChild } from "../agents/sync-child.ts";
import { readTranscript } from "../agents/transcript.ts";
import { botNamed } from "../operations/look-up.ts";
import { jobNamed } from "../operations/read-jobs.ts";
import { checkMessage } from "../operations/spawn.ts";

/** An async child gets this share of the money and the spawns that its parent has left. */
const SHARE = 0.5;

export function agentTools(desk: Desk, agent: Agent): Tool<Conclusion>[] {
  const { around } = desk;
  const rates = () => desk.snapshot.definitions.settings.limits;
  const jobId = v.object({ jobId: v.string() });

  async function find(id: string): Promise<Job> {
    const child = desk.children.get(id);
    if (child) return child.job;
    return jobNamed(around, await around.read({ fetch: true }), id);
  }

  /** The leader acts for a person, and may steer any spawned job. Another bot may steer only its own children. */
  async function findOwn(id: string): Promise<Job> {
    const job = await find(id);
    if (job.cause === "spawn" && (agent.role === "leader" || job.parent === agent.id)) return job;
    throw new Failure(`${id} is not a job that you spawned.`);
  }

  function gift(): number {
    const usd = Math.floor(moneyLeft(agent, rates()) * SHARE * 1e4) / 1e4;
    handOver(agent, usd, rates());
    return usd;
  }

  async function spawnAsync(bot: Bot, message: string, key: string): Promise<string> {
    const { job, conversation } = desk;
    const spawns = Math.floor(desk.spawns * SHARE * +bot.tools.includes("spawnAgent"));
    desk.spawns -= spawns;
    const parent = job?.claim && { job: job.id, nonce: job.claim.nonce, depth: agent.depth + 1, usd: gift(), spawns };
    const request = {
      kind: "job-requested",
      key,
      bot: bot.id,
      message,
      by: parent ? (desk.by ?? agent.id) : CONVERSATION,
      parent,
    } as const;
    await desk.submit([request]);
    conversation?.follow(requestedId(request));
    return JSON.stringify({ jobId: requestedId(request), state: "queued" });
  }

  return [
    defineTool({
      name: "spawnAgent",
      description: "Gives a task to another bot. sync waits for its result. async returns its job's id at once.",
      input: v.object({
        botHandle: v.string(),
        botGroup: v.optional(v.string()),
        message: v.string(),
        mode: v.optional(v.picklist(["sync", "async"]), "sync"),
      }),
      async run({ botHandle, botGroup, message, mode }) {
        const bot = botNamed(desk.snapshot, botGroup ? `${botGroup}/${botHandle}` : botHandle);
        checkMessage(message);
        if (agent.depth >= rates().spawnDepth)
          throw new Failure(`Jobs may go ${rates().spawnDepth} deep (limits.spawn_depth). Do it yourself.`);
        if (desk.spawns <= 0) throw new Failure("This job has used up its spawns (limits.spawns). Do it yourself.");
        if (mode === "sync" && canWrite(bot) && !agent.writes && bot.id !== desk.snapshot.definitions.settings.leader) {
          throw new Failure(
            `${bot.id} changes files and you cannot, so it needs a branch of its own. Use mode "async".`,
          );
        }
        if (mode === "async" && agent.isSync && desk.job)
          throw new Failure('You run inside another job, so use mode "sync".');
        desk.spawns -= 1;
        const key = randomUUID();
        if (mode === "async") return spawnAsync(bot, message, key);
        const child = newSyncChild(desk, agent, { id: requestedId({ key, bot: bot.id }), bot, message });
        await talkToChild(desk, agent, child, message);
        return describeJob(child.job);
      },
    }),
    defineTool({
      name: "checkAgentJob",
      description:
        "A job's state, result, steps and usage. With wait, you pause at no cost until a child finishes or asks.",
      input: v.object({ ...jobId.entries, includeMessages: v.optional(v.boolean()), wait: v.optional(v.boolean()) }),
      async run({ jobId, includeMessages, wait }): Promise<string | ToolResult<Conclusion>> {
        const job = await find(jobId);
        const isBusy = isLive(job) && !desk.children.has(jobId) && job.waits_for !== "parent";
        if (wait && isBusy && job.parent === desk.job?.id && job.parent === agent.id)
          return { kind: "end", value: { kind: "suspended", on: "child" } };
        if (!includeMessages) return describeJob(job, { steps: job.steps.slice(-30) });
        const messages =
          desk.children.get(jobId)?.messages ?? (await readTranscript(await around.read({ fetch: false }), job));
        return describeJob(job, { steps: job.steps.slice(-30), messages });
      },
    }),
    defineTool({
      name: "abortAgent",
      description: "Stops a job that you spawned, with its children.",
      input: jobId,
      async run({ jobId }) {
        const job = await findOwn(jobId);
        if (!isLive(job)) return `${jobId} is already ${job.status}.`;
        if (desk.children.has(jobId))
          Object.assign(job, { status: "aborted", error: `It was aborted by ${agent.id}.` });
        else await desk.submit([{ kind: "abort-requested", job: jobId, by: agent.bot.id }]);
        return `${jobId} is aborted.`;
      },
    }),
    defineTool({
      name: "chatAgent",
      description: "Answers or follows up with a job that you spawned, running or finished.",
      input: v.object({ ...jobId.entries, message: v.string() }),
      async run({ jobId, message }) {
        checkMessage(message);
        const job = await findOwn(jobId);
        if (job.status === "aborted") throw new Failure(`${jobId} was aborted. Spawn a new job.`);
        if (job.waits_for === "person")
          throw new Failure(`${jobId} waits for a person's answer, which no bot can give.`);
        if (!isLive(job) && isOlder(job.ended ?? job.queued, around.childLifeMs ?? DAY, around.now()))
          throw new Failure(`The conversation with ${jobId} has expired. Spawn a new job.`);
        const child = desk.children.get(jobId);
        if (child) return talkToChild(desk, agent, child, message).then(() => describeJob(child.job));
        const usd = !isLive(job) && job.parent === agent.id ? gift() : undefined;
        await desk.submit([{ kind: "job-messaged", job, from: agent.bot.id, text: message, usd }]);
        desk.conversation?.follow(jobId);
        return `Sent. ${jobId} goes on, and its answer will be its result.`;
      },
    }),
    defineTool({
      name: "listAgents",
      description: "Lists the jobs that you spawned.",
      input: v.object({}),
      async run() {
        const snapshot = await around.read({ fetch: true });
        const finished = await findArchived(around.repository, snapshot, {
          table: "jobs",
          wanted: (id) => /-[0-9a-f]{10}$/.test(id),
          most: 100,
        });
        const jobs = [
          ...finished.reverse(),
          ...snapshot.state.jobs.values(),
          ...[...desk.children.values()].map(({ job }) => job),
        ];
        const isOwn = (job: Job) =>
          job.parent === agent.id ||
          (agent.role === "leader" &&
            job.cause === "spawn" &&
            (desk.job ? job.thread === desk.job.thread : desk.conversation?.follows(job.id)));
        const own = [...new Map(jobs.filter(isOwn).map((job) => [job.id, job])).values()];
        return (
          own
            .map(({ id, bot, status, message = "" }) =>
              JSON.stringify({ jobId: id, bot, state: status, task: titleOf(message) }),
            )
            .join("\n") || "None."
        );
      },
    }),
    defineTool({
      name: "askMainAgent",
      description: "Asks the bot that gave you the task. You pause until it answers.",
      input: v.object({ question: v.pipe(v.string(), v.maxLength(8000)) }),
      run: ({ question }): ToolResult<Conclusion> => ({
        kind: "end",
        value: { kind: "suspended", on: "parent", question },
      }),
    }),
  ];
}

function describeJob(
  { id, status, outcome, result, error, question, turns, cost, delivery }: Job,
  more: object = {},
): string {
  const usage = { turns, tokens: cost.tokens, usd: cost.usd };
  return JSON.stringify({
    jobId: id,
    state: status,
    outcome,
    result: result || undefined,
    error,
    question,
    delivery,
    usage,
    ...more,
  });
}
