import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { messageOf } from "../../core/failure.ts";
import type { ToolName } from "../../files/tool-names.ts";
import type { Tool, ToolResult } from "../tool.ts";

type Outcome<End> = string | ToolResult<End>;

interface Definition<Input extends v.GenericSchema<object>, End> {
  name: string;
  description: string;
  input: Input;
  run(input: v.InferOutput<Input>, signal: AbortSignal): Outcome<End> | Promise<Outcome<End>>;
}

/** A built-in tool. No bot's file could grant one that `tool-names.ts` lacks, so the compiler refuses such a name. */
export function defineTool<Input extends v.GenericSchema<object>, End = never>(
  definition: Definition<Input, End> & { name: ToolName },
): Tool<End> {
  return defineOutsideTool(definition);
}

/** A tool that a user's module, an MCP server or another product has named. */
export function defineOutsideTool<Input extends v.GenericSchema<object>, End = never>(
  definition: Definition<Input, End>,
): Tool<End> {
  const { name, description, input, run } = definition;
  // Checks that JSON Schema cannot state are left out of it, and still made. Gemini refuses "$schema".
  const { $schema: _, ...parameters } = toJsonSchema(input, { errorMode: "ignore", typeMode: "input" });
  return {
    name,
    description,
    parameters,
    async execute(raw, signal) {
      const parsed = v.safeParse(input, asMeant(raw ?? {}, parameters));
      if (!parsed.success) return { kind: "error", text: parsed.issues.map(describeIssue).join("\n") };
      try {
        const outcome = await run(parsed.output, signal);
        return typeof outcome === "string" ? { kind: "output", text: outcome } : outcome;
      } catch (error) {
        return { kind: "error", text: messageOf(error) };
      }
    },
  };
}

/** Models write null for a field that they leave out, and quote numbers and booleans. A script quotes everything. */
function asMeant(value: unknown, schema: JsonSchema | boolean | undefined): unknown {
  if (typeof schema !== "object") return value;
  if (typeof value === "string") {
    if (schema.type === "boolean" && /^(true|false)$/.test(value)) return value === "true";
    return (schema.type === "integer" || schema.type === "number") && /^-?\d+(\.\d+)?$/.test(value)
      ? Number(value)
      : value;
  }
  if (Array.isArray(value)) return value.map((item) => asMeant(item, [schema.items].flat()[0]));
  if (typeof value !== "object" || value === null) return value;
  const given = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(given.map(([key, field]) => [key, asMeant(field, schema.properties?.[key])]));
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const field = v.getDotPath(issue) ?? "input";
  return issue.input === undefined ? `"${field}" is required.` : `"${field}": ${issue.message}`;
}

/** An optional text in a tool's input, with words for the model. */
export const optionalText = (description: string) => v.optional(v.pipe(v.string(), v.description(description)));
