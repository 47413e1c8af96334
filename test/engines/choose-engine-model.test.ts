import { expect, it } from "vitest";
import { chooseEngineModel } from "../../src/agent/engines/choose-engine-model.ts";

const KEYS = { ANTHROPIC_API_KEY: "dummy-a", OPENAI_API_KEY: "dummy-o", GEMINI_API_KEY: "dummy-g" };
const choose = (engine, spec, env = KEYS, settings = {}) =>
  chooseEngineModel(engine, spec, { providers: {}, models: {}, ...settings }, env);

it("picks the first provider with a key among those that the engine speaks to", () => {
  expect(choose("claude-code")).toMatchObject({ provider: "anthropic", apiKey: "dummy-a" });
  expect(choose("codex")).toMatchObject({ provider: "openai", apiKey: "dummy-o" });
  expect(choose("copilot", undefined, { OPENROUTER_API_KEY: "dummy" })).toMatchObject({ provider: "openrouter" });
  expect(choose("codex", undefined, { ANTHROPIC_API_KEY: "dummy" }).reason).toContain("Set one of OPENAI_API_KEY,");
});

it("refuses a provider of another protocol, whether the bot or the settings name it", () => {
  expect(choose("claude-code", "openai:gpt-6.1-sol").reason).toMatch(/cannot use.*from anthropic.*Messages API/);
  expect(choose("codex", undefined, KEYS, { model: "anthropic:claude-sonnet-5-5" }).reason).toContain("from openai");
  expect(choose("copilot", "google:gemini-3.8-flash").kind).toBe("unavailable");
  expect(choose("copilot", "scripted:script.yml").kind).toBe("unavailable");
});

it("takes a provider of the user's own, unless its key is a GitHub token", () => {
  const at = (apiKeyEnv, key) =>
    choose(
      "copilot",
      "own:qwen",
      { [apiKeyEnv]: key },
      { providers: { own: { baseUrl: "http://127.0.0.1/v1", apiKeyEnv } } },
    );
  expect(at("OWN_KEY", "dummy")).toMatchObject({ kind: "chosen", id: "qwen", apiKey: "dummy" });
  expect(at("GITHUB_TOKEN", "dummy").reason).toContain("GitHub token");
  expect(at("OWN_KEY", "ghs_dummy").reason).toContain("GitHub token");
});
