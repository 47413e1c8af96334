import type { Bot, Definitions } from "../../core/definitions.ts";
import { type Piece, type ReadDefinition, readFragment, type Section, sectionFile, withIncludes } from "./fragments.ts";
import { type Guide, groundedPrompt } from "./system-prompt.ts";

export interface PromptRequest {
  bot: Bot;
  /** A worker does a phase or a todo, the leader talks to people, and a child works for another bot. */
  role: "worker" | "leader" | "child";
  ending: "finish" | "reply";
  definitions: Definitions;
  tools: { name: string; description: string }[];
  guide?: Guide;
  /** What earlier projects learned. */
  memory?: Guide;
  readDefinition: ReadDefinition;
}

/** The same for every job of a bot in one role, so that the provider's prompt cache serves it. */
export async function composePrompt(request: PromptRequest): Promise<string> {
  const { bot, readDefinition } = request;
  const { home } = request.definitions.settings;
  const lists = listsOf(request);
  const builtIn = builtInSections(request, lists);
  const pieceOf = async (part: Section | "body"): Promise<Piece> => {
    if (part === "body") return bot;
    const file = sectionFile(home, part);
    return (await readFragment(file, readDefinition)) ?? { file, prompt: builtIn[part], include: [] };
  };
  const pieces = await Promise.all(
    partsOf(request).map(async (part) => withIncludes(await pieceOf(part), home, readDefinition)),
  );
  const texts = [...new Map(pieces.flat().map(({ file, prompt }) => [file, prompt])).values()].filter(Boolean);
  const body = texts
    .join("\n\n")
    .replace(/\{(subagents|tools|skills)List\}/g, (_, name: keyof typeof lists) => lists[name] || "None.");
  return groundedPrompt(body, request);
}

function partsOf({ role, tools, definitions }: PromptRequest): (Section | "body")[] {
  if (role === "leader") return ["body", "SUBAGENTS", "TOOLS", "SKILLS"];
  const skills: Section[] = has(tools, "loadSkill") && definitions.skills.size > 0 ? ["SKILLS"] : [];
  return role === "child" ? ["SUBAGENT", "body", "TOOLS", ...skills] : ["body", ...skills];
}

function has(tools: PromptRequest["tools"], wanted: string): boolean {
  return tools.some(({ name }) => name === wanted);
}

function listsOf({ bot, definitions, tools }: PromptRequest) {
  const item = (name: string, text: string) => `- ${name}${text && `: ${text.replace(/\s+/g, " ")}`}`;
  const others = [...definitions.bots.values()].filter(({ id }) => id !== bot.id);
  return {
    subagents: others.map(({ id, description }) => item(id, description)).join("\n"),
    tools: tools.map(({ name, description }) => item(name, description)).join("\n"),
    skills: [...definitions.skills.values()]
      .map(({ id, file, description }) => item(`${id} (${file})`, description))
      .join("\n"),
  };
}

/** The model gets each tool's description with the tool, so the names are enough here. */
function builtInSections({ tools }: PromptRequest, lists: ReturnType<typeof listsOf>): Record<Section, string> {
  const load = has(tools, "loadSkill") ? "load it with loadSkill" : "read its file";
  return {
    SUBAGENT:
      "Another bot gave you this task, and your result goes to it, not to a person. Do that task alone, and make the result complete in itself. Call askMainAgent only for what you cannot find out or decide.",
    SUBAGENTS:
      lists.subagents &&
      "# Other bots\n\nHand work to the bot that fits it, with spawnAgent. It sees only your message, so put in all that it needs. Check its result before you pass it on, and never call work done that has only started.\n\n{subagentsList}",
    TOOLS:
      lists.tools &&
      `# Tools\n\nYou have only these: ${tools.map(({ name }) => name).join(", ")}. Say that you did something only after its call succeeded.`,
    SKILLS: lists.skills && `# Skills\n\nWhen a skill fits the task, ${load} first and follow it.\n\n{skillsList}`,
  };
}
