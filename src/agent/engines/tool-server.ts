import { getRequestListener } from "@hono/node-server";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import type { ToolResultPart } from "ai";
import { turnsInProcess } from "../../store/git/take-turns.ts";
import { MAX_RESULT_CHARACTERS } from "../loop/history.ts";
import { notRun, toolRunner } from "../loop/tool-runner.ts";
import { MCP_NAME } from "./coding-engine.ts";
import type { EngineRun } from "./engine-run.ts";
import type { ModelProxy } from "./model-proxy.ts";
import { textOf } from "./transcript.ts";

/**
 * Serves the session's tools over MCP, one call at a time. An engine starts a call while the reply that asks for it
 * still streams, so each waits for the rest of it.
 */
export function toolServer<End>({ session, signal, end }: EngineRun<End>, proxy: ModelProxy) {
  const inTurn = turnsInProcess();
  let results: ToolResultPart[] = [];
  const runCalls = toolRunner({
    session,
    signal,
    history: {
      resultCharacters: MAX_RESULT_CHARACTERS,
      add(message) {
        results = message.content as ToolResultPart[];
      },
    },
  });

  async function call(name: string, input: unknown) {
    await proxy.settled();
    const calls = [{ id: name, name, input, invalid: false }];
    if (proxy.wasCutOff) results = notRun(calls, "the reply was cut off").content as ToolResultPart[];
    else {
      const ending = await runCalls(calls);
      if (ending) end(ending);
    }
    const isError = results[0]?.output.type === "error-text";
    return { content: [{ type: "text" as const, text: textOf(results) }], isError };
  }

  const tools = session.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: { ...parameters, type: "object" as const },
  }));
  // The low-level server leaves input to the tools, whose errors say how to correct a call.
  const handler = createMcpHandler(() => {
    const server = new Server({ name: MCP_NAME, version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", ({ params }) => inTurn(() => call(params.name, params.arguments ?? {})));
    return server;
  });
  return {
    handle: getRequestListener((request) => handler.fetch(request), { overrideGlobalObjects: false }),
    async close() {
      await inTurn(handler.close);
    },
  };
}
