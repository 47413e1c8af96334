import { lstatSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { modelProblem } from "../agent/models/choose-model.ts";
import type { Settings } from "../core/definitions.ts";
import { Failure } from "../core/failure.ts";
import { SETTINGS_FILE } from "../core/layout.ts";
import { readYaml } from "../files/document.ts";
import { readSettings } from "../files/settings.ts";
import { AGENTS_FILE, agentNotes, notesFile, readNotes, writeNotes } from "./agent-notes.ts";
import { COPY_FOLDER, chooseAction, isCopy } from "./choose-action.ts";
import { fingerprint, INSTALLED_FILE, listingOf, readInstalled, refuseOlder, writeInstalled } from "./installed.ts";
import { nextSteps } from "./next-steps.ts";
import {
  freeHome,
  freeStatePath,
  holdsOnlyState,
  refuseBlockedPath,
  refuseUnchosenFolders,
} from "./occupied-folders.ts";
import { NPM_IGNORE, publishesEverything } from "./packaging.ts";
import { type ProposedCommands, proposeCommands } from "./propose-commands.ts";
import { runGit } from "./run-git.ts";
import { scalar } from "./scalar.ts";
import { settingsFile } from "./settings-file.ts";
import { actionCopy, type Files, shippedFiles, writeFile } from "./shipped-files.ts";
import { ensureStateBranch } from "./state-branch.ts";

export interface InitOptions {
  /** The top of the user's checkout. */
  root: string;
  /** The folder that holds Forgeline's own bots/, action.yml and dist/. */
  packageDir: string;
  /** `owner/repository@ref`, or `copy`. */
  action?: string;
  stateBranch?: string;
  protectedBranch?: boolean;
  defaultBranch: string;
  model?: string;
  /** Left out, they are guessed from the files. */
  commands?: ProposedCommands;
}

export interface InitResult {
  /** Paths from the root. The copy of the Action counts as one. */
  written: string[];
  kept: string[];
  action: { kind: "address"; uses: string } | { kind: "copied" };
  /** Left out when the state is on the default branch. */
  stateBranch?: string;
  statePath: string;
  /** The folder of the definitions. */
  home: string;
  /** Each is a sentence. Any further lines are shell commands. */
  nextSteps: string[];
}

/** Adds what is missing and overwrites nothing. Input is checked before the first write. */
export async function init(options: InitOptions): Promise<InitResult> {
  const { root, packageDir, defaultBranch, protectedBranch = false } = options;
  if (!runGit(root, ["rev-parse", "--show-toplevel"]).ok) {
    throw new Failure(`${root} is not a git checkout. Run init in your repository, or run \`git init\` first.`);
  }
  const exists = (path: string) => lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;
  const source = chooseAction(root, packageDir, options.action);
  const { text, settings, stateBranch } = chooseSettings(options, exists(SETTINGS_FILE));
  const statePath = settings.state.path;

  const installed = readInstalled(root) ?? { version, files: {} };
  refuseOlder(version, installed);
  const shipped = shippedFiles({ packageDir, source, defaultBranch, settings });
  const files: Files = { [SETTINGS_FILE]: text, ...shipped };
  if (!stateBranch && publishesEverything(root) && holdsOnlyState(join(root, statePath))) {
    files[`${statePath}/.npmignore`] = NPM_IGNORE;
  }
  const copies = isCopy(source);
  // An earlier copy is kept whole: chunks of two versions do not mix.
  const copy = copies && !exists(`${COPY_FOLDER}/action.yml`) ? actionCopy(packageDir) : undefined;
  const all = Object.entries({ ...files, ...copy });
  for (const [path] of all) refuseBlockedPath(root, path);

  const paths = [...Object.keys(files), ...(copies ? [COPY_FOLDER] : [])];
  const kept = paths.filter((path) => (path === COPY_FOLDER ? !copy : exists(path)));
  const stateBranchIs = stateBranch && ensureStateBranch(root, stateBranch, statePath);
  for (const [path, content] of all) if (!exists(path)) writeFile(root, path, content);

  const matches = (path: string, content: string) =>
    statSync(join(root, path), { throwIfNoEntry: false })?.isFile() &&
    fingerprint(readFileSync(join(root, path))) === fingerprint(content);
  const differing = Object.entries(shipped).flatMap(([path, content]) => (matches(path, content) ? [] : [path]));
  for (const [path, content] of Object.entries(shipped))
    if (!differing.includes(path)) installed.files[path] = fingerprint(content);
  if (copy) installed.files[COPY_FOLDER] = fingerprint(listingOf(copy));

  const notes = notesFile(root);
  if (notes) paths.push(notes);
  if (notes && readNotes(root)) kept.push(notes);
  else if (notes) {
    writeNotes(root, agentNotes(source));
    installed.files[AGENTS_FILE] = fingerprint(agentNotes(source));
  }
  paths.push(INSTALLED_FILE);
  if (!writeInstalled(root, installed)) kept.push(INSTALLED_FILE);

  const missingSettings = [];
  if (stateBranch && stateBranch !== settings.state.branch) {
    missingSettings.push(`state: { branch: ${scalar(stateBranch)}, path: ${scalar(statePath)} }`);
  }
  if (options.model && options.model !== settings.model) missingSettings.push(`model: ${scalar(options.model)}`);
  return {
    written: paths.filter((path) => !kept.includes(path)),
    kept,
    action: source.kind === "address" ? source : { kind: "copied" },
    stateBranch,
    statePath,
    home: settings.home,
    nextSteps: nextSteps({
      root,
      paths,
      differing: differing.filter((path) => path.startsWith(".github/workflows/")),
      skippedNotes: !notes,
      missingSettings,
      settings,
      source,
      defaultBranch,
      protectedBranch,
      unpushedStateBranch: stateBranchIs === "local" ? stateBranch : undefined,
    }),
  };
}

function chooseSettings(options: InitOptions, hasFile: boolean) {
  const { root, model } = options;
  const kept = hasFile ? readFileSync(join(root, SETTINGS_FILE)) : undefined;
  const existing = kept && parseKeptSettings(kept);
  const stateBranch = chooseStateBranch(options, existing?.state.branch);
  const statePath = existing?.state.path ?? freeStatePath(root);
  if (kept && !readInstalled(root)) refuseUnchosenFolders(root, readYaml(SETTINGS_FILE, kept).value?.data, stateBranch);
  const home = existing?.home ?? freeHome(root);
  const text = Buffer.from(
    settingsFile({ model, stateBranch, statePath, home, ...(options.commands ?? proposeCommands(root)) }),
  );
  // Reading the new text checks the options, even where an existing file is kept in its place.
  const fresh = readSettings(SETTINGS_FILE, text);
  if (!fresh.value) throw new Failure(fresh.problems.map(({ message }) => message).join("\n"));
  const settings = existing ?? fresh.value;
  const problem = model && modelProblem(model, settings);
  if (problem) throw new Failure(problem);
  return { text, settings, stateBranch };
}

function parseKeptSettings(bytes: Buffer): Settings {
  const { value, problems } = readSettings(SETTINGS_FILE, bytes);
  if (!value) throw new Failure(`${SETTINGS_FILE} has errors. Fix them, then run init again.`, { findings: problems });
  return value;
}

function chooseStateBranch(options: InitOptions, configured: string | undefined): string | undefined {
  const { stateBranch: asked, defaultBranch, protectedBranch } = options;
  if (asked !== undefined && configured !== undefined && asked !== configured) {
    throw new Failure(
      `${SETTINGS_FILE} keeps the state on "${configured}", not "${asked}". Edit state.branch there, or leave the option out.`,
    );
  }
  const branch = configured ?? asked ?? (protectedBranch ? "forgeline-state" : defaultBranch);
  if (branch !== defaultBranch) return branch;
  if (protectedBranch) {
    throw new Failure(`"${branch}" is protected, so it cannot hold the state. Use another, such as forgeline-state.`);
  }
  return undefined;
}
