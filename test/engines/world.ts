import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as v from "valibot";
import { onTestFinished } from "vitest";
import { chooseEngineModel } from "../../src/agent/engines/choose-engine-model.ts";
import { engineFolder } from "../../src/agent/engines/install-engine.ts";
import { runEngine } from "../../src/agent/engines/run-engine.ts";
import { defineTool } from "../../src/agent/tools/define-tool.ts";
import { finishTool } from "../../src/agent/tools/finish.ts";
import { openSandbox } from "../../src/sandbox/open-sandbox.ts";
import { startEngineModelServer } from "../doubles/engine-model-server.ts";
import { scratch } from "../support/scratch.ts";
import { needTool } from "../support/tools.ts";

export const REAL_KEY = "dummy-real-key-7d2e";
export const SECRET = "dummy-secret-91ab";
export const DONE = { outcome: "done", summary: "Did it." };
export const READING = ["readFile", "listFiles", "searchFiles"];

const TOOLS_DIR = resolve(import.meta.dirname, "../../.tools/engines");

export function needEngine(context, engine) {
  if (!existsSync(engineFolder(engine, TOOLS_DIR))) needTool(context, `The ${engine} engine`);
}

/** Runs a job. `replies` has one answer, or a function that gives one, for each request. The last repeats. */
export async function playEngine({ engine, spec, protocol }, replies, options = {}) {
  const { dir = scratch(), toolsDir = TOOLS_DIR, grants, facts, limits, tools = [], sandbox, ...overrides } = options;
  const server = await startEngineModelServer(protocol, (request) => {
    const reply = replies[server.requests.length - 1] ?? replies.at(-1);
    return typeof reply === "function" ? reply(request) : reply;
  });
  onTestFinished(server.close);
  const settings = {
    providers: { [spec.split(":")[0]]: { baseUrl: server.url, apiKeyEnv: "TEST_KEY" } },
    models: { [spec]: facts ?? { inputPrice: 1, outputPrice: 10 } },
    sandbox: sandbox ?? { kind: "isolated", hosts: [] },
  };
  const env = { HOME: join(scratch(), "home"), PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, TEST_KEY: REAL_KEY };
  const events = [];
  const look = defineTool({
    name: "look",
    description: "Looks at a thing.",
    input: v.object({ name: v.string() }),
    run: ({ name }) => `The ${name} holds ${SECRET}.`,
  });
  const result = await runEngine(
    {
      engine,
      model: chooseEngineModel(engine, spec, settings, env),
      settings,
      dir,
      toolsDir,
      env,
      grants: grants ?? [...READING, "writeFile", "editFile", "bash"],
      async openSandbox(readable) {
        const opened = await openSandbox({ settings: settings.sandbox, dir, env, readable, install: false });
        onTestFinished(() => opened.close());
        return opened;
      },
    },
    {
      system: "You are the shop's worker.",
      messages: [{ role: "user", content: "Do the task." }],
      tools: [look, finishTool({ branches: [] }), ...tools],
      limits: { turns: 10, timeoutMs: 200_000, usdPerJob: 3, tokensPerJob: 2_000_000, ...limits },
      signal: new AbortController().signal,
      redact: async (text) => text.replaceAll(SECRET, "[redacted]"),
      onEvent: (event) => events.push(event),
      ...overrides,
    },
  );
  const { requests } = server;
  return { ...result, dir, events, requests, sent: JSON.stringify(requests.map(({ body }) => body)) };
}
