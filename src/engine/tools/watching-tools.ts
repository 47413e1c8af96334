import * as v from "valibot";
import type { Tool, ToolResult } from "../../agent/tool.ts";
import { defineTool } from "../../agent/tools/define-tool.ts";
import { isLive, type Job } from "../../core/records.ts";
import { titleOf } from "../../core/title.ts";
import { currentJob, describeJob } from "../agents/child-jobs.ts";
import type { Agent, Conclusion, Desk } from "../agents/desk.ts";
import { packTranscript, plainMessages, readTranscript } from "../agents/transcript.ts";
import { newestCopies, spawnedJobs } from "../operations/read-jobs.ts";

/** A parent that looks more often at the same busy child is only waiting, which costs nothing once it has paused. */
const MOST_LOOKS = 2;
const PAUSE: ToolResult<Conclusion> = { kind: "end", value: { kind: "suspended", on: "child" } };

/** The tools with which a bot sees how other jobs are doing. */
export function watchingTools(desk: Desk, agent: Agent): Tool<Conclusion>[] {
  const { around } = desk;
  const looks = new Map<string, number>();
  const isBusy = (job: Job) => isLive(job) && !desk.children.has(job.id) && job.waits_for !== "parent";
  const canAwait = (job: Job) => isBusy(job) && job.parent === agent.id && agent.id === desk.job?.id;

  function isPolling(what: string): boolean {
    const count = (looks.get(what) ?? 0) + 1;
    looks.set(what, count);
    return count > MOST_LOOKS;
  }

  /** They become part of the asker's own transcript, so they hold no more than a stored one. */
  async function messagesOf(job: Job) {
    const child = desk.children.get(job.id);
    if (!child) return plainMessages(await readTranscript(await around.read({ fetch: false }), job));
    const outside = desk.snapshot.definitions.settings.keepToolResults ? new Set<string>() : child.outside;
    return plainMessages(JSON.parse(await packTranscript(child.messages, outside, around.filter)));
  }

  return [
    defineTool({
      name: "checkAgentJob",
      description:
        "A job's state, result, steps and usage. With wait, you pause at no cost until a child finishes or asks.",
      input: v.object({ jobId: v.string(), includeMessages: v.optional(v.boolean()), wait: v.optional(v.boolean()) }),
      async run({ jobId, includeMessages, wait }): Promise<string | ToolResult<Conclusion>> {
        const job = await currentJob(desk, jobId);
        if (canAwait(job) && (wait || isPolling(jobId))) return PAUSE;
        const isFollowed = isBusy(job) && desk.conversation?.follows(jobId);
        return describeJob(job, {
          advice: isFollowed ? "Give your reply now. You will be told when it finishes or asks." : undefined,
          steps: job.steps.slice(-30),
          messages: includeMessages ? await messagesOf(job) : undefined,
        });
      },
    }),
    defineTool({
      name: "listAgents",
      description: "Lists the jobs that you spawned.",
      input: v.object({}),
      async run(): Promise<string | ToolResult<Conclusion>> {
        const stored = await spawnedJobs(around, await around.read({ fetch: true }));
        const isOnThread = (job: Job) => job.thread !== undefined && job.thread === desk.job?.thread;
        const isOwn = (job: Job) =>
          job.parent === agent.id ||
          (agent.role === "leader" && (isOnThread(job) || desk.conversation?.follows(job.id)));
        const own = newestCopies([...[...desk.children.values()].map(({ job }) => job), ...stored]).filter(isOwn);
        const awaited = own.filter(canAwait).map(({ id }) => id);
        if (awaited.length > 0 && isPolling(`all of ${awaited.join()}`)) return PAUSE;
        const lines = own.map(({ id, bot, status, message = "" }) =>
          JSON.stringify({ jobId: id, bot, state: status, task: titleOf(message) }),
        );
        return lines.join("\n") || "None.";
      },
    }),
  ];
}
