import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import * as v from "valibot";
import { messageOf } from "../../core/failure.ts";
import { isBuiltInName } from "../../files/tool-names.ts";
import { untilAborted } from "../loop/until-aborted.ts";
import type { Tool } from "../tool.ts";
import { isModule, isSameName } from "./grants.ts";
import { importModule } from "./import-module.ts";
import type { ExtensionRequest } from "./open-extensions.ts";
import { schemaTool } from "./schema-tool.ts";

const NAME = 'its "name" must be at most 64 letters, digits, - or _, with no two _ in a row';
const SCHEMA = 'its "parameters" must be a JSON Schema for an object';

const moduleSchema = v.object(
  {
    name: v.pipe(v.string(NAME), v.regex(/^(?!.*__)[A-Za-z][\w-]{0,63}$/, NAME)),
    description: v.optional(v.string('its "description" must be text'), ""),
    parameters: v.optional(v.looseObject({ type: v.optional(v.literal("object", SCHEMA)) }, SCHEMA), {}),
    execute: v.function('its "execute" must be a function'),
  },
  "its default export must be {name, description, parameters, execute}",
);

interface ModuleRequest extends Pick<ExtensionRequest, "bot" | "rootDir" | "context" | "signal" | "warn"> {
  /** Whether a module may take the name of a built-in tool. */
  mayShadow?: boolean;
}

/** Imports every module in the folder, since only a module knows its name, and gives those that are `wanted`. */
export async function moduleTools(dir: string, wanted: string[], request: ModuleRequest): Promise<Tool[]> {
  const { bot, rootDir, context, signal, warn } = request;
  const paths = existsSync(dir) ? await readdir(dir, { recursive: true }) : [];
  const runtime = { ...Object(context).runtime, rootDir };
  const tools: Tool[] = [];
  for (const path of paths
    .map((path) => path.replaceAll(sep, "/"))
    .filter(isModule)
    .sort()) {
    if (signal.aborted) break;
    try {
      const url = pathToFileURL(join(dir, path)).href;
      const { default: exported } = await untilAborted(signal, () => importModule(url));
      // A module with no default export is one that the others import.
      if (exported === undefined) continue;
      const { name, description, parameters } = v.parse(moduleSchema, exported);
      if (!request.mayShadow && isBuiltInName(name))
        throw new Error("its name is that of a built-in tool or group. Choose another");
      if (!wanted.some((typed) => isSameName(typed, name))) continue;
      if (tools.some((tool) => isSameName(tool.name, name))) throw new Error(`another module is named "${name}"`);
      const run = async (input: object, signal: AbortSignal) => {
        const result = await exported.execute(input, { bot: bot.id, ...context, runtime, signal });
        return typeof result === "string" ? result : (JSON.stringify(result) ?? "");
      };
      tools.push(schemaTool({ name, description, parameters, run }));
    } catch (error) {
      warn(`The tool module ${path} is left out: ${messageOf(error).replace(/\.?$/, ".")}`);
    }
  }
  return tools;
}
