import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { modelProblem } from "../agent/models/choose-model.ts";
import type { Settings } from "../core/definitions.ts";
import { Failure } from "../core/failure.ts";
import { readSettings } from "../files/settings.ts";
import { COPY_FOLDER, chooseAction } from "./choose-action.ts";
import { passedKeys } from "./model-keys.ts";
import { nextSteps } from "./next-steps.ts";
import { filesUnder, freeStatePath, refuseBlockedPath, refuseForeignBots } from "./occupied-folders.ts";
import { proposeCommands } from "./propose-commands.ts";
import { runGit } from "./run-git.ts";
import { scalar } from "./scalar.ts";
import { settingsFile } from "./settings-file.ts";
import { ensureStateBranch } from "./state-branch.ts";
import { workflowFiles } from "./workflow-files.ts";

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
}

export interface InitResult {
  /** Paths from the root. The copy of the Action counts as one. */
  written: string[];
  kept: string[];
  action: { kind: "address"; uses: string } | { kind: "copied" };
  /** Left out when the state is on the default branch. */
  stateBranch?: string;
  statePath: string;
  /** Each is a sentence. Any further lines are shell commands. */
  nextSteps: string[];
}

type Files = Record<string, string | Buffer>;

const SETTINGS = "forgeline.yml";

/** Adds what is missing and changes nothing that exists. Input is checked before the first write. */
export async function init(options: InitOptions): Promise<InitResult> {
  const { root, packageDir, defaultBranch, protectedBranch = false } = options;
  if (!runGit(root, ["rev-parse", "--show-toplevel"]).ok) {
    throw new Failure(`${root} is not a git checkout. Run init in your repository, or run \`git init\` first.`);
  }
  const exists = (path: string) => lstatSync(join(root, path), { throwIfNoEntry: false }) !== undefined;
  const source = chooseAction(root, packageDir, options.action);
  if (!exists(SETTINGS)) refuseForeignBots(root);
  const { text, settings, stateBranch } = chooseSettings(options, exists(SETTINGS));
  const statePath = settings.state.path;

  const workflows = workflowFiles({ source, defaultBranch, statePath, keys: passedKeys(settings) });
  const files: Files = { [SETTINGS]: text, ...packaged(packageDir, "bots", ""), ...workflows };
  const copies = source.kind === "local" && source.checkout === COPY_FOLDER;
  // An earlier copy is kept whole: chunks of two versions do not mix.
  const copy = copies && !exists(`${COPY_FOLDER}/action.yml`) ? actionCopy(packageDir) : undefined;
  const all = Object.entries({ ...files, ...copy });
  for (const [path] of all) refuseBlockedPath(root, path);

  const paths = [...Object.keys(files), ...(copies ? [COPY_FOLDER] : [])];
  const kept = paths.filter((path) => (path === COPY_FOLDER ? !copy : exists(path)));
  const stateBranchIs = stateBranch && ensureStateBranch(root, stateBranch, statePath);
  for (const [path, content] of all.filter(([path]) => !exists(path))) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { flag: "wx" });
  }

  const onDisk = (path: string) => readFileSync(join(root, path), "utf8").replaceAll("\r\n", "\n");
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
    nextSteps: nextSteps({
      root,
      paths,
      differing: Object.keys(workflows).filter((path) => onDisk(path) !== workflows[path]),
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
  const kept = hasFile ? readFileSync(join(root, SETTINGS)) : undefined;
  const existing = kept && parseKeptSettings(kept);
  const stateBranch = chooseStateBranch(options, existing?.state.branch);
  const statePath = existing?.state.path ?? freeStatePath(root);
  const text = Buffer.from(settingsFile({ model, stateBranch, statePath, ...proposeCommands(root) }));
  // Reading the new text checks the options, even where an existing file is kept in its place.
  const fresh = readSettings(SETTINGS, text);
  if (!fresh.value) throw new Failure(fresh.problems.map(({ message }) => message).join("\n"));
  const settings = existing ?? fresh.value;
  const problem = model && modelProblem(model, settings);
  if (problem) throw new Failure(problem);
  return { text, settings, stateBranch };
}

function parseKeptSettings(bytes: Buffer): Settings {
  const { value, problems } = readSettings(SETTINGS, bytes);
  if (!value) throw new Failure(`${SETTINGS} has errors. Fix them, then run init again.`, { findings: problems });
  return value;
}

function chooseStateBranch(options: InitOptions, configured: string | undefined): string | undefined {
  const { stateBranch: asked, defaultBranch, protectedBranch } = options;
  if (asked !== undefined && configured !== undefined && asked !== configured) {
    throw new Failure(
      `${SETTINGS} keeps the state on "${configured}", not "${asked}". Edit state.branch there, or leave the option out.`,
    );
  }
  const branch = configured ?? asked ?? (protectedBranch ? "forgeline-state" : defaultBranch);
  if (branch !== defaultBranch) return branch;
  if (protectedBranch) {
    throw new Failure(`"${branch}" is protected, so it cannot hold the state. Use another, such as forgeline-state.`);
  }
  return undefined;
}

function packaged(packageDir: string, folder: string, prefix: string): Files {
  const from = join(packageDir, folder);
  return Object.fromEntries(
    filesUnder(from).map((path) => [`${prefix}${folder}/${path}`, readFileSync(join(from, path))]),
  );
}

function actionCopy(packageDir: string): Files {
  if (!existsSync(join(packageDir, "dist/action.js"))) {
    throw new Failure(`${packageDir} has no dist/action.js to copy. Run \`npm run bundle\` there, or give --action.`);
  }
  return {
    [`${COPY_FOLDER}/.gitignore`]: "# Rules such as dist/ or *.js must not drop any part of the Action.\n!*\n",
    [`${COPY_FOLDER}/.gitattributes`]: "dist/** linguist-generated -diff -text\n",
    ...packaged(packageDir, "dist", `${COPY_FOLDER}/`),
    // Written last, since it marks the copy as complete.
    [`${COPY_FOLDER}/action.yml`]: readFileSync(join(packageDir, "action.yml")),
  };
}
