import { loadModel } from "../../agent/models/load-model.ts";
import { runSession } from "../../agent/run-session.ts";
import type { SessionEnding, SessionEvent } from "../../agent/session.ts";
import type { Tool } from "../../agent/tool.ts";
import { datetimeTool } from "../../agent/tools/datetime.ts";
import { fileTools } from "../../agent/tools/file-tools.ts";
import { type Finish, finishTool } from "../../agent/tools/finish.ts";
import { writeRules } from "../../agent/tools/write-rules.ts";
import type { JobEnding } from "../../core/facts.ts";
import { limitsOf } from "../../core/jobs/budget.ts";
import { canWrite } from "../../core/jobs/can-write.ts";
import { titleOf } from "../../core/title.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Surroundings } from "../runtime.ts";
import { type Assignment, briefJob } from "./brief-job.ts";
import { findBreaches, findConflictMarkers } from "./check-changes.ts";
import { modelFor } from "./model-for.ts";
import { openWork } from "./open-work.ts";
import { watchClaim } from "./watch-claim.ts";
import type { Account } from "./work-job.ts";

interface BotJob {
  assignment: Assignment;
  snapshot: Snapshot;
  account: Account;
}

export async function runBot(around: Surroundings, { assignment, snapshot, account }: BotJob): Promise<JobEnding> {
  const { job, project, node, bot } = assignment;
  const { settings } = snapshot.definitions;
  const choice = modelFor(bot, settings, around.env);
  if (choice.kind === "unavailable") return { kind: "failed", fault: "halted", error: choice.reason };
  account.model = choice.spec;
  const visit = project.progress.trail.filter((visit) => visit.node === node.id).length;
  const place = { bot: bot.id, node: node.id, visit, attempt: job.attempt };
  const model = await loadModel(choice, { settings, readFile: snapshot.readDefinition, job: place });

  const writes = canWrite(bot);
  const worktree = await openWork(around, project, snapshot, writes);
  try {
    const rules = writeRules({ write: bot.write, isState: snapshot.isState });
    const breaches = async () => (writes ? findBreaches(worktree, rules, around.filter) : []);
    const finish = finishTool({
      branches: node.branches.map(({ condition }) => condition),
      report: node.output,
      unmet: async () => [
        ...(await breaches()).map(({ reason }) => reason),
        ...(writes ? await findConflictMarkers(worktree) : []),
      ],
    });
    const granted = fileTools({ worktree, rules }).filter(({ name }) => bot.tools.includes(name));
    const tools: Tool<Finish>[] = [...granted, datetimeTool, finish];

    const changed = project.progress.branch ? await worktree.changes("branch") : [];
    const standing = { changed, conflicts: worktree.conflicts, contextWindow: model.contextWindow };
    const { system, prompt } = await briefJob(assignment, snapshot, standing);
    const claim = watchClaim(around, job);
    const result = await runSession(model, {
      system,
      messages: [{ role: "user", content: prompt }],
      tools,
      temperature: bot.temperature,
      limits: limitsOf(snapshot.definitions, job),
      signal: claim.signal,
      redact: around.filter.redact,
      beforeTurn: claim.look,
      onEvent: (event) => record(around, job.id, account, event),
    });
    Object.assign(account, { cost: result.spend, turns: result.turns });

    // A job that stops early keeps its changes too, and the next attempt goes on from them.
    const refused = await breaches();
    if (refused.length > 0) await worktree.restore(refused.map(({ path }) => path));
    if (writes) account.update = await worktree.save(`${project.id}: ${node.id}, by ${bot.id}\n\nJob: ${job.id}`);
    return endingOf(
      result.ending,
      around,
      refused.map(({ reason }) => `Left out of the commit: ${reason}`),
    );
  } finally {
    await worktree.close();
  }
}

function endingOf(ending: SessionEnding<Finish>, { stoppedAs }: Surroundings, remarks: string[]): JobEnding {
  const told = (text: string) => [text, ...remarks.slice(0, 10)].join("\n");
  switch (ending.kind) {
    case "ended":
      return { kind: "finished", ...ending.value, summary: told(ending.value.summary) };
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

function record({ onProgress, filter }: Surroundings, job: string, account: Account, event: SessionEvent): void {
  if (event.kind === "turn" || event.kind === "text") return;
  const step =
    event.kind === "retry"
      ? `retry in ${Math.round(event.waitMs / 1000)}s: ${event.error}`
      : `${event.name} ${event.subject}${event.error ? ` failed: ${event.error}` : ""}`;
  const text = titleOf(filter.mask(step).replace(/\s+/g, " "), 300);
  account.steps.push(text);
  onProgress({ kind: "job", job, text });
}
