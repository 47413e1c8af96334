import { existsSync, lstatSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Settings } from "../core/definitions.ts";
import { Failure } from "../core/failure.ts";
import { AGENTS_FILE, agentNotes, notesFile, readNotes, writeNotes } from "./agent-notes.ts";
import { COPY_FOLDER, chooseAction, installedFrom, isCopy } from "./choose-action.ts";
import {
  asSaved,
  fingerprint,
  type Installed,
  listingOf,
  readInstalled,
  recordedFiles,
  refuseOlder,
  writeInstalled,
} from "./installed.ts";
import { refuseBlockedPath } from "./occupied-folders.ts";
import { actionCopy, packaged, shippedFiles, writeFile } from "./shipped-files.ts";
import type { ActionSource } from "./workflow-files.ts";

export interface UpgradeOptions {
  root: string;
  packageDir: string;
  /** Of the Forgeline in `packageDir`. */
  version: string;
  defaultBranch: string;
  settings: Settings;
  /** `owner/repository@ref`, or `copy`. */
  action?: string;
  dryRun?: boolean;
}

export type FileOutcome =
  /** `deleted` is by the user, and stays so. `retired` is no longer shipped, and is left in place. */
  | { path: string; outcome: "current" | "added" | "refreshed" | "deleted" | "retired" }
  /** `repointed` says that the Action's address in it was replaced, and nothing else. */
  | { path: string; outcome: "edited"; diff: string; repointed: boolean };

export interface Upgrade {
  /** The version that last wrote the files, if it left a record. */
  from?: string;
  source: ActionSource;
  /** The workflows' address was kept because no newer one is known. */
  keptAddress: boolean;
  files: FileOutcome[];
}

/** Something that is shipped and replaced as a whole: a file, the copy of the Action, or the lines in AGENTS.md. */
interface Piece {
  path: string;
  shipped: string;
  found: string | undefined;
  write(text: string): void;
}

/** Changes the working tree only. Everything is read and checked before the first write. */
export function upgrade(options: UpgradeOptions): Upgrade {
  const { root, version } = options;
  const installed = readInstalled(root);
  refuseOlder(version, installed);
  const before = chooseAction(root, options.packageDir, undefined);
  const { source, keptAddress } = chooseSource(options, before, installed);
  const recorded = recordedFiles(root, installed, options.settings.home);
  const pieces = piecesOf(options, source);
  const steps = pieces.map((piece) => {
    // Workflows that now run the copy cannot do without it.
    const isNeeded = piece.path === COPY_FOLDER && !isCopy(before);
    const repoint = (text: string) => repointed(piece.path, text, before, source);
    return { piece, ...stepFor(piece, isNeeded && !piece.found ? undefined : recorded[piece.path], repoint) };
  });
  const retired = Object.keys(recorded).filter(
    (path) => !pieces.some((piece) => piece.path === path) && existsSync(join(root, path)),
  );

  if (!options.dryRun) {
    for (const { piece, text } of steps) if (text !== undefined) piece.write(text);
    const fresh = steps.filter(({ file }) => file.outcome !== "edited" && file.outcome !== "deleted");
    const files = Object.fromEntries(fresh.map(({ piece }) => [piece.path, fingerprint(piece.shipped)]));
    writeInstalled(root, { version, files: { ...recorded, ...files } });
  }
  const files = [...steps.map(({ file }) => file), ...retired.map((path) => ({ path, outcome: "retired" as const }))];
  return { from: installed?.version, source, keptAddress, files };
}

export function diffToShipped(path: string, found: string, shipped: string): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(path, path, asSaved(found), shipped, "yours", "shipped", options);
}

function stepFor(
  { path, shipped, found }: Piece,
  recorded: string | undefined,
  repoint: (text: string) => string,
): { file: FileOutcome; text?: string } {
  if (found === undefined)
    return recorded ? { file: { path, outcome: "deleted" } } : { file: { path, outcome: "added" }, text: shipped };
  if (fingerprint(found) === fingerprint(shipped)) return { file: { path, outcome: "current" } };
  if (fingerprint(found) === recorded) return { file: { path, outcome: "refreshed" }, text: shipped };
  const text = repoint(found);
  const diff = diffToShipped(path, text, shipped);
  return {
    file: { path, outcome: "edited", diff, repointed: text !== found },
    text: text === found ? undefined : text,
  };
}

/** An edited workflow gets the new address too, or two versions would work on one state. */
function repointed(path: string, text: string, before: ActionSource, after: ActionSource): string {
  if (!path.startsWith(".github/workflows/") || after.kind !== "address") return text;
  return text.replace(/(?<=\buses: +["']?)[^\s"']+/g, (uses) => (uses === before.uses ? after.uses : uses));
}

function chooseSource(
  { root, packageDir, action, version }: UpgradeOptions,
  before: ActionSource,
  installed?: Installed,
) {
  const asked = action ?? (before.kind === "address" ? installedFrom(packageDir) : undefined);
  const keptAddress = before.kind === "address" && asked === undefined;
  if (keptAddress && installed && installed.version !== version) {
    throw new Failure(
      `The workflows run ${before.uses}, and this install does not say where Forgeline ${version} is. Give --action owner/repository@commit, or --action copy to keep the Action in this repository.`,
    );
  }
  return { source: chooseAction(root, packageDir, asked), keptAddress };
}

function piecesOf(options: UpgradeOptions, source: ActionSource): Piece[] {
  const { root, packageDir } = options;
  const pieces = Object.entries(shippedFiles({ ...options, source })).map(([path, shipped]): Piece => {
    refuseBlockedPath(root, path);
    if (lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile() === false) {
      throw new Failure(`${path} is a link or a folder, so it cannot be upgraded. Make it a file, or delete it.`);
    }
    const found = existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined;
    return { path, shipped, found, write: (text) => writeFile(root, path, text) };
  });
  if (notesFile(root)) {
    const write = (text: string) => writeNotes(root, text);
    pieces.push({ path: AGENTS_FILE, shipped: agentNotes(source), found: readNotes(root), write });
  }
  if (isCopy(source)) pieces.push(copyPiece(root, packageDir));
  return pieces;
}

function copyPiece(root: string, packageDir: string): Piece {
  refuseBlockedPath(root, `${COPY_FOLDER}/action.yml`);
  const copy = actionCopy(packageDir);
  // With no action.yml, it is what an interrupted run left.
  const isThere = existsSync(join(root, COPY_FOLDER, "action.yml"));
  return {
    path: COPY_FOLDER,
    shipped: listingOf(copy),
    found: isThere ? listingOf(packaged(root, COPY_FOLDER, COPY_FOLDER)) : undefined,
    write() {
      rmSync(join(root, COPY_FOLDER), { recursive: true, force: true });
      for (const [path, content] of Object.entries(copy)) writeFile(root, path, content);
    },
  };
}
