import * as v from "valibot";
import { apiAddress } from "./api-address.ts";
import { type ChosenModel, isBuiltIn } from "./choose-model.ts";

const TIMEOUT_MS = 10_000;

export type Probe =
  | { kind: "served" | "key-refused" | "no-credit" }
  | { kind: "not-served"; models: string[] }
  | { kind: "unknown"; reason: string };

const modelList = v.union([
  v.pipe(
    v.object({ data: v.array(v.object({ id: v.string() })) }),
    v.transform(({ data }) => data.map(({ id }) => id)),
  ),
  v.pipe(
    v.object({ models: v.array(v.object({ name: v.string() })) }),
    v.transform(({ models }) => models.map(({ name }) => name)),
  ),
]);
const spentKey = v.object({ data: v.object({ limit_remaining: v.pipe(v.number(), v.maxValue(0)) }) });

const LIST_QUERIES: Record<string, string> = { anthropic: "?limit=1000", google: "?pageSize=1000" };

/** Tries the key and looks for the model, by reading the provider's lists. That spends no token. */
export async function probeModel(model: ChosenModel, env: NodeJS.ProcessEnv): Promise<Probe> {
  const address = apiAddress(model, env);
  const get = async (path: string) => {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    // A redirect would take the key along to another host.
    const response = await fetch(address + path, { headers: loginOf(model), redirect: "manual", signal });
    return { status: response.status, body: await response.json().catch(() => undefined) };
  };
  // An error's own words may quote the key.
  return probe(model, get).catch((error) => ({
    kind: "unknown",
    reason: `${new URL(address).host} gave no answer (${error.cause?.code ?? error.name})`,
  }));
}

type Get = (path: string) => Promise<{ status: number; body: unknown }>;

async function probe({ provider, id, apiKey }: ChosenModel, get: Get): Promise<Probe> {
  // OpenRouter shows its list to anyone, so the key needs a question of its own.
  const login = provider === "openrouter" ? await get("/key") : undefined;
  if (login && v.is(spentKey, login.body)) return { kind: "no-credit" };
  const { status, body } = login && login.status !== 200 ? login : await get(`/models${LIST_QUERIES[provider] ?? ""}`);
  const words = JSON.stringify(body) ?? "";
  // A restricted key may be allowed to call a model, but not to list them.
  const isRefused =
    status === 401 ? !/scope/i.test(words) : /API_KEY_INVALID/.test(words) || (status === 403 && !apiKey);
  if (isRefused) return { kind: "key-refused" };
  const listed = v.safeParse(modelList, body);
  if (status !== 200 || !listed.success)
    return { kind: "unknown", reason: `The server gave no list of its models (status ${status})` };

  const bare = (name: string) => (provider === "google" ? name.replace(/^models\//, "") : name);
  const models = listed.output.map(bare);
  // OpenRouter takes routing hints, such as :nitro, after a model's name.
  if (models.includes(bare(id)) || (login && models.includes(id.replace(/:\w+$/, "")))) return { kind: "served" };
  // Lists leave out aliases.
  if ((await get(`/models/${encodeURIComponent(id)}`)).status === 200) return { kind: "served" };
  if (isBuiltIn(provider) || models.length !== 1) return { kind: "not-served", models };
  return {
    kind: "unknown",
    reason: `The server lists only "${models[0]}", and may or may not take another name for it`,
  };
}

function loginOf({ provider, apiKey }: ChosenModel): Record<string, string> {
  if (!apiKey) return {};
  if (provider === "anthropic") return { "x-api-key": apiKey, "anthropic-version": "2023-06-01" };
  return provider === "google" ? { "x-goog-api-key": apiKey } : { authorization: `Bearer ${apiKey}` };
}
