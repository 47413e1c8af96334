import { posix } from "node:path";
import picomatch from "picomatch";
import { BOTS_FOLDER } from "../../core/layout.ts";

export interface WriteRules {
  /** Why a bot may not change this path, which is relative to the repository. */
  refusal(path: string): string | undefined;
}

const ROOT_DEFINITIONS = new Set(["forgeline.yml", "forgeline.yaml"]);

/** What coding agents read as instructions or configuration, in whichever folder they find it. */
const AGENT_DEFINITIONS = new Set([
  "agents.md",
  "agents.override.md",
  "claude.md",
  "claude.local.md",
  "gemini.md",
  ".agents",
  ".claude",
  ".codex",
  ".copilot",
  ".cursor",
  ".cursorrules",
  ".gemini",
  ".mcp.json",
]);

export function writeRules(options: {
  write: string[] | undefined;
  isState(path: string): boolean;
  /** The folders that hold definitions, if not the usual one. */
  definitions?: string[];
}): WriteRules {
  const { write, isState, definitions = [BOTS_FOLDER] } = options;
  const folders = new Set(definitions.map((folder) => foldedNames(folder).join("/")));
  const granted = write?.filter((glob) => !glob.startsWith("!")).map(grantOf) ?? [];
  const withheld = write?.filter((glob) => glob.startsWith("!")).map((glob) => grantOf(fold(glob.slice(1)))) ?? [];

  return {
    refusal(given) {
      const path = posix.normalize(given);
      const names = foldedNames(path);
      if (posix.isAbsolute(path) || names[0] === "..") return `${given} is outside the repository.`;
      if (isInGitDirectory(path) || names[0] === ".github")
        return `${given} is in .git or .github, which no bot may change.`;
      if ([path, path.toLowerCase(), names.join("/")].some((form) => isState(form))) {
        return `${given} is Forgeline's state, which no bot may change. A report is handed in through finish.`;
      }

      const grants = withheld.some(({ matches }) => matches(fold(path)))
        ? []
        : granted.filter(({ matches }) => matches(path));
      const at = names.findIndex(
        (name, depth) =>
          AGENT_DEFINITIONS.has(name) ||
          (depth === 0 && ROOT_DEFINITIONS.has(name)) ||
          folders.has(names.slice(0, depth + 1).join("/")),
      );
      if (at >= 0 && !grants.some((grant) => namesExplicitly(grant, path, at))) {
        return `${given} defines how bots behave. A bot may change it only if its "write" list names it.`;
      }
      if (write && grants.length === 0)
        return `${given} is outside this bot's "write" list: ${write.join(", ") || "it is empty"}.`;
      return undefined;
    },
  };
}

export function isInGitDirectory(path: string): boolean {
  return foldedNames(path).some((name) => name === ".git" || name === "git~1");
}

interface Grant {
  words: string[];
  matches(path: string): boolean;
}

/** A plain path also stands for all that is under it. */
function grantOf(glob: string): Grant {
  const pattern = posix.normalize(`./${glob}`).replace(/\/$/, "");
  const patterns = picomatch.scan(pattern).isGlob ? [pattern] : [pattern, `${pattern}/**`];
  return { words: pattern.split(/[/{},]/), matches: picomatch(patterns, { dot: true }) };
}

/** The glob spells the name out, and the match depends on it. */
function namesExplicitly({ words, matches }: Grant, path: string, at: number): boolean {
  const names = path.split("/");
  const name = names[at] ?? "";
  return words.includes(name) && !matches(names.with(at, `_${name}`).join("/"));
}

/** The names in a path as macOS or Windows would take them, where the branch may be checked out. */
function foldedNames(path: string): string[] {
  return fold(path)
    .split(/[/\\]/)
    .map((name) => name.replace(/:.*/s, "").replace(/(?<=[^. ])[. ]+$/, ""));
}

function fold(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .toUpperCase()
    .toLowerCase();
}
