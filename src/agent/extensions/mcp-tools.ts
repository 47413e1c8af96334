import {
  type CallToolResult,
  Client,
  type Tool as McpTool,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { DEFAULT_INHERITED_ENV_VARS, StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { McpServer } from "../../core/definitions.ts";
import { messageOf } from "../../core/failure.ts";
import { suggest } from "../../core/suggest.ts";
import { foldToolName } from "../../files/tool-names.ts";
import type { Tool } from "../tool.ts";
import { type ServerGrant, serverGrant } from "./grants.ts";
import type { ExtensionRequest } from "./open-extensions.ts";
import { schemaTool } from "./schema-tool.ts";

const START_TIMEOUT_MS = 60_000;
const CALL_TIMEOUT_MS = 10 * 60_000;
/** What every provider accepts. */
const MAX_NAME_LENGTH = 64;

/** Connects to the servers that the grants name. Those that are programs start in `dir`. */
export async function openServers(grants: ServerGrant[], dir: string, request: ExtensionRequest) {
  const { bot, definitions, signal, warn } = request;
  const withheld = bot.withheld?.flatMap((name) => serverGrant(name, definitions.settings) ?? []) ?? [];
  const clients: Client[] = [];

  async function open([name, server]: [string, McpServer]): Promise<Tool[]> {
    const granted = grants.filter((grant) => grant.server === name);
    if (granted.length === 0 || bot.withheld?.includes("mcp__*")) return [];
    const client = new Client({ name: "forgeline", version: "1" });
    clients.push(client);
    let complaint = "";
    try {
      const transport = transportFor(server, dir, request.env);
      if (transport instanceof StdioClientTransport) {
        transport.stderr?.on("data", (chunk) => {
          complaint = `${complaint}${chunk}`.slice(-2000);
        });
      }
      await client.connect(transport, { signal, timeout: START_TIMEOUT_MS });
      if (!client.getServerCapabilities()?.tools) throw new Error("it offers no tools.");
      const { tools } = await client.listTools(undefined, { signal, timeout: START_TIMEOUT_MS });
      const offered = tools.map((tool) => tool.name);
      for (const { tool } of granted) {
        if (offered.some((known) => matches(tool, known))) continue;
        warn(`The MCP server "${name}" has no tool "${tool}". ${suggest(tool, offered)}`);
      }
      return tools
        .filter((tool) => covers(granted, name, tool.name) && !covers(withheld, name, tool.name))
        .flatMap((tool) => wrap(client, name, tool, warn));
    } catch (error) {
      warn(`The MCP server "${name}" is left out: ${messageOf(error)}\n${complaint}`.trim());
      return [];
    }
  }

  const tools = (await Promise.all(Object.entries(definitions.settings.mcpServers).map(open))).flat();
  return {
    tools: tools.filter(({ name }, index) => {
      const isFirst = tools.findIndex((tool) => tool.name === name) === index;
      if (!isFirst) warn(`Two MCP tools would be named "${name}", so the second is left out.`);
      return isFirst;
    }),
    async close() {
      await Promise.allSettled(clients.map((client) => client.close()));
    },
  };
}

function wrap(client: Client, server: string, tool: McpTool, warn: ExtensionRequest["warn"]): Tool[] {
  const name = `${server}__${tool.name.replace(/[^\w-]/g, "_")}`.slice(0, MAX_NAME_LENGTH);
  const run = async (input: Record<string, unknown>, signal: AbortSignal) =>
    textOf(await client.callTool({ name: tool.name, arguments: input }, { signal, timeout: CALL_TIMEOUT_MS }));
  try {
    return [schemaTool({ name, description: tool.description ?? "", parameters: tool.inputSchema, run })];
  } catch (error) {
    warn(`The MCP tool "${name}" is left out: ${messageOf(error)}`);
    return [];
  }
}

function covers(grants: ServerGrant[], server: string, tool: string): boolean {
  return grants.some((grant) => grant.server === server && matches(grant.tool, tool));
}

function matches(typed: string, tool: string): boolean {
  const [wanted, name] = [foldToolName(typed), foldToolName(tool)];
  return wanted.endsWith("*") ? name.startsWith(wanted.slice(0, -1)) : name === wanted;
}

function transportFor(server: McpServer, cwd: string, env: ExtensionRequest["env"]) {
  const required = (name: string) => {
    if (!env[name]) throw new Error(`the variable ${name} is not set.`);
    return env[name];
  };
  if (server.kind === "http") {
    const headers = server.tokenEnv ? { authorization: `Bearer ${required(server.tokenEnv)}` } : undefined;
    return new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers } });
  }
  const variables = Object.fromEntries([
    // The client passes these on from our own environment, unless they are given as undefined.
    ...DEFAULT_INHERITED_ENV_VARS.map((name) => [name, undefined]),
    ...["PATH", "HOME"].map((name) => [name, env[name]]),
    ...server.env.map((name) => [name, required(name)]),
  ]);
  return new StdioClientTransport({ command: server.command, args: server.args, env: variables, cwd, stderr: "pipe" });
}

function textOf({ content, structuredContent, isError }: CallToolResult): string {
  const parts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return part.uri;
    return part.type === "resource" && "text" in part.resource ? part.resource.text : `(${part.type} left out)`;
  });
  const text = parts.join("\n") || (JSON.stringify(structuredContent) ?? "");
  if (isError) throw new Error(text);
  return text;
}
