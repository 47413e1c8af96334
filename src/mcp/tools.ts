import type { Tool } from "@modelcontextprotocol/server";
import type { Command } from "../cli/command.ts";
import { Failure } from "../core/failure.ts";
import { suggest } from "../core/suggest.ts";

/** One key of a tool's input, and what it is on the command line. */
type Parameter = { key: string; description?: string } & (
  | { kind: "argument"; required: boolean }
  | { kind: "flag" | "text" | "number" | "list"; option: string }
  | { kind: "dir" }
);

const SCHEMAS = {
  argument: { type: "string" },
  dir: { type: "string" },
  text: { type: "string" },
  number: { type: "integer" },
  flag: { type: "boolean" },
  list: { type: "array", items: { type: "string" } },
};

export const toolName = (name: string) => name.replace(/\W+/g, "_");

function parametersOf({ args = "", options = {} }: Command): Parameter[] {
  const words = [...args.matchAll(/([<[])([^>\]]+)/g)].map(
    ([, bracket, name = ""]): Parameter => ({ kind: "argument", key: toolName(name), required: bracket === "<" }),
  );
  const named = Object.entries(options)
    .filter(([option, { terminal }]) => !terminal && !words.some(({ key }) => key === toolName(option)))
    .map(([option, { value, multiple, help }]): Parameter => {
      const kind = !value ? "flag" : multiple ? "list" : value === "N" ? "number" : "text";
      return { kind, key: toolName(option), option, description: help };
    });
  return [
    ...words,
    ...named,
    { kind: "dir", key: "dir", description: "The repository. Left out, the server's folder" },
  ];
}

export function toolOf(command: Command): Tool {
  const parameters = parametersOf(command);
  return {
    name: toolName(command.name),
    description: `${command.summary}. As in: ${command.example}`,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(
        parameters.map(({ key, kind, description }) => [
          key,
          { ...SCHEMAS[kind], ...(description && { description }) },
        ]),
      ),
      required: parameters.filter((each) => each.kind === "argument" && each.required).map(({ key }) => key),
      additionalProperties: false,
    },
    annotations: { readOnlyHint: command.access === "reads" },
  };
}

/** The command line for a tool's input. No value can turn into an option or another command. */
export function commandLineOf(command: Command, input: Record<string, unknown>): { argv: string[]; dir?: string } {
  const parameters = parametersOf(command);
  const keys = parameters.map(({ key }) => key);
  const unknown = Object.keys(input).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw new Failure(`This tool takes no "${unknown}". ${suggest(unknown, keys)}`);

  const options: string[] = [];
  const words: string[] = [];
  let dir: string | undefined;
  let skipped: string | undefined;
  for (const parameter of parameters) {
    const { key } = parameter;
    // Models write null for a key that they leave out.
    const value = input[key] ?? undefined;
    if (parameter.kind === "argument") {
      if (value === undefined && parameter.required) throw new Failure(`"${key}" is required.`);
      if (value !== undefined && skipped) throw new Failure(`"${key}" needs "${skipped}" too.`);
      if (value === undefined) skipped = key;
      else words.push(textOf(key, value));
    } else if (value === undefined) continue;
    else if (parameter.kind === "dir") dir = textOf(key, value);
    else if (parameter.kind === "flag") {
      if (typeof value !== "boolean") throw new Failure(`"${key}" must be true or false.`);
      if (value) options.push(`--${parameter.option}`);
    } else {
      const values = parameter.kind === "list" ? [value].flat() : [value];
      options.push(...values.map((item) => `--${parameter.option}=${textOf(key, item)}`));
    }
  }
  return { argv: [...command.name.split(" "), "--json", ...options, "--", ...words], dir };
}

/** Linux passes on no longer argument than 128 KiB. */
export const MOST_BYTES = 130_000;

function textOf(key: string, value: unknown): string {
  if (typeof value !== "string" && typeof value !== "number") throw new Failure(`"${key}" must be text.`);
  const text = String(value);
  const bytes = Buffer.byteLength(text);
  if (bytes > MOST_BYTES) throw new Failure(`"${key}" has ${bytes} bytes, and the limit is ${MOST_BYTES}. Shorten it.`);
  if (text.includes("\0")) throw new Failure(`"${key}" holds a NUL character. Remove it.`);
  return text;
}
