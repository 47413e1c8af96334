import { describe, expect, test } from "vitest";
import { apiAddress } from "../../src/agent/models/api-address.ts";
import { chooseModel, KEY_VARIABLES, modelProblem } from "../../src/agent/models/choose-model.ts";
import { loadModel } from "../../src/agent/models/load-model.ts";
import { finishTool } from "../../src/agent/tools/finish.ts";
import { modelAt, play, settingsWith } from "./world.ts";

const URL = "http://127.0.0.1:1/v1";

describe("choosing", () => {
  test.each(KEY_VARIABLES)("%s alone gives a default model with a known price and window", async (variable) => {
    const settings = settingsWith();
    const chosen = chooseModel(undefined, settings, { ANTHROPIC_API_KEY: "", [variable]: "dummy\n" });
    expect(chosen).toMatchObject({ kind: "chosen", apiKey: "dummy", keyVariable: variable });
    const model = await loadModel(chosen, { settings });
    expect(model.price({ input: 1000, output: 1000 })).toBeGreaterThan(0);
    expect(model.contextWindow).toBeGreaterThan(128_000);
  });

  test.each([
    ["https://api.anthropic.com", "https://api.anthropic.com/v1"],
    ["https://api.anthropic.com/", "https://api.anthropic.com/v1"],
    ["https://api.anthropic.com/v1/", "https://api.anthropic.com/v1"],
    ["https://gateway.example/claude", "https://gateway.example/claude"],
  ])("Anthropic at %s has its API at %s, by a variable or by the settings", (given, address) => {
    const addressWith = (providers, env) =>
      apiAddress(chooseModel("anthropic:big", settingsWith({ providers }), { ANTHROPIC_API_KEY: "dummy" }), env);
    expect(addressWith({}, { ANTHROPIC_BASE_URL: given })).toBe(address);
    expect(addressWith({ anthropic: { baseUrl: given } }, {})).toBe(address);
  });

  test("a provider of the user's own needs no key, and its ids may hold colons", () => {
    const settings = settingsWith({ model: "local:qwen3:8b", providers: { local: { baseUrl: URL } } });
    expect(chooseModel(undefined, settings, {})).toEqual({
      kind: "chosen",
      spec: "local:qwen3:8b",
      provider: "local",
      id: "qwen3:8b",
      baseUrl: URL,
    });
  });

  test.each([
    [undefined, /Set one of ANTHROPIC_API_KEY, MY_KEY, GEMINI_API_KEY/],
    ["anthropic:x", /Set ANTHROPIC_API_KEY/],
    ["openai:x", /Set MY_KEY/],
    ["gpt-4o", /provider:model/],
    ["antropic:x", /Did you mean "anthropic"/],
    ["constructor:x", /neither built in/],
    ["local:x", /providers.local.base_url/],
  ])("%s is unavailable, and the reason says what to fix", (spec, reason) => {
    const settings = settingsWith({ providers: { openai: { apiKeyEnv: "MY_KEY" }, local: {} } });
    expect(chooseModel(spec, settings, { OPENAI_API_KEY: "dummy" }).reason).toMatch(reason);
  });

  test("a missing key is no problem with the model's name", () => {
    expect(modelProblem("anthropic:x", settingsWith())).toBeUndefined();
  });
});

describe("prices", () => {
  test("a well-known name on someone else's server has no price", async () => {
    expect((await modelAt(URL, "local:gpt-4o")).price).toBeUndefined();
  });

  test("the settings override the list, and keep its discount for cached input", async () => {
    const model = await modelAt(URL, "openai:gpt-4o", { inputPrice: 1, contextWindow: 9000 });
    expect(model.contextWindow).toBe(9000);
    expect(model.price({ input: 1e6, cacheRead: 1e6, output: 1e6 })).toBeCloseTo(10.5);
  });
});

describe("the scripted model", () => {
  const SCRIPT = `jobs:
  - { node: judge, visit: 2, turns: [{ tool: finish, input: { outcome: done, summary: Second, branch: 2 } }] }
  - { prompt_includes: elsewhere, turns: [] }
  - bot: worker
    prompt_includes: the task
    turns:
      - { tool: look, input: { path: "010" } }
      - { tool: look, input: { path: "" } }
      - { text: plain words }
`;
  function load(job, script = SCRIPT) {
    const settings = settingsWith();
    const readFile = async (path) => (path === "s.yaml" && script ? Buffer.from(script) : undefined);
    return loadModel(chooseModel("scripted:s.yaml", settings, {}), {
      settings,
      readFile,
      job: { bot: "worker", visit: 1, attempt: 1, ...job },
    });
  }

  test("plays the first entry that matches, for nothing", async () => {
    const run = await play(await load({ node: "judge", visit: 2 }), {
      tools: [finishTool({ branches: ["yes", "no"] })],
    });
    expect(run).toMatchObject({ ending: { value: { summary: "Second", branch: 2 } }, spend: { usd: 0, unpriced: 0 } });
  });

  test("fails when its turns run out", async () => {
    const run = await play(await load({ node: "judge" }));
    expect(run.ending).toEqual({ kind: "failed", error: expect.stringContaining("s.yaml has no turn 4") });
    expect(run.looked).toEqual(["010", ""]);
  });

  test("fails when no entry matches", async () => {
    const { ending } = await play(await load({ bot: "thinker", node: "plan" }));
    expect(ending.error).toContain("no entry for this job (bot thinker, node plan, visit 1, attempt 1)");
  });

  test("a missing or broken script is named, with the line", async () => {
    await expect(load({}, null)).rejects.toThrow("s.yaml does not exist");
    await expect(load({}, "jobs:\n  - turns: []\n    visit: one\n")).rejects.toThrow(/s.yaml:3: .*whole number/);
  });
});
