export const TOOL_GROUPS = {
  always: ["finish", "getDatetime"],
  files: ["readFile", "listFiles", "searchFiles", "diff", "writeFile", "editFile", "moveFile", "deleteFile", "bash"],
  todos: ["createTodoItem", "findTodoItems", "updateTodoItem"],
  agents: ["spawnAgent", "checkAgentJob", "abortAgent", "chatAgent", "listAgents", "askMainAgent"],
  projects: ["startProject", "projectStatus", "decideGate"],
  people: ["askHuman", "sendFile"],
  schedules: ["scheduleSet", "scheduleList", "scheduleDelete", "scheduleHistory"],
  knowledge: ["loadSkill", "shapes"],
  pages: ["checkLinks"],
} as const;

export type ToolName = (typeof TOOL_GROUPS)[keyof typeof TOOL_GROUPS][number];

export const TOOL_NAMES: readonly ToolName[] = Object.values(TOOL_GROUPS).flat();

/** What a bot gets when its file names no tools. */
export const READ_ONLY_TOOLS: readonly ToolName[] = ["readFile", "listFiles", "searchFiles", "diff"];

/** The names in other products' agent files. An empty list is a product's own housekeeping, which needs no tool here. */
const OTHER_NAMES: Record<string, readonly ToolName[]> = {
  // Squadforge
  subagent_start: ["spawnAgent"],
  subagent_chat: ["chatAgent"],
  subagent_list: ["listAgents"],
  cron_create: ["scheduleSet"],
  cron_list: ["scheduleList"],
  cron_delete: ["scheduleDelete"],
  // Claude Code
  Read: ["readFile"],
  NotebookRead: ["readFile"],
  LS: ["listFiles"],
  Glob: ["listFiles"],
  Grep: ["searchFiles"],
  Write: ["writeFile"],
  Edit: ["editFile", "writeFile"],
  MultiEdit: ["editFile"],
  NotebookEdit: ["editFile"],
  Task: ["spawnAgent", "checkAgentJob"],
  Agent: ["spawnAgent", "checkAgentJob"],
  AskUserQuestion: ["askHuman"],
  Skill: ["loadSkill"],
  TodoWrite: [],
  BashOutput: [],
  KillShell: [],
  // Copilot
  execute: ["bash"],
  shell: ["bash"],
  runCommands: ["bash"],
  runInTerminal: ["bash"],
  "execute/runInTerminal": ["bash"],
  "read/readFile": ["readFile"],
  search: ["listFiles", "searchFiles"],
  codebase: ["listFiles", "searchFiles"],
  "search/codebase": ["listFiles", "searchFiles"],
  changes: ["diff"],
  "search/changes": ["diff"],
  editFiles: ["editFile", "writeFile"],
  "edit/editFiles": ["editFile", "writeFile"],
  "custom-agent": ["spawnAgent", "checkAgentJob"],
  todo: [],
};

/** Names match whatever their case, underscores or hyphens. */
export function foldToolName(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, "");
}

const GRANTS = new Map<string, readonly ToolName[]>([
  ...Object.entries({ ...OTHER_NAMES, ...TOOL_GROUPS }).map(([name, tools]) => [foldToolName(name), tools] as const),
  ...TOOL_NAMES.map((name) => [foldToolName(name), [name]] as const),
]);

/** Whether a bot's file would take this name for a built-in tool, a group, or another product's word for one. */
export function isBuiltInName(name: string): boolean {
  return GRANTS.has(foldToolName(name));
}

/** The canonical names that a name grants. A name that is not known may be a custom tool's, and stays as typed. */
export function toolsNamed(typed: string): readonly string[] {
  return GRANTS.get(foldToolName(typed)) ?? [typed];
}
