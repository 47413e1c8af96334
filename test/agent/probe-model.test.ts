import { expect, test } from "vitest";
import { probeModel } from "../../src/agent/models/probe-model.ts";
import { startModelList } from "../doubles/model-list-server.ts";

const KEY = "dummy-key";

async function probe(provider, { id = "big", apiKey = KEY, ...server } = {}) {
  const { url, requests } = await startModelList({ dialect: provider, key: KEY, models: ["big", "small"], ...server });
  const { kind } = await probeModel(
    { kind: "chosen", spec: `${provider}:${id}`, provider, id, apiKey, baseUrl: url },
    {},
  );
  expect(requests.filter((request) => !request.startsWith("GET "))).toEqual([]);
  return kind;
}

test.for(["anthropic", "openai", "google", "openrouter", "own"])(
  "%s tells a served model from an unknown one and from a wrong key",
  async (provider) => {
    const kinds = [
      await probe(provider),
      await probe(provider, { id: "bog" }),
      await probe(provider, { apiKey: "dummy-2" }),
    ];
    expect(kinds).toEqual(["served", "not-served", "key-refused"]);
  },
);

test.for([
  ["an alias", "anthropic", { id: "latest", aliases: ["latest"] }, "served"],
  ["a routing hint", "openrouter", { id: "big:nitro" }, "served"],
  ["a key at its limit", "openrouter", { remaining: 0 }, "no-credit"],
  ["a server with one model of another name", "own", { models: ["file.gguf"] }, "unknown"],
  ["a server with no list", "own", { answer: [404, {}] }, "unknown"],
  ["a key that may not list", "openai", { answer: [403, {}] }, "unknown"],
  ["an outage", "openai", { answer: [503, {}] }, "unknown"],
])("%s at %s", async ([, provider, options, kind]) => {
  expect(await probe(provider, options)).toBe(kind);
});

test("a redirect does not take the key along", async () => {
  const other = await startModelList({ key: KEY });
  expect(await probe("anthropic", { answer: [307, {}, { location: `${other.url}/models` }] })).toBe("unknown");
  expect(other.requests).toEqual([]);
});
