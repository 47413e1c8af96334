import { ok } from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Bench, Case } from "../case.ts";

/** From starting the server until the SDK's client has the list of tools. */
async function handshake({ packageDir, dir, env }: Bench) {
  const client = new Client({ name: "bench", version: "1" });
  const args = [join(packageDir, "dist/cli.js"), "mcp"];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd: dir,
    env: env as Record<string, string>,
  });
  const started = performance.now();
  await client.connect(transport);
  const { tools } = await client.listTools();
  const ms = performance.now() - started;
  await client.close();
  ok(tools.some(({ name }) => name === "status"));
  return { ms, note: `${tools.length} tools` };
}

export default [{ name: "MCP handshake", aim: 4, prepare: async (bench) => () => handshake(bench) }] satisfies Case[];
