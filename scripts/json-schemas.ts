import { basename } from "node:path";
import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import { SETTINGS_SCHEMA } from "../src/files/settings.ts";
import { WORKFLOW_SCHEMA } from "../src/files/workflow.ts";
import { NODE_SCHEMAS } from "../src/files/workflow-node.ts";
import { NODE_KEYS, SETTINGS_KEYS, WORKFLOW_KEYS } from "./schema-descriptions.ts";

/** The text of each file in dist/schemas/, by name. */
export function jsonSchemas(): Record<string, string> {
  const nodes = Object.entries(NODE_SCHEMAS).map(([kind, schema]) => {
    const node = described(convert(schema), NODE_KEYS);
    return kind === "end" ? { ...node, required: ["terminal"] } : node;
  });
  const workflow = convert(WORKFLOW_SCHEMA);
  const properties = { ...workflow.properties, nodes: { type: "object", additionalProperties: { anyOf: nodes } } };
  const file = (title: string, schema: JsonSchema) =>
    `${JSON.stringify({ $schema: "http://json-schema.org/draft-07/schema#", title, ...schema }, null, 2)}\n`;
  return {
    "settings.schema.json": file("Forgeline settings", orEmpty(described(convert(SETTINGS_SCHEMA), SETTINGS_KEYS))),
    "workflow.schema.json": file(
      "Forgeline workflow",
      described({ ...workflow, properties } as JsonSchema, WORKFLOW_KEYS),
    ),
  };
}

/** Forgeline reads every scalar as text, where an editor sees numbers, booleans and nulls. */
function convert(schema: v.GenericSchema): JsonSchema {
  const { $schema, $defs, ...converted } = toJsonSchema(schema, {
    // What JSON Schema cannot say, such as a branch name's rules, is left to `validate`.
    errorMode: "ignore",
    overrideSchema({ valibotSchema, jsonSchema: { default: _, ...json } }) {
      switch (valibotSchema.type) {
        case "string":
          return { ...json, type: ["string", "number", "boolean"] };
        case "object":
        case "loose_object":
          return { ...json, additionalProperties: false };
        case "optional":
          return orEmpty(json);
        case "lazy":
          return "forms" in valibotSchema ? { anyOf: (valibotSchema.forms as v.GenericSchema[]).map(convert) } : {};
        default:
          return undefined;
      }
    },
    typeMode: "input",
    // JSON Schema's patterns have no flags.
    ignoreActions: ["regex"],
    overrideAction: ({ valibotAction, jsonSchema }) =>
      "metadata" in valibotAction ? { ...jsonSchema, ...(valibotAction.metadata as JsonSchema) } : undefined,
  });
  // Parts are converted one by one and then joined, so each must stand without its definitions.
  return JSON.parse(JSON.stringify(converted), (_, value) => (value?.$ref ? $defs?.[basename(value.$ref)] : value));
}

/** A key with no value counts as left out. */
function orEmpty(json: JsonSchema): JsonSchema {
  if (json.enum || json.anyOf) return { anyOf: [...(json.anyOf ?? [json]), { type: "null" }] };
  return json.type ? { ...json, type: [json.type, "null" as const].flat() } : json;
}

/** `words` has each key by its path, in which lists and names of the user's choosing do not count. */
function described(json: JsonSchema, words: Record<string, string>, prefix = ""): JsonSchema {
  for (const inner of [...(json.anyOf ?? []), json.items, json.additionalProperties]) {
    if (typeof inner === "object") described(inner as JsonSchema, words, prefix);
  }
  for (const [key, property] of Object.entries((json.properties ?? {}) as Record<string, JsonSchema>)) {
    property.description ??= words[prefix + key];
    described(property, words, `${prefix}${key}.`);
  }
  return json;
}
