import { parseArgs } from "node:util";
import { Failure } from "../core/failure.ts";
import { suggest } from "../core/suggest.ts";
import type { Command, Invocation } from "./command.ts";
import { commandHelp, generalHelp } from "./describe/help.ts";
import { COMMANDS } from "./tables/all-commands.ts";

type CommandLine =
  | { kind: "version" }
  | { kind: "help"; text: string }
  | ({ kind: "command"; command: Command } & Pick<Invocation, "args" | "options">);

/** Other values may start with dashes, as front matter and a diff do. */
const LIKE_AN_OPTION = /^--([a-z][\w-]*(=|$)|$)/i;

/** The words that may be options. All after `--` are text. */
export function flagsIn(argv: string[]): string[] {
  return argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
}

/** What the words ask for. It throws on a line that no command takes. */
export function readCommandLine(argv: string[]): CommandLine {
  const flags = flagsIn(argv);
  const isShared = (word: string, index: number) => index < flags.length && ["--json", "--help", "-h"].includes(word);
  let words = argv.filter((word, index) => !isShared(word, index));
  const wantsHelp = flags.includes("--help") || flags.includes("-h") || words[0] === "help";
  if (words[0] === "help") words = words.slice(1);
  if (words[0] === "--version") return { kind: "version" };
  if (words[0] === "run" && flags.includes("--dry-run"))
    words = ["dry-run", ...words.slice(1).filter((word) => word !== "--dry-run")];

  const command = COMMANDS.find(({ name }) => name.split(" ").every((word, index) => words[index] === word));
  if (command && wantsHelp) return { kind: "help", text: commandHelp(command) };
  if (command) return { kind: "command", command, ...parseWords(command, words.slice(command.name.split(" ").length)) };

  const [first, second] = words;
  const family = COMMANDS.filter(({ name }) => name.startsWith(`${first} `));
  if (first === undefined || (family.length > 0 && second === undefined && wantsHelp)) {
    return { kind: "help", text: generalHelp(first ? family : COMMANDS) };
  }
  const known = [
    ...new Set(
      (family.length > 0 ? family : COMMANDS).map(({ name }) => name.split(" ")[family.length > 0 ? 1 : 0] ?? ""),
    ),
  ];
  const typed = family.length > 0 ? second : first;
  const problem = typed
    ? `There is no command "${words.slice(0, family.length > 0 ? 2 : 1).join(" ")}".`
    : `"${first}" needs a second word.`;
  throw new Failure(`${problem} ${suggest(typed ?? "-".repeat(20), known)}`, { suggested: ["forgeline --help"] });
}

function parseWords({ name, args: shape = "", options: known = {} }: Command, words: string[]) {
  const wrong = (problem: string) =>
    new Failure(`${problem}\nUsage: forgeline ${name} ${shape}`.trimEnd(), { suggested: [`forgeline ${name} --help`] });
  const options = Object.fromEntries(
    Object.entries(known).map(([key, { value, multiple = false, short }]) => [
      key,
      { type: value ? "string" : "boolean", multiple, ...(short && { short }) } as const,
    ]),
  );
  const { values, positionals, tokens } = parseArgs({ args: words, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    if (!Object.hasOwn(known, token.name)) {
      const names = [...Object.keys(known), "json"].map((key) => `--${key}`);
      throw wrong(
        `There is no option ${token.rawName}. ${suggest(token.rawName, names)} Put -- before text that starts with a dash.`,
      );
    }
    const isMissing = token.value === undefined || (!token.inlineValue && LIKE_AN_OPTION.test(token.value));
    if (known[token.name]?.value ? isMissing : token.value !== undefined) {
      throw wrong(`${token.rawName} ${isMissing ? "needs a value" : "takes no value"}.`);
    }
  }

  const expected = shape.split(" ").filter(Boolean);
  const missing = expected[positionals.length];
  if (missing?.startsWith("<")) throw wrong(`${missing.replace("...", "")} is missing.`);
  if (positionals.length > expected.length && !shape.endsWith("..."))
    throw wrong(`"${positionals[expected.length]}" is one word too many.`);
  return { args: positionals, options: values };
}
