import { ok } from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Bench, Case } from "../case.ts";
import { BACKLOG, backlogCli, cloneWithTasks } from "../peers/backlog.ts";
import { cliOf } from "../run-cli.ts";
import { cloneWithTodos } from "../todo-work.ts";

async function connect({ env }: Bench, cwd: string, [command = "", ...args]: string[]) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: env as Record<string, string> }));
  return client;
}

/** From starting the server until the SDK's client has the list of tools. */
const handshake = (bench: Bench, cwd: string, command: string[]) => async () => {
  const started = performance.now();
  const client = await connect(bench, cwd, command);
  const { tools } = await client.listTools();
  const ms = performance.now() - started;
  await client.close();
  ok(tools.length > 5);
  return { ms, note: `${tools.length} tools` };
};

async function call(bench: Bench) {
  const client = await connect(bench, await cloneWithTodos(bench, 1000), [...cliOf(bench), "mcp"]);
  bench.onClose(() => client.close());
  return async () => {
    const started = performance.now();
    ok(!(await client.callTool({ name: "status", arguments: {} })).isError);
    return { ms: performance.now() - started };
  };
}

export default [
  {
    name: "MCP handshake",
    aim: 4,
    prepare: async (bench) => handshake(bench, bench.dir, [...cliOf(bench), "mcp"]),
    peer: {
      name: BACKLOG,
      prepare: async (bench) => handshake(bench, cloneWithTasks(bench, 10), [...backlogCli(), "mcp", "start"]),
    },
  },
  { name: "MCP, a call of `status`, 1,000 todos", prepare: call },
] satisfies Case[];
