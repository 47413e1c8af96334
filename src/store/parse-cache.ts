import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Parsed } from "../core/problem.ts";
import type { Contents, FileKind } from "../files/read-file.ts";
import type { Repository } from "./repository.ts";

export interface Wanted {
  kind: FileKind;
  path: string;
  blob: string;
}

/** What the files that were asked for hold. */
export type Lookup = <K extends FileKind>(kind: K, path: string) => Parsed<Contents[K]> | undefined;

type Entries = Map<string, { blob: string; parsed: Parsed<unknown> }>;

/** A chunk's name is a hash of the code that it loads, so another version's results are never taken for ours. */
const BUILD = import.meta.url.slice(import.meta.url.lastIndexOf("/"));

/** Parses each content once. With `file`, that holds across processes, which then need not load a parser at all. */
export function parseCache(repository: Repository, file?: string): (wanted: Wanted[]) => Promise<Lookup> {
  let known = file ? load(file) : (new Map() as Entries);

  return async (wanted) => {
    const entries: Entries = new Map();
    const missing: Wanted[] = [];
    for (const item of wanted) {
      const entry = known.get(item.path);
      if (entry?.blob === item.blob) entries.set(item.path, entry);
      else missing.push(item);
    }
    if (missing.length > 0) {
      const [contents, { readFile }] = await Promise.all([
        repository.read(missing.map(({ blob }) => blob)),
        import("../files/read-file.ts"),
      ]);
      for (const { kind, path, blob } of missing) {
        entries.set(path, { blob, parsed: readFile(kind, path, contents.get(blob) ?? new Uint8Array()) });
      }
      known = new Map([...(known.size > 2 * entries.size + 500 ? [] : known), ...entries]);
      if (file) save(file, known);
    }
    return <K extends FileKind>(_: K, path: string) => entries.get(path)?.parsed as Parsed<Contents[K]> | undefined;
  };
}

// The cache may be missing, damaged or read-only. Each only costs time.

function load(file: string): Entries {
  try {
    const { build, entries } = JSON.parse(readFileSync(file, "utf8"));
    return new Map(build === BUILD ? entries : []);
  } catch {
    return new Map();
  }
}

function save(file: string, entries: Entries): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, JSON.stringify({ build: BUILD, entries: [...entries] }));
    renameSync(`${file}.${process.pid}`, file);
  } catch {}
}
