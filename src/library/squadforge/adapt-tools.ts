import { join } from "node:path";
import * as v from "valibot";
import { isSameName } from "../../agent/extensions/grants.ts";
import { moduleTools } from "../../agent/extensions/module-tools.ts";
import type { Tool, ToolResult } from "../../agent/tool.ts";
import { defineOutsideTool } from "../../agent/tools/define-tool.ts";
import { readingTools } from "../../agent/tools/reading-tools.ts";
import type { Conclusion } from "../../engine/agents/desk.ts";
import type { Surroundings } from "../../engine/runtime.ts";
import type { FileView } from "../../workspace/workspaces.ts";

type AnyTool = Tool<Conclusion>;

interface Folder {
  rootDir: string;
  allowed: Map<string, string[]>;
  view(): FileView;
}

/** Gives each agent what Squadforge would, by the names that its prompts use. A module outranks a built-in tool. */
export function adaptTools({ rootDir, allowed, view }: Folder): Surroundings["adaptTools"] {
  return async (granted, { around, conversation, signal }, { bot }) => {
    const wanted = allowed.get(bot.id) ?? [];
    const warn = (text: string) => around.onProgress({ kind: "warning", text });
    const request = { bot, rootDir, context: conversation?.context, signal, warn, mayShadow: true };
    const modules = wanted.length > 0 ? await moduleTools(join(rootDir, "tools"), wanted, request) : [];
    const reading = readingTools(view()).filter(({ name }) => wanted.some((typed) => isSameName(typed, name)));

    const tools: AnyTool[] = [];
    for (const tool of [...modules, ...[...reading, ...granted].map(inSquadforgeTerms)]) {
      if (!tools.some(({ name }) => isSameName(name, tool.name))) tools.push(tool);
    }
    for (const typed of wanted.filter((typed) => !tools.some(({ name }) => isSameName(name, typed))))
      warn(`${bot.file}: no module in tools/ is named "${typed}", so it grants nothing.`);
    return tools;
  };
}

function inSquadforgeTerms(tool: AnyTool): AnyTool {
  const call = async (input: object, signal: AbortSignal): Promise<ToolResult<Conclusion>> => {
    const result = await tool.execute(input, signal);
    return result.kind === "output"
      ? { ...result, text: result.text.replaceAll('"jobId":', '"subagent_id":') }
      : result;
  };
  switch (tool.name) {
    case "spawnAgent":
      return defineOutsideTool({
        name: "subagent_start",
        description: "Starts a subagent in the background. You are told when it finishes or has a question.",
        input: v.object({ type: v.pipe(v.string(), v.description("The agent's id")), prompt: v.string() }),
        run: ({ type, prompt }, signal) => call({ botHandle: type, message: prompt, mode: "async" }, signal),
      });
    case "chatAgent":
      return defineOutsideTool({
        name: "subagent_chat",
        description: "Answers or follows up with a subagent, running or finished.",
        input: v.object({ subagent_id: v.string(), prompt: v.string() }),
        run: ({ subagent_id, prompt }, signal) => call({ jobId: subagent_id, message: prompt }, signal),
      });
    case "listAgents":
      return { ...tool, name: "subagent_list", execute: (_, signal) => call({}, signal) };
    case "scheduleSet":
      return { ...tool, name: "cron_create" };
    case "scheduleList":
      return { ...tool, name: "cron_list" };
    case "scheduleDelete":
      return { ...tool, name: "cron_delete" };
    default:
      return { ...tool, name: tool.name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) };
  }
}
