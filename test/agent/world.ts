import * as v from "valibot";
import { onTestFinished } from "vitest";
import { chooseModel } from "../../src/agent/models/choose-model.ts";
import { loadModel } from "../../src/agent/models/load-model.ts";
import { runSession } from "../../src/agent/run-session.ts";
import { defineTool } from "../../src/agent/tools/define-tool.ts";
import { finishTool } from "../../src/agent/tools/finish.ts";
import { startModelServer } from "../doubles/model-server.ts";

export const FINISH = { name: "finish", input: { outcome: "done", summary: "Did it." } };
export const ENDED = { kind: "ended", value: FINISH.input };

export const look = (path) => ({ name: "look", input: { path } });

export function settingsWith(overrides = {}) {
  return { providers: {}, models: {}, ...overrides };
}

/** Any provider's model, served from `url`. */
export function modelAt(url, spec = "local:qwen", facts = {}) {
  const providers = { [spec.split(":")[0]]: { baseUrl: url, apiKeyEnv: "TEST_KEY" } };
  const settings = settingsWith({ providers, models: { [spec]: facts } });
  return loadModel(chooseModel(spec, settings, { TEST_KEY: "dummy-key" }), { settings });
}

/** Runs a session whose tools are `finish` and `look`, which answers with `onLook`. */
export async function play(model, { limits, onLook = (path) => `Text of ${path}`, ...overrides } = {}) {
  const events = [];
  const looked = [];
  const lookTool = defineTool({
    name: "look",
    description: "Looks at a file.",
    input: v.object({ path: v.string(), depth: v.optional(v.number()) }),
    run({ path }) {
      looked.push(path);
      return onLook(path);
    },
  });
  const result = await runSession(model, {
    system: "You are a worker.",
    messages: [{ role: "user", content: "Do the task." }],
    tools: [lookTool, finishTool({ branches: [] })],
    limits: { turns: 50, timeoutMs: 600_000, usdPerJob: 3, tokensPerJob: 2_000_000, ...limits },
    signal: new AbortController().signal,
    redact: async (text) => text,
    onEvent: (event) => events.push(event),
    ...overrides,
  });
  return { ...result, events, looked };
}

/** `replies` is the server's function, or a list with one answer for each request, of which the last repeats. */
export async function playAgainst(replies, { spec, facts, ...options } = {}) {
  const server = await startModelServer(
    Array.isArray(replies) ? () => replies[server.requests.length - 1] ?? replies.at(-1) : replies,
  );
  onTestFinished(server.close);
  return { ...(await play(await modelAt(server.url, spec, facts), options)), requests: server.requests };
}
