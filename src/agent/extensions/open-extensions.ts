import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Bot, Definitions } from "../../core/definitions.ts";
import type { Listing } from "../../core/git-terms.ts";
import { isBuiltInName } from "../../files/tool-names.ts";
import type { ReadDefinition } from "../prompt/fragments.ts";
import type { Tool } from "../tool.ts";
import { isSameName, serverGrant, toolsFolder } from "./grants.ts";
import { skillTool } from "./skill-tool.ts";

export interface ExtensionRequest {
  bot: Bot;
  definitions: Definitions;
  defined: Listing;
  readDefinition: ReadDefinition;
  /** Where the definitions are a real folder. `toolsDir` is absolute, or relative to `dir`. */
  root?: { dir: string; toolsDir?: string };
  /** What a module gets as `context.runtime.rootDir`. */
  rootDir: string;
  /** Merged into a module's `context`. */
  context?: object;
  env: Record<string, string | undefined>;
  signal: AbortSignal;
  /** The text may quote a module or a server, so it is not free of secrets. */
  warn(text: string): void;
}

export interface Extensions {
  tools: Tool[];
  /** The names of the custom and MCP tools. */
  outside: Set<string>;
  close(): Promise<void>;
}

/** The skills, modules and MCP tools that a bot names. One that cannot be had is a warning, and the rest still load. */
export async function openExtensions(request: ExtensionRequest): Promise<Extensions> {
  const { bot, definitions, warn } = request;
  const names = bot.tools.filter((name) => !isBuiltInName(name));
  const grants = names.flatMap((name) => serverGrant(name, definitions.settings) ?? []);
  const isWithheld = (name: string) => bot.withheld?.some((withheld) => isSameName(withheld, name));
  const custom = names.filter((name) => !serverGrant(name, definitions.settings) && !isWithheld(name));
  const hasModules = custom.length > 0 && (request.root || codeFiles(request).length > 0);

  const outside: Tool[] = [];
  const closers: (() => Promise<void>)[] = [];
  const close = async () => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  try {
    if (hasModules || grants.length > 0) {
      const dir = request.root?.dir ?? (await mkdtemp(join(tmpdir(), "forgeline-tools-")));
      if (!request.root) {
        closers.push(() => rm(dir, { recursive: true, force: true }));
        await copyCode(request, dir);
      }
      if (hasModules) {
        const { moduleTools } = await import("./module-tools.ts");
        outside.push(
          ...(await moduleTools(
            resolve(dir, request.root?.toolsDir ?? toolsFolder(definitions.settings)),
            custom,
            request,
          )),
        );
      }
      if (grants.length > 0) {
        const { openServers } = await import("./mcp-tools.ts");
        const servers = await openServers(grants, dir, request);
        closers.push(servers.close);
        outside.push(...servers.tools);
      }
    }
  } catch (error) {
    await close();
    throw error;
  }

  for (const name of custom.filter((name) => !outside.some((tool) => isSameName(tool.name, name)))) {
    warn(`${bot.file}: there is no tool "${name}", so it grants nothing.`);
  }
  return {
    tools: [
      ...(bot.tools.includes("loadSkill") && definitions.skills.size > 0 ? [skillTool(request)] : []),
      ...outside,
    ],
    outside: new Set(outside.map(({ name }) => name)),
    close,
  };
}

function codeFiles({ defined, definitions: { settings } }: ExtensionRequest): string[] {
  const folders = [`${toolsFolder(settings)}/`, `${settings.home}/servers/`];
  return [...defined.keys()].filter((path) => folders.some((folder) => path.startsWith(folder)));
}

/** Trusted code never runs from a worktree, whose files a bot may have written. */
async function copyCode(request: ExtensionRequest, dir: string): Promise<void> {
  await writeFile(join(dir, "package.json"), '{ "type": "module" }\n');
  for (const path of codeFiles(request)) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), (await request.readDefinition(path)) ?? "", { mode: 0o700 });
  }
}
