import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Parsed, Problem } from "../core/problem.ts";
import type { Contents, FileKind } from "../files/read-file.ts";
import type { Repository } from "./repository.ts";

export interface Wanted {
  kind: FileKind;
  path: string;
  blob: string;
}

/** What the files that were asked for hold. */
export type Lookup = <K extends FileKind>(kind: K, path: string) => Parsed<Contents[K]> | undefined;

type Entries = Map<string, Parsed<unknown> & { blob: string }>;

/** An entry in the file. Most have no problems, and thousands of empty lists take time to read. */
type Row = [path: string, blob: string, value: unknown, problems?: Problem[]];

const NO_PROBLEMS: Problem[] = [];

/** A chunk's name is a hash of the code that it loads, so another version's results are never taken for ours. */
const BUILD = basename(import.meta.filename);

export function cacheFileOf({ gitDir }: { gitDir: string }): string {
  return `${gitDir}/forgeline/parsed.json`;
}

const MOST_BATCHES = 50;
const MOST_APPENDED = 100;

/** Parses each content once. With `file`, that holds across processes, which then need not load a parser at all. */
export function parseCache(repository: Repository, file?: string): (wanted: Wanted[]) => Promise<Lookup> {
  let known: Entries = new Map();
  let batches = 0;
  // It waits a moment, so that it loads while git lists the files.
  const loading = file && setImmediate().then(() => ({ known, batches } = load(file)));

  return async (wanted) => {
    await loading;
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
      const fresh: Entries = new Map();
      for (const { kind, path, blob } of missing) {
        const entry = { blob, ...readFile(kind, path, contents.get(blob) ?? new Uint8Array()) };
        for (const map of [entries, known, fresh]) map.set(path, entry);
      }
      const isBloated = known.size > 2 * entries.size + 500;
      if (isBloated) known = new Map(entries);
      const appends = !isBloated && batches < MOST_BATCHES && fresh.size < MOST_APPENDED;
      batches = appends ? batches + 1 : 1;
      if (file) save(file, appends ? fresh : known, appends ? "append" : "replace");
    }
    return <K extends FileKind>(_: K, path: string) => entries.get(path) as Parsed<Contents[K]> | undefined;
  };
}

// The cache may be missing, damaged or read-only. Each only costs time.
// Each line is a batch of entries, so that one changed file among thousands costs one short write.

function load(file: string): { known: Entries; batches: number } {
  const known: Entries = new Map();
  try {
    const lines = readFileSync(file, "utf8").split("\n");
    for (const line of lines) {
      const { build, rows }: { build: string; rows: Row[] } = JSON.parse(line);
      if (build !== BUILD) return { known, batches: Infinity };
      for (const row of rows)
        known.set(row[0], { blob: row[1], value: row[2] ?? undefined, problems: row[3] ?? NO_PROBLEMS });
    }
    return { known, batches: lines.length };
  } catch {
    return { known, batches: Infinity };
  }
}

function save(file: string, entries: Entries, how: "append" | "replace"): void {
  const rows = Array.from(
    entries,
    ([path, { blob, value, problems }]): Row =>
      problems.length > 0 ? [path, blob, value, problems] : [path, blob, value],
  );
  const line = JSON.stringify({ build: BUILD, rows });
  try {
    if (how === "append") appendFileSync(file, `\n${line}`);
    else {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(`${file}.${process.pid}`, line);
      renameSync(`${file}.${process.pid}`, file);
    }
  } catch {}
}
