import { randomUUID } from "node:crypto";
import * as v from "valibot";
import type { Tool, ToolResult } from "../../agent/tool.ts";
import { defineTool } from "../../agent/tools/define-tool.ts";
import { DAY, isOlder } from "../../core/deadlines.ts";
import type { Bot } from "../../core/definitions.ts";
import type { JobRequested } from "../../core/facts.ts";
import { Failure } from "../../core/failure.ts";
import { canWrite } from "../../core/jobs/can-write.ts";
import { descendantsOf } from "../../core/jobs/family.ts";
import { CONVERSATION } from "../../core/jobs/letters.ts";
import { requestedId } from "../../core/jobs/request-job.ts";
import { isLive, type Job } from "../../core/records.ts";
import { currentJob, describeJob } from "../agents/child-jobs.ts";
import type { Agent, Conclusion, Desk } from "../agents/desk.ts";
import { handOver, moneyLeft } from "../agents/purse.ts";
import { newSyncChild, syncChildOf, talkToChild } from "../agents/sync-child.ts";
import { botNamed } from "../operations/look-up.ts";
import { checkMessage } from "../operations/spawn.ts";

/** Unless its parent says otherwise, an async child gets this share of the money and the spawns that are left. */
const SHARE = 1 / 3;

/** The tools with which a bot gives work to other bots, and talks with them. */
export function agentTools(desk: Desk, agent: Agent): Tool<Conclusion>[] {
  const { around } = desk;
  const rates = () => desk.snapshot.definitions.settings.limits;

  /** The leader acts for a person, and may steer any spawned job. Another bot may steer only its own children. */
  async function findOwn(id: string): Promise<Job> {
    const job = await currentJob(desk, id);
    if (job.cause === "spawn" && id !== agent.id && (agent.role === "leader" || job.parent === agent.id)) return job;
    throw new Failure(`${id} is not a job that you spawned.`);
  }

  /** A conversation on this machine has no budget to share, so each of its jobs has one of its own. */
  function giftFor(bot: Bot, share = SHARE): JobRequested["parent"] {
    const { job } = desk;
    if (!job?.claim) return undefined;
    const depth = agent.depth + 1;
    const spawns = bot.tools.includes("spawnAgent") && depth < rates().spawnDepth ? Math.ceil(desk.spawns * share) : 0;
    const usd = Math.floor(moneyLeft(agent, rates()) * share * 1e4) / 1e4;
    desk.spawns -= spawns;
    handOver(agent, usd, rates());
    return { job: job.id, nonce: job.claim.nonce, depth, usd, spawns };
  }

  const asked = new Map<string, number>();

  /** A retry starts from nothing, so its nth child of a bot has the id that the attempt before it gave one. */
  async function nextChild({ id: bot }: Bot): Promise<{ key: string; earlier?: Job }> {
    const { job } = desk;
    if (!job || job.transcript || job.cause === "spawn") return { key: randomUUID() };
    asked.set(bot, (asked.get(bot) ?? 0) + 1);
    const task = job.cause === "chat" || job.cause === "schedule" ? [job.id] : [job.project, job.visit, job.todos];
    const key = JSON.stringify([...task, bot, asked.get(bot)]);
    const earlier = await currentJob(desk, requestedId({ key, bot })).catch(() => undefined);
    return earlier && earlier.status !== "completed" && !isLive(earlier) ? { key: randomUUID() } : { key, earlier };
  }

  async function spawnAsync(bot: Bot, { message, share }: { message: string; share?: number }): Promise<string> {
    const { key, earlier } = await nextChild(bot);
    if (earlier) {
      const note =
        "An earlier attempt at your task already spawned this job, so nothing new was started. If it is not the one that you mean, call again.";
      desk.spawns += 1;
      return describeJob(earlier, { task: earlier.message, note });
    }
    const parent = giftFor(bot, share);
    const by = parent ? (desk.by ?? agent.id) : CONVERSATION;
    // A conversation's name is committed only for a job that can have a use for it.
    const target = bot.tools.includes("scheduleSet") ? desk.conversation?.target : undefined;
    const request = { kind: "job-requested", key, bot: bot.id, message, by, parent, target } as const;
    await desk.submit([request]);
    desk.conversation?.follow(requestedId(request));
    return JSON.stringify({ jobId: requestedId(request), state: "queued" });
  }

  async function chat(id: string, text: string, tries = 2): Promise<string> {
    const job = await findOwn(id);
    if (job.status === "aborted") throw new Failure(`${id} was aborted. Spawn a new job.`);
    if (job.waits_for === "person") throw new Failure(`${id} waits for a person's answer, which no bot can give.`);
    if (!isLive(job) && isOlder(job.ended ?? job.queued, around.childLifeMs ?? DAY, around.now()))
      throw new Failure(`The conversation with ${id} has expired. Spawn a new job.`);
    const child = await syncChildOf(desk, agent, job);
    if (child) return talkToChild(desk, agent, child, text).then(() => describeJob(child.job));

    const parent = isLive(job) ? undefined : giftFor(botNamed(desk.snapshot, job.bot ?? ""));
    const { state } = await desk.submit([{ kind: "job-messaged", job, from: agent.bot.id, text, parent }]);
    // It may have ended just before the message came, and is then followed up like any finished job.
    if (!state.jobs.has(id) && tries > 1) return chat(id, text, tries - 1);
    if (!state.jobs.has(id)) throw new Failure(`${id} did not take the message. Look at it with checkAgentJob.`);
    desk.conversation?.follow(id);
    return `Sent. ${id} goes on, and its answer will be its result.`;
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
        share: v.optional(
          v.pipe(
            v.number(),
            v.minValue(0.01),
            v.maxValue(0.9),
            v.description("The part of your remaining budget for an async job. Left out, a third."),
          ),
        ),
      }),
      async run({ botHandle, botGroup, message, mode, share }) {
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
        if (mode === "async") return spawnAsync(bot, { message, share });
        const child = newSyncChild(desk, agent, { id: requestedId({ key: randomUUID(), bot: bot.id }), bot, message });
        await talkToChild(desk, agent, child, message);
        return describeJob(child.job);
      },
    }),
    defineTool({
      name: "abortAgent",
      description: "Stops a job that you spawned, with its children.",
      input: v.object({ jobId: v.string() }),
      async run({ jobId }) {
        const job = await findOwn(jobId);
        const { jobs } = (await around.read({ fetch: false })).state;
        if (!isLive(job) && descendantsOf(jobs, jobId).length === 0) return `${jobId} is already ${job.status}.`;
        if (desk.children.has(jobId))
          Object.assign(job, { status: "aborted", error: `It was aborted by ${agent.bot.id}.`, question: undefined });
        else await desk.submit([{ kind: "abort-requested", job: jobId, by: agent.bot.id }]);
        return `${jobId} is aborted.`;
      },
    }),
    defineTool({
      name: "chatAgent",
      description: "Answers or follows up with a job that you spawned, running or finished.",
      input: v.object({ jobId: v.string(), message: v.string() }),
      run({ jobId, message }) {
        checkMessage(message);
        return chat(jobId, message);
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
