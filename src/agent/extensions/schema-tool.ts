import { type Schema, Validator } from "@cfworker/json-schema";
import * as v from "valibot";
import type { Tool } from "../tool.ts";
import { defineOutsideTool } from "../tools/define-tool.ts";

/** A tool whose input is held to someone else's JSON Schema. What `run` throws is the model's to read. */
export function schemaTool(definition: {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  run(input: Record<string, unknown>, signal: AbortSignal): Promise<string>;
}): Tool {
  const { name, description, run } = definition;
  // Gemini refuses "$schema", and OpenAI wants "properties".
  const { $schema: _, ...rest } = definition.parameters;
  const parameters = { type: "object", properties: {}, ...rest };
  const validator = new Validator(structuredClone({ ...parameters, ...definition.parameters }) as Schema, {
    shortCircuit: false,
  });

  const tool = (asSent?: Record<string, unknown>) =>
    defineOutsideTool({
      name,
      description,
      input: v.pipe(v.looseObject({}), v.metadata(parameters)),
      run(asMeant, signal) {
        const { errors } = validator.validate(asSent ?? asMeant);
        if (errors.length === 0) return run(asSent ?? asMeant, signal);
        const lines = errors.map(
          ({ instanceLocation, error }) => `${instanceLocation.replace("#", "input")}: ${error}`,
        );
        return { kind: "error", text: lines.join("\n") };
      },
    });
  return {
    name,
    description,
    parameters,
    // Input that fits goes through untouched, since this schema may give null a meaning.
    execute: (input = {}, signal) =>
      tool(validator.validate(input).valid ? (input as Record<string, unknown>) : undefined).execute(input, signal),
  };
}
