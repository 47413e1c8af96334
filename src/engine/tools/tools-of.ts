import type { Tool } from "../../agent/tool.ts";
import { bashTool } from "../../agent/tools/bash-tool.ts";
import { datetimeTool } from "../../agent/tools/datetime.ts";
import { fileTools } from "../../agent/tools/file-tools.ts";
import { type WriteRules, writeRules } from "../../agent/tools/write-rules.ts";
import type { Bot } from "../../core/definitions.ts";
import { canWrite, WRITING_TOOLS } from "../../core/jobs/can-write.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Agent, Conclusion, Desk } from "../agents/desk.ts";
import { agentTools } from "./agent-tools.ts";
import { peopleTools } from "./people-tools.ts";
import { projectTools } from "./project-tools.ts";
import { scheduleTools } from "./schedule-tools.ts";
import { shapesTool } from "./shapes-tool.ts";
import { todoTools } from "./todo-tools.ts";
import { watchingTools } from "./watching-tools.ts";

const ALWAYS: Record<Agent["role"], string[]> = {
  worker: ["getDatetime"],
  leader: ["getDatetime", "readFile", "sendFile", "spawnAgent", "chatAgent", "listAgents"],
  child: ["getDatetime", "askMainAgent"],
};

export function rulesOf(bot: Bot, { isState, definitions }: Snapshot): WriteRules {
  const { home, botFolders } = definitions.settings;
  return writeRules({ write: bot.write, isState, definitions: [home, ...botFolders] });
}

/** What a sync child's commands write is checked only as its parent's work, which would undo a `write` list of its own. */
export function outgrowsWriteList({ job, snapshot }: Desk, { isSync, bot }: Agent): boolean {
  const owner = snapshot.definitions.bots.get(job?.bot ?? "");
  return isSync && bot.write !== undefined && owner !== undefined && canWrite(owner);
}

/** The built-in tools that a bot's file and its role grant. */
export async function toolsOf(desk: Desk, agent: Agent): Promise<Tool<Conclusion>[]> {
  const { bot, role, writes } = agent;
  const { worktree, shell, snapshot } = desk;
  const granted = new Set([...ALWAYS[role], ...bot.tools]);
  // The leader does on a schedule what it does when asked, unless a lesser bot made the schedule.
  if (desk.job?.schedule && agent.depth === 0 && bot.id === snapshot.definitions.settings.leader)
    for (const name of ALWAYS.leader) if (name !== "sendFile") granted.add(name);
  if (role !== "child") granted.delete("askMainAgent");
  if (outgrowsWriteList(desk, agent)) granted.delete("bash");
  // A change that would not be kept must not seem to have worked.
  if (!writes) for (const name of WRITING_TOOLS) if (name !== "bash") granted.delete(name);

  const links =
    granted.has("checkLinks") && "sources" in worktree
      ? [(await import("../../agent/extensions/check-links.ts")).checkLinksTool(worktree)]
      : [];
  return [
    ...fileTools({ worktree, rules: rulesOf(bot, snapshot) }),
    bashTool(shell),
    ...links,
    ...todoTools(desk, agent),
    ...agentTools(desk, agent),
    ...watchingTools(desk, agent),
    ...peopleTools(desk, agent),
    ...projectTools(desk, agent),
    ...scheduleTools(desk, agent),
    shapesTool(desk),
    datetimeTool,
  ].filter(({ name }) => granted.has(name));
}
