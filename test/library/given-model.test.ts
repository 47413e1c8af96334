import { registerTelemetry, simulateReadableStream } from "ai";
import { expect, onTestFinished, test } from "vitest";
import { newRepository } from "../support/scratch.ts";
import { library } from "./world.ts";

const FILES = {
  "forgeline.yml": "sandbox: none\n",
  "bots/reader.md": "---\nname: Reader\ndescription: Reads.\n---\nYou read.\n",
};

const FINISH = {
  v2: { finishReason: "stop", usage: { inputTokens: 1000, outputTokens: 200, totalTokens: 1200 } },
  later: {
    finishReason: { unified: "stop", raw: "stop" },
    usage: { inputTokens: { total: 1000 }, outputTokens: { total: 200 } },
  },
};

/** Runs one job on a model of the caller's own, and gives the job and the calls that the model got. */
async function runOn({ version = "v4", provider = "own.chat", usage }) {
  const calls = [];
  const finish = { type: "finish", ...(FINISH[version] ?? FINISH.later), ...(usage && { usage }) };
  const text = [
    { type: "text-start", id: "1" },
    { type: "text-delta", id: "1", delta: "All is well." },
    { type: "text-end", id: "1" },
  ];
  const llm = {
    specificationVersion: version,
    provider,
    modelId: "tiny",
    supportedUrls: {},
    async doStream(call) {
      calls.push(call);
      return { stream: simulateReadableStream({ chunks: [...text, finish] }) };
    },
  };
  const squad = await library.openSquad({ rootDir: newRepository(FILES), llm });
  const id = await squad.spawn({ bot: "reader", message: "Look" });
  await squad.run();
  return { job: await squad.job(id), calls };
}

test.each(["v2", "v3", "v4"])("a %s model does a job, and its tokens are counted", async (version) => {
  const { job } = await runOn({ version });
  expect(job).toMatchObject({ status: "completed", result: "All is well.", cost: { tokens: 1200 } });
});

test("reasoning is charged where a v2 model counts it only in the total, as Gemini's does", async () => {
  const usage = { inputTokens: 1000, outputTokens: 200, reasoningTokens: 5000, totalTokens: 6200 };
  expect((await runOn({ version: "v2", usage })).job.cost.tokens).toBe(6200);
});

test.each([
  ["v4", true],
  ["v3", true],
  ["v2", false],
])("a %s Claude gets cache marks: %s", async (version, isMarked) => {
  const { calls } = await runOn({ version, provider: "anthropic.messages" });
  expect(JSON.stringify(calls[0].prompt).includes("cacheControl")).toBe(isMarked);
});

test("the telemetry that a program registers for its own calls gets no prompt of a bot's", async () => {
  const seen = [];
  registerTelemetry({ onStart: (event) => void seen.push(event) });
  onTestFinished(() => void Reflect.deleteProperty(globalThis, "AI_SDK_TELEMETRY_INTEGRATIONS"));
  expect((await runOn({})).job.status).toBe("completed");
  expect(seen.length).toBe(0);
});
