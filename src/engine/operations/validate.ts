import { posix } from "node:path";
import { isModule, serverGrant, toolsFolder } from "../../agent/extensions/grants.ts";
import { modelProblem } from "../../agent/models/choose-model.ts";
import { readFragment, SECTIONS, sectionFile, withIncludes } from "../../agent/prompt/fragments.ts";
import { readGuide } from "../../agent/prompt/guide.ts";
import { DEFAULT_SETTINGS } from "../../core/default-settings.ts";
import type { Bot } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import { SETTINGS_FILE } from "../../core/layout.ts";
import type { Problem } from "../../core/problem.ts";
import { suggest } from "../../core/suggest.ts";
import { GRANTING_KEYS } from "../../files/bot.ts";
import { botIdOf } from "../../files/bot-id.ts";
import { type Document, readDocument, readYaml } from "../../files/document.ts";
import { soundBot } from "../../files/sound-part.ts";
import { foldToolName, isBuiltInName, TOOL_NAMES } from "../../files/tool-names.ts";
import { definitionFiles } from "../../store/gather-definitions.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { scheduleProblems } from "./schedule-problems.ts";
import { workflowProblems } from "./workflow-problems.ts";

/**
 * All that reading found, and what only shows when files are held against each other.
 * `isUnread` says that the settings have a key which could not be read, so nothing that it may name is called unknown.
 */
export async function validate(snapshot: Snapshot, isUnread = (_key: string) => false): Promise<Problem[]> {
  const { settings } = snapshot.definitions;
  const bots = [...snapshot.definitions.bots.values(), ...(await brokenBots(snapshot))];
  const problems = [...snapshot.problems];
  const documents = new Map<string, Document | undefined>();
  const add = async (file: string, key: string, severity: Problem["severity"], message: string) => {
    if (!documents.has(file)) {
      const bytes = (await snapshot.readDefinition(file)) ?? new Uint8Array();
      documents.set(file, (file.endsWith(".md") ? readDocument : readYaml)(file, bytes).value);
    }
    const document = documents.get(file);
    const written = (key === "tools" && GRANTING_KEYS.find((spelling) => document?.data[spelling])) || key;
    problems.push({ file, line: document?.lineOf([written]) ?? 1, severity, message });
  };

  const hasCopy = snapshot.state.projects.values().some(({ copy }) => copy);
  const hasWorkflow = definitionFiles(snapshot.defined, settings.home).some(({ kind }) => kind === "workflow");
  // A broken project may be one with a copy. If it is not, its own problem says that there is no workflow.
  const hasBrokenProject = snapshot.state.broken.values().some((key) => !key.includes("/"));
  if (!hasWorkflow && !hasCopy && !hasBrokenProject) {
    await add(
      `${settings.home}/workflows`,
      "",
      "error",
      "There is no workflow. Run `forgeline init` to add the squad.",
    );
  }
  for (const { file, model } of [{ file: SETTINGS_FILE, model: settings.model }, ...bots]) {
    const script = model?.match(/^scripted:(.+)/)?.[1];
    const isLost = script && !(await snapshot.readDefinition(script));
    if (!script && isUnread("providers")) continue;
    const problem = isLost ? `The script ${script} does not exist.` : model && modelProblem(model, settings);
    if (problem) await add(file, "model", "error", problem);
  }
  const custom = await quotedInModules(snapshot);
  const offered = [...TOOL_NAMES, ...Object.keys(settings.mcpServers)];
  for (const { file, tools } of isUnread("mcp_servers") ? [] : bots) {
    for (const name of tools) {
      if (isBuiltInName(name) || serverGrant(name, settings) || custom.has(foldToolName(name))) continue;
      await add(
        file,
        "tools",
        "warning",
        `There is no tool "${name}", so it grants nothing. ${suggest(name, offered)}`,
      );
    }
  }
  const ids = bots.map(({ id }) => id);
  if (settings.leader !== DEFAULT_SETTINGS.leader && !ids.includes(settings.leader)) {
    const remedy = suggest(settings.leader, ids);
    await add(SETTINGS_FILE, "leader", "error", `There is no bot "${settings.leader}" to lead. ${remedy}`);
  }
  problems.push(...(await workflowProblems(snapshot)), ...(await scheduleProblems(snapshot)));
  problems.push(...(await fragmentProblems(snapshot, bots)));
  return problems.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

/** What can be read of the bots that are left out of the definitions. */
async function brokenBots({ definitions, defined, readDefinition }: Snapshot): Promise<Bot[]> {
  const { home } = definitions.settings;
  const sound = new Set(definitions.bots.values().map(({ file }) => file));
  const files = definitionFiles(defined, home).filter(({ kind, path }) => kind === "bot" && !sound.has(path));
  const read = async (path: string) =>
    soundBot(path, botIdOf(path, home), (await readDefinition(path)) ?? new Uint8Array()) ?? [];
  return (await Promise.all(files.map(({ path }) => read(path)))).flat();
}

/** No module is run here, so any name that one quotes, or has as its file's, may be a tool's. */
async function quotedInModules({ definitions, defined, readDefinition }: Snapshot): Promise<Set<string>> {
  const names: string[] = [];
  for (const path of defined.keys()) {
    if (!path.startsWith(`${toolsFolder(definitions.settings)}/`) || !isModule(path)) continue;
    const code = String(await readDefinition(path));
    names.push(posix.parse(path).name, ...(code.match(/(?<=["'`])[\w-]+(?=["'`])/g) ?? []));
  }
  return new Set(names.map(foldToolName));
}

/** A fault that several bots reach is reported once. */
async function fragmentProblems({ definitions, defined, readDefinition }: Snapshot, bots: Bot[]): Promise<Problem[]> {
  const { home } = definitions.settings;
  const sections = SECTIONS.map((section) => sectionFile(home, section)).filter((file) => defined.has(file));
  // Reading stops at a fault, so each of a bot's includes is also read alone.
  const alone = bots.flatMap((bot) => bot.include.map((name) => ({ ...bot, include: [name] })));
  const pieces = [...bots, ...alone, ...sections.map((file) => readFragment(file, readDefinition))];
  const readings = pieces.map(async (pending) => {
    const piece = await pending;
    if (piece) await withIncludes(piece, home, readDefinition);
  });
  const found = await Promise.all(
    [...readings, readGuide(readDefinition)].map((reading) =>
      reading.then(
        () => [],
        (error) => (error instanceof Failure ? error.findings : Promise.reject(error)),
      ),
    ),
  );
  const keyOf = ({ file, line, message }: Problem) =>
    `${file}:${bots.some((bot) => bot.file === file) ? message : line}`;
  return [...new Map(found.flat().map((problem) => [keyOf(problem), problem])).values()];
}
