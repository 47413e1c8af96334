import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { Failure } from "../core/failure.ts";
import { type ActionSource, MAIN_WORKFLOW } from "./workflow-files.ts";

export const COPY_FOLDER = ".github/actions/forgeline";

const COPIED: ActionSource = { kind: "local", uses: `./${COPY_FOLDER}`, checkout: COPY_FOLDER };
const ADDRESS = /^\w[\w-]*\/[\w.-]+(\/[\w./-]+)?@[\w./+-]+$/;
const GITHUB_COMMIT = /^git\+(?:ssh|https):\/\/(?:[^@/]+@)?github\.com[/:]([\w-]+\/[\w.-]+?)(?:\.git)?#([0-9a-f]{40})$/;

/** In order: what was asked for, what the repository already uses, where Forgeline was installed from, a copy. */
export function chooseAction(root: string, packageDir: string, asked: string | undefined): ActionSource {
  if (asked === "copy") return COPIED;
  if (asked !== undefined && !ADDRESS.test(asked)) {
    throw new Failure(
      `${JSON.stringify(asked)} is not an Action's address. Give --action owner/repository@commit, or --action copy to keep the Action in this repository.`,
    );
  }
  const uses = asked ?? alreadyUsed(root) ?? installedFrom(packageDir);
  if (uses === "./") return { kind: "local", uses, checkout: "dist" };
  return uses !== undefined && ADDRESS.test(uses) ? { kind: "address", uses } : COPIED;
}

export const isCopy = (source: ActionSource) => source.uses === COPIED.uses;

/** Starts, from the repository's root, the very version that the workflows run. The package is in no registry. */
export function commandFor({ kind, uses }: ActionSource): string {
  if (kind === "local") return `node ${posix.join(uses, "dist/cli.js")}`;
  const [, repository, folder, ref] = /^([^/]+\/[^/@]+)(?:\/(.+))?@(.+)$/.exec(uses) ?? [];
  return `npx --yes github:${repository}#${ref}${folder ? `::path:${folder}` : ""}`;
}

function alreadyUsed(root: string): string | undefined {
  const file = join(root, MAIN_WORKFLOW);
  return existsSync(file) ? /- id: forgeline\s+uses: ["']?([^\s"']+)/.exec(readFileSync(file, "utf8"))?.[1] : undefined;
}

/** npm and npx note a git install's commit in node_modules/.package-lock.json. A global install leaves no note. */
export function installedFrom(packageDir: string): string | undefined {
  const file = join(dirname(packageDir), ".package-lock.json");
  if (!existsSync(file)) return undefined;
  const { packages } = JSON.parse(readFileSync(file, "utf8"));
  const match = GITHUB_COMMIT.exec(packages?.[`node_modules/${basename(packageDir)}`]?.resolved ?? "");
  return match ? `${match[1]}@${match[2]}` : undefined;
}
