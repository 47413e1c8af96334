import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { digest } from "../core/digest.ts";
import { EXIT, Failure } from "../core/failure.ts";
import { type Files, OWN_FOLDER, writeFile } from "./shipped-files.ts";

export const INSTALLED_FILE = `${OWN_FOLDER}/installed.json`;

const schema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ version: v.string(), files: v.record(v.string(), v.string()) }),
);

/** The fingerprint of each file as Forgeline last wrote it. A file that has another now was edited. */
export type Installed = v.InferOutput<typeof schema>;

export function readInstalled(root: string): Installed | undefined {
  const file = join(root, INSTALLED_FILE);
  if (!existsSync(file)) return undefined;
  const result = v.safeParse(schema, asSaved(readFileSync(file)));
  if (result.success) return result.output;
  throw new Failure(
    `${INSTALLED_FILE} is damaged. Restore it, or delete it: each file that differs from the shipped one then counts as edited.`,
  );
}

/** An older version would put its own files among the newer ones. */
export function refuseOlder(version: string, installed: Installed | undefined): void {
  if (!installed || installed.version.localeCompare(version, "en", { numeric: true }) <= 0) return;
  throw new Failure(
    `This repository has the files of Forgeline ${installed.version}, and this is the older ${version}. Upgrade Forgeline, and run this from the newer one.`,
    { exit: EXIT.conflict },
  );
}

/** The fingerprints by today's paths. Those of a squad that has left its folder follow it to `home`. */
export function recordedFiles(root: string, installed: Installed | undefined, home: string): Installed["files"] {
  const files = Object.entries(installed?.files ?? {});
  const homes = files
    .flatMap(([path]) => /^.+\/(?=workflows\/project\.yaml$)/.exec(path)?.[0] ?? [])
    .sort((a, b) => b.length - a.length);
  return Object.fromEntries(
    files.map(([path, print]) => {
      const from = homes.find((folder) => path.startsWith(folder));
      return [from && !existsSync(join(root, path)) ? `${home}/${path.slice(from.length)}` : path, print];
    }),
  );
}

/** Says whether that changed it. */
export function writeInstalled(root: string, installed: Installed): boolean {
  if (JSON.stringify(readInstalled(root)) === JSON.stringify(installed)) return false;
  writeFile(root, INSTALLED_FILE, `${JSON.stringify(installed, null, 2)}\n`);
  return true;
}

/** Git and editors change line ends and byte order marks by themselves, which is no edit. */
export function asSaved(content: string | Buffer): string {
  return `${content}`.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

export function fingerprint(content: string | Buffer): string {
  return digest(asSaved(content));
}

/** Stands for a folder where a file's text would. What a file manager leaves behind does not count. */
export function listingOf(files: Files): string {
  const lines = Object.entries(files).map(([path, content]) => `${path} ${fingerprint(content)}\n`);
  return lines
    .filter((line) => !line.includes("/.DS_Store "))
    .sort()
    .join("");
}
