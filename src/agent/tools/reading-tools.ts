import { createContext, Script } from "node:vm";
import picomatch from "picomatch";
import * as v from "valibot";
import type { FileView } from "../../workspace/workspaces.ts";
import type { Tool } from "../tool.ts";
import { defineTool, optionalText } from "./define-tool.ts";
import { locate, readBytes } from "./locate.ts";

const PAGE_LINES = 2000;
const PAGE_CHARACTERS = 40_000;
const MAX_LISTED = 500;
const MAX_MATCHES = 100;
const MATCH_CHARACTERS = 300;
const FILES_AT_ONCE = 32;
const PATTERN_TIMEOUT_MS = 2000;

const count = (description: string) =>
  v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.description(description)));

const scope = {
  path: optionalText("A folder or file"),
  glob: optionalText("Such as *.ts or src/**/*.md"),
};

export function readingTools(worktree: FileView): Tool[] {
  async function textOf(path: string): Promise<string> {
    const place = await locate(worktree.dir, path);
    if (place.stats?.isFile()) await worktree.admit?.(place.path);
    return (await readBytes(place)).toString();
  }

  async function filesIn({ path = ".", glob }: { path?: string; glob?: string }): Promise<string[]> {
    const place = await locate(worktree.dir, path);
    if (!place.stats) throw new Error(`${path} does not exist.`);
    const prefix = place.path && `${place.path}/`;
    const files = (await worktree.files()).filter((file) => `${file}/`.startsWith(prefix)).sort();
    if (!glob) return files;
    const matches = picomatch(glob, { dot: true, basename: !glob.includes("/") });
    return inTime(() => files.filter((file) => matches(file) || matches(file.slice(prefix.length))));
  }

  return [
    defineTool({
      name: "readFile",
      description: "Reads a text file. Every path is relative to the repository's root.",
      input: v.object({ path: v.string(), offset: count("First line, from 1"), limit: count("Number of lines") }),
      run: async ({ path, offset, limit }) => page(await textOf(path), offset || 1, limit || PAGE_LINES),
    }),
    defineTool({
      name: "listFiles",
      description: "Lists files at any depth, except those that git ignores.",
      input: v.object(scope),
      async run(input) {
        const files = await filesIn(input);
        if (files.length <= MAX_LISTED) return files.join("\n") || "No files.";
        // The shallowest files say the most about a large tree.
        const shown = files.toSorted((a, b) => a.split("/").length - b.split("/").length).slice(0, MAX_LISTED);
        return `${shown.sort().join("\n")}\n[${files.length - MAX_LISTED} more files. Narrow it with path or glob.]`;
      },
    }),
    defineTool({
      name: "searchFiles",
      description: "Finds the lines that match a JavaScript regular expression.",
      input: v.object({ pattern: v.string(), ...scope, ignoreCase: v.optional(v.boolean()) }),
      async run(input, signal) {
        const pattern = new RegExp(input.pattern, input.ignoreCase ? "i" : "");
        const files = await filesIn(input);
        let found: string[] = [];
        for (let start = 0; start < files.length && found.length <= MAX_MATCHES; start += FILES_AT_ONCE) {
          signal.throwIfAborted();
          const batch = files.slice(start, start + FILES_AT_ONCE);
          // What readFile would refuse is not searched.
          const texts = await Promise.all(batch.map((file) => textOf(file).catch(() => "")));
          found = found.concat(
            inTime(() => batch.flatMap((file, index) => matchesIn(file, texts[index] ?? "", pattern))),
          );
        }
        if (found.length <= MAX_MATCHES) return found.join("\n") || "No matches.";
        return `${found.slice(0, MAX_MATCHES).join("\n")}\n[More matches. Narrow the pattern, path or glob.]`;
      },
    }),
    defineTool({
      name: "diff",
      description: "Shows all that this work changes against the default branch.",
      input: v.object({ path: scope.path }),
      async run({ path = "." }) {
        const place = await locate(worktree.dir, path, path === "." ? "follow" : "keep");
        return (await worktree.diff("branch", place.path ? [place.path] : undefined)) || "No changes.";
      },
    }),
  ];
}

function page(text: string, first: number, limit: number): string {
  if (!text) return "[The file is empty.]";
  const lines = text.split(/(?<=\n)/);
  if (first > lines.length) throw new Error(`The file ends at line ${lines.length}.`);
  let shown = "";
  let last = first - 1;
  for (const line of lines.slice(last, last + limit)) {
    if (shown && shown.length + line.length > PAGE_CHARACTERS) break;
    shown += line;
    last++;
  }
  return last === lines.length
    ? shown
    : `${shown}[Lines ${first}-${last} of ${lines.length}. Go on with offset ${last + 1}.]`;
}

function matchesIn(file: string, text: string, pattern: RegExp): string[] {
  if (!text) return [];
  return text.split(/\r?\n/).flatMap((line, index) => {
    if (!pattern.test(line)) return [];
    // The cut falls between words, so that no part of a key slips past the secret filter.
    const shown =
      line.length > MATCH_CHARACTERS ? `${line.slice(0, MATCH_CHARACTERS).replace(/[^\s,;"'()]*$/, "")}[...]` : line;
    return [`${file}:${index + 1}: ${shown}`];
  });
}

const CALL = new Script("work()");
const context = createContext();

/** A regular expression that backtracks blocks every timer. Only a script's own timeout can stop it. */
function inTime<T>(work: () => T): T {
  try {
    return CALL.runInContext(Object.assign(context, { work }), { timeout: PATTERN_TIMEOUT_MS });
  } catch (error) {
    if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error("The pattern takes too long. Use a simpler one, with no repetition inside a repetition.");
  }
}
