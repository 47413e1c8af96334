import { BUILT_IN_PROVIDERS, DEFAULT_SETTINGS } from "../core/default-settings.ts";
import {
  ANY_WORKFLOW,
  type Bot,
  type Definitions,
  type Settings,
  type Skill,
  type Workflow,
} from "../core/definitions.ts";
import { Failure } from "../core/failure.ts";
import type { Listing } from "../core/git-terms.ts";
import { SETTINGS_FILE } from "../core/layout.ts";
import type { Problem } from "../core/problem.ts";
import { withNodeMap } from "../core/projects/workflow-of.ts";
import type { State } from "../core/records.ts";
import { suggest } from "../core/suggest.ts";
import { botIdOf, isForeign } from "../files/bot-id.ts";
import type { Lookup, Wanted } from "./parse-cache.ts";

/** The files that are parsed. Fragments, tools and a skill's other files are read by the job that needs them. */
export function definitionFiles(listing: Listing, home: string): Wanted[] {
  return [...listing].flatMap(([path, blob]): Wanted[] => {
    if (path === SETTINGS_FILE) return [{ kind: "settings", path, blob }];
    if (isForeign(path, home)) return [];
    const inside = path.slice(home.length + 1);
    if (/^workflows\/[^/]+\.ya?ml$/.test(inside)) return [{ kind: "workflow", path, blob }];
    if (/^skills\/[^/]+\/SKILL\.md$/.test(inside)) return [{ kind: "skill", path, blob }];
    const isBot = /^(?!(workflows|prompts|skills|tools|servers)\/)([^/]+\/)?[^/]+$/.test(inside);
    return isBot && isAgentFile(path) ? [{ kind: "bot", path, blob }] : [];
  });
}

/** The bots in a listing of the settings' `botFolders`. */
export function foreignFiles(listing: Listing): Wanted[] {
  return [...listing].flatMap(([path, blob]): Wanted[] => (isAgentFile(path) ? [{ kind: "bot", path, blob }] : []));
}

function isAgentFile(path: string): boolean {
  return path.endsWith(".md") && !/\/readme\.md$/i.test(path);
}

/** Throws when the settings are broken, since everything depends on them. */
export function settingsIn(lookup: Lookup): Settings {
  const { value, problems } = lookup("settings", SETTINGS_FILE) ?? { value: DEFAULT_SETTINGS, problems: [] };
  if (!value) throw new Failure(`Nothing can run until ${SETTINGS_FILE} is fixed.`, { findings: problems });
  return value;
}

/** A broken file is left out. */
export function gatherDefinitions(files: Wanted[], lookup: Lookup): { definitions: Definitions; problems: Problem[] } {
  const settings = settingsIn(lookup);
  const { home } = settings;
  const skills = new Map<string, Skill>();
  const bots = new Map<string, Bot>();
  const workflows = new Map<string, Workflow>();
  const problems = files.flatMap(({ kind, path }) => lookup(kind, path)?.problems ?? []);
  const add = <T extends { id: string; file: string }>(all: Map<string, T>, item: T) => {
    const twin = all.get(item.id);
    if (twin) problems.push(error(item.file, 1, `${twin.file} already defines "${item.id}". Remove one of them.`));
    else all.set(item.id, item);
  };
  // A file of our own keeps its name even while it is broken, or a bot with other powers would stand in for it.
  const own = new Set(
    files.filter(({ kind, path }) => kind === "bot" && !isForeign(path, home)).map(({ path }) => botIdOf(path, home)),
  );
  for (const { kind, path } of files) {
    const unnamed = kind === "bot" && lookup(kind, path)?.value;
    const bot = unnamed && named(unnamed, botIdOf(path, home));
    if (bot && !isForeign(path, home)) add(bots, bot);
    else if (bot && !own.has(bot.id)) add(bots, withKnownModel(bot, settings, problems));
    const skill = kind === "skill" && lookup(kind, path)?.value;
    if (skill) add(skills, skill);
    const workflow = kind === "workflow" && lookup(kind, path)?.value;
    if (workflow) add(workflows, withNodeMap(workflow));
  }

  for (const { file, on = [] } of workflows.values()) {
    for (const { workflow, line } of on.filter(
      ({ workflow }) => workflow !== ANY_WORKFLOW && !workflows.has(workflow),
    )) {
      const remedy = suggest(workflow, [...workflows.keys(), ANY_WORKFLOW]);
      problems.push(error(file, line, `There is no usable workflow "${workflow}" to wait for. ${remedy}`));
    }
  }
  return { definitions: { settings, bots, workflows, skills }, problems };
}

/** With no bot at all, a workflow that no ordinary project follows is for step mode, which needs none. */
export function missingBots(
  { settings, bots, workflows }: Definitions,
  files: Wanted[],
  { projects }: State,
): Problem[] {
  const problems: Problem[] = [];
  const hasBots = files.some(({ kind }) => kind === "bot");
  for (const { id, file, nodes } of workflows.values()) {
    if (!hasBots && ![...projects.values()].some(({ workflow, mode }) => workflow === id && !mode)) continue;
    for (const node of nodes.values()) {
      if (node.kind !== "task" || bots.has(node.bot)) continue;
      const isBroken = files.some(({ kind, path }) => kind === "bot" && botIdOf(path, settings.home) === node.bot);
      const remedy = isBroken ? "Its file has errors." : suggest(node.bot, [...bots.keys()]);
      problems.push(error(file, node.line, `Node "${node.id}" has no bot "${node.bot}" to run it. ${remedy}`));
    }
  }
  return problems;
}

function named(bot: Bot, id: string): Bot {
  return { ...bot, id, name: bot.name || id };
}

/** Another product's name for a model, such as llama3:8b, may look like one of ours. */
function withKnownModel(bot: Bot, { providers }: Settings, problems: Problem[]): Bot {
  const { model, ...rest } = bot;
  const provider = model?.split(":")[0];
  if (!provider || BUILT_IN_PROVIDERS.includes(provider) || Object.hasOwn(providers, provider)) return bot;
  const message = `There is no provider "${provider}", so the default model is used. Add it under "providers" in ${SETTINGS_FILE}.`;
  problems.push({ file: bot.file, line: 1, severity: "warning", message });
  return rest;
}

function error(file: string, line: number, message: string): Problem {
  return { file, line, severity: "error", message };
}
