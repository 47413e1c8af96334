import { DEFAULT_SETTINGS } from "../core/default-settings.ts";
import type { Bot, Definitions, Workflow } from "../core/definitions.ts";
import { Failure } from "../core/failure.ts";
import type { Listing } from "../core/git-terms.ts";
import { BOTS_FOLDER, SETTINGS_FILE } from "../core/layout.ts";
import type { Problem } from "../core/problem.ts";
import { suggest } from "../core/suggest.ts";
import type { Lookup, Wanted } from "./parse-cache.ts";

export const DEFINITION_PATHS = [SETTINGS_FILE, BOTS_FOLDER];

export function definitionFiles(listing: Listing): Wanted[] {
  return [...listing].flatMap(([path, blob]): Wanted[] => {
    if (path === SETTINGS_FILE) return [{ kind: "settings", path, blob }];
    if (/^bots\/workflows\/[^/]+\.ya?ml$/.test(path)) return [{ kind: "workflow", path, blob }];
    const isBot = /^bots\/(?!(workflows|prompts|skills|tools)\/)([^/]+\/)?[^/]+\.md$/.test(path);
    return isBot && !/\/readme\.md$/i.test(path) ? [{ kind: "bot", path, blob }] : [];
  });
}

/** Throws when the settings are broken, since everything depends on them. Any other broken file is left out. */
export function gatherDefinitions(files: Wanted[], lookup: Lookup): { definitions: Definitions; problems: Problem[] } {
  const { value: settings, problems: findings } = lookup("settings", SETTINGS_FILE) ?? {
    value: DEFAULT_SETTINGS,
    problems: [],
  };
  if (!settings) throw new Failure(`Nothing can run until ${SETTINGS_FILE} is fixed.`, { findings });

  const bots = new Map<string, Bot>();
  const workflows = new Map<string, Workflow>();
  const problems = files.flatMap(({ kind, path }) => lookup(kind, path)?.problems ?? []);
  const add = <T extends { id: string; file: string }>(all: Map<string, T>, item: T) => {
    const twin = all.get(item.id);
    if (twin) problems.push(error(item.file, 1, `${twin.file} already defines "${item.id}". Remove one of them.`));
    else all.set(item.id, item);
  };
  for (const { kind, path } of files) {
    const bot = kind === "bot" && lookup(kind, path)?.value;
    if (bot) add(bots, bot);
    const workflow = kind === "workflow" && lookup(kind, path)?.value;
    if (workflow) add(workflows, { ...workflow, nodes: new Map(workflow.nodes.map((node) => [node.id, node])) });
  }

  for (const { file, nodes } of workflows.values()) {
    for (const node of nodes.values()) {
      if (node.kind !== "task" || bots.has(node.bot)) continue;
      const isBroken = files.some(({ path }) => path === `${BOTS_FOLDER}/${node.bot}.md`);
      const remedy = isBroken ? "Its file has errors." : suggest(node.bot, [...bots.keys()]);
      problems.push(error(file, node.line, `Node "${node.id}" has no bot "${node.bot}" to run it. ${remedy}`));
    }
  }
  return { definitions: { settings, bots, workflows }, problems };
}

function error(file: string, line: number, message: string): Problem {
  return { file, line, severity: "error", message };
}
