import type { Command } from "../command.ts";
import { reads } from "./shared-options.ts";

const skills = () => import("../commands/skill.ts");

export const AGENT_COMMANDS: Command[] = [
  {
    name: "check",
    access: "reads",
    summary: "Tell whether the last change to the bots made their jobs worse",
    example: "forgeline check --fetch",
    options: reads,
    load: async () => (await import("../commands/check.ts")).check,
  },
  {
    name: "shapes",
    access: "reads",
    summary: "List every bot, workflow, node, skill, tool, schedule, project and gate, with its file and line",
    example: 'forgeline shapes --grep "^node quick/"',
    options: {
      grep: { value: "REGEX", help: 'Only those whose "kind id file:line summary" matches, in any letter case' },
      ...reads,
    },
    load: async () => (await import("../commands/shapes.ts")).shapes,
  },
  {
    name: "skill list",
    access: "reads",
    summary: "List this repository's skills and the built-in guides",
    example: "forgeline skill list",
    load: async () => (await skills()).skillList,
  },
  {
    name: "skill search",
    access: "reads",
    args: "<words>...",
    summary: "Find skills and guides by their words, best first",
    example: "forgeline skill search branch result",
    load: async () => (await skills()).skillSearch,
  },
  {
    name: "skill load",
    access: "reads",
    args: "<skill> [file]",
    summary: "Print a skill or a guide, or another file in a skill's folder",
    example: "forgeline skill load step-mode",
    load: async () => (await skills()).skillLoad,
  },
  {
    name: "mcp",
    access: "terminal",
    summary: "Serve these commands to an agent as MCP tools, on standard input and output",
    example: "forgeline mcp --allow-approve",
    options: { "allow-approve": { help: "Let the agent answer gates, in your name" } },
    load: async () => (await import("../commands/mcp.ts")).mcp,
  },
];
