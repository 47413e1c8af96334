import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Settings } from "../core/definitions.ts";
import { Failure } from "../core/failure.ts";
import { COPY_FOLDER } from "./choose-action.ts";
import { passedKeys } from "./model-keys.ts";
import { filesUnder } from "./occupied-folders.ts";
import { NPM_IGNORE } from "./packaging.ts";
import { needWholeInstall } from "./whole-install.ts";
import { type ActionSource, workflowFiles } from "./workflow-files.ts";

/** Holds the schemas and the record of what was shipped. It is below .github, where no bot can write. */
export const OWN_FOLDER = ".github/forgeline";

export type Files = Record<string, string | Buffer>;

interface Destination {
  packageDir: string;
  source: ActionSource;
  defaultBranch: string;
  settings: Settings;
}

/** The squad, the schemas and the GitHub workflows, by their path in the user's repository. */
export function shippedFiles({ packageDir, source, defaultBranch, settings }: Destination): Record<string, string> {
  needWholeInstall(packageDir);
  const { home } = settings;
  const squad = Object.entries(packaged(packageDir, "bots", home)).map(([path, content]) => [
    path,
    path.startsWith(`${home}/workflows/`) ? `${schemaLine(path, "workflow")}\n${content}` : `${content}`,
  ]);
  const schemas = Object.entries(packaged(packageDir, "dist/schemas", OWN_FOLDER));
  return {
    ...Object.fromEntries([...squad, ...schemas.map(([path, content]) => [path, `${content}`])]),
    ...workflowFiles({ source, defaultBranch, home, statePath: settings.state.path, keys: passedKeys(settings) }),
  };
}

/** The comment by which an editor finds a YAML file's schema. */
export function schemaLine(file: string, schema: "settings" | "workflow"): string {
  return `# yaml-language-server: $schema=${posix.relative(posix.dirname(file), `${OWN_FOLDER}/${schema}.schema.json`)}`;
}

export function actionCopy(packageDir: string): Files {
  return {
    [`${COPY_FOLDER}/.gitignore`]: "# Rules such as dist/ or *.js must not drop any part of the Action.\n!*\n",
    [`${COPY_FOLDER}/.npmignore`]: NPM_IGNORE,
    [`${COPY_FOLDER}/.gitattributes`]: "dist/** linguist-generated -diff -text\n",
    ...packaged(packageDir, "dist", `${COPY_FOLDER}/dist`),
    // AGENTS.md sends agents to the copy for these.
    ...packaged(packageDir, "templates/guides", `${COPY_FOLDER}/templates/guides`),
    // Written last, since it marks the copy as complete.
    [`${COPY_FOLDER}/action.yml`]: readFileSync(join(packageDir, "action.yml")),
  };
}

/** The files below `from` in `dir`, as they would be named below `to`. */
export function packaged(dir: string, from: string, to: string): Files {
  const folder = join(dir, from);
  if (!existsSync(folder)) {
    throw new Failure(
      `${dir} has no ${from}/. Run this from a whole install of Forgeline, and in a clone of it run \`npm run bundle\` first.`,
    );
  }
  return Object.fromEntries(filesUnder(folder).map((path) => [`${to}/${path}`, readFileSync(join(folder, path))]));
}

export function writeFile(root: string, path: string, content: string | Buffer): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), content);
}
