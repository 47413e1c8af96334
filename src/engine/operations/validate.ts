import { posix } from "node:path";
import { isModule, serverGrant, toolsFolder } from "../../agent/extensions/grants.ts";
import { modelProblem } from "../../agent/models/choose-model.ts";
import { readFragment, SECTIONS, sectionFile, withIncludes } from "../../agent/prompt/fragments.ts";
import { readGuide } from "../../agent/prompt/guide.ts";
import { DEFAULT_SETTINGS } from "../../core/default-settings.ts";
import { Failure } from "../../core/failure.ts";
import { SETTINGS_FILE } from "../../core/layout.ts";
import type { Problem } from "../../core/problem.ts";
import { suggest } from "../../core/suggest.ts";
import { toolsListedIn } from "../../files/bot.ts";
import { type Document, readDocument, readYaml } from "../../files/document.ts";
import { foldToolName, isBuiltInName, TOOL_NAMES } from "../../files/tool-names.ts";
import { definitionFiles } from "../../store/gather-definitions.ts";
import type { Repository } from "../../store/repository.ts";
import { type Snapshot, snapshotReader } from "../../store/snapshot.ts";
import { botsOfBrokenWorkflows, endlessLoop } from "./workflow-problems.ts";

/**
 * All that reading found, and what only shows when files are held against each other.
 * `isUnread` says that the settings have a key which could not be read, so nothing that it may name is called unknown.
 */
export async function validate(snapshot: Snapshot, isUnread = (_key: string) => false): Promise<Problem[]> {
  const { settings, bots, workflows } = snapshot.definitions;
  const problems = [...snapshot.problems];
  const documents = new Map<string, Document | undefined>();
  const add = async (file: string, key: string, severity: Problem["severity"], message: string) => {
    if (!documents.has(file)) {
      const bytes = (await snapshot.readDefinition(file)) ?? new Uint8Array();
      documents.set(file, (file.endsWith(".md") ? readDocument : readYaml)(file, bytes).value);
    }
    problems.push({ file, line: documents.get(file)?.lineOf([key]) ?? 1, severity, message });
  };

  const hasCopy = snapshot.state.projects.values().some(({ copy }) => copy);
  if (workflows.size === 0 && !hasCopy && problems.length === 0) {
    await add(
      `${settings.home}/workflows`,
      "",
      "error",
      "There is no workflow. Run `forgeline init` to add the squad.",
    );
  }
  for (const { file, model } of [{ file: SETTINGS_FILE, model: settings.model }, ...bots.values()]) {
    const script = model?.match(/^scripted:(.+)/)?.[1];
    const isLost = script && !(await snapshot.readDefinition(script));
    if (!script && isUnread("providers")) continue;
    const problem = isLost ? `The script ${script} does not exist.` : model && modelProblem(model, settings);
    if (problem) await add(file, "model", "error", problem);
  }
  const custom = await quotedInModules(snapshot);
  const offered = [...TOOL_NAMES, ...Object.keys(settings.mcpServers)];
  for (const { file, tools } of isUnread("mcp_servers") ? [] : [...bots.values(), ...(await brokenBots(snapshot))]) {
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
  if (settings.leader !== DEFAULT_SETTINGS.leader && !bots.has(settings.leader)) {
    const remedy = suggest(settings.leader, [...bots.keys()]);
    await add(SETTINGS_FILE, "leader", "error", `There is no bot "${settings.leader}" to lead. ${remedy}`);
  }
  problems.push(...[...workflows.values()].flatMap(endlessLoop), ...(await botsOfBrokenWorkflows(snapshot)));
  problems.push(...(await fragmentProblems(snapshot)));
  return problems.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

/** The problems in bots/ while the settings or the state's control file keep a snapshot from being read. */
export async function validateWithoutSettings(repository: Repository, commit: string): Promise<Problem[]> {
  const blob = (await repository.list(commit, [SETTINGS_FILE])).get(SETTINGS_FILE) ?? "";
  const text = blob && `${(await repository.read([blob])).get(blob)}`;
  const isUnread = (key: string) => new RegExp(`^[^#\\n]*\\b${key}\\b`, "im").test(text);
  // Any bot may be in those folders.
  if (isUnread("bot_folders") || isUnread("definitions")) return [];
  const list: Repository["list"] = async (...where) =>
    new Map([...(await repository.list(...where))].filter(([path]) => path !== SETTINGS_FILE));
  const read = snapshotReader({ ...repository, list }, { definitionsAt: commit, commitOf: async () => undefined });
  return validate(await read({ fetch: false }), isUnread);
}

async function brokenBots({ definitions, defined, readDefinition }: Snapshot) {
  const sound = new Set(definitions.bots.values().map(({ file }) => file));
  const files = definitionFiles(defined, definitions.settings.home).filter(
    ({ kind, path }) => kind === "bot" && !sound.has(path),
  );
  return Promise.all(
    files.map(async ({ path }) => ({
      file: path,
      tools: toolsListedIn(path, (await readDefinition(path)) ?? new Uint8Array()),
    })),
  );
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
async function fragmentProblems({ definitions, defined, readDefinition }: Snapshot): Promise<Problem[]> {
  const { home } = definitions.settings;
  const sections = SECTIONS.map((section) => sectionFile(home, section)).filter((file) => defined.has(file));
  const pieces = [...definitions.bots.values(), ...sections.map((file) => readFragment(file, readDefinition))];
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
  return [...new Map(found.flat().map((problem) => [`${problem.file}:${problem.line}`, problem])).values()];
}
