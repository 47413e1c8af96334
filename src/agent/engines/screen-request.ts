import { type Json, listOf } from "./protocols/protocol.ts";

/** Each brings in a server's own tools, another model, stored content or a price that is not the listed one. */
const REFUSED_KEYS = [
  ...["mcp_servers", "container", "web_search_options", "search_parameters", "plugins"],
  ...["models", "fallbacks", "preset", "prompt", "conversation", "previous_response_id", "background"],
];
const USUAL_VALUES = {
  n: [1],
  speed: ["standard"],
  inference_geo: ["global"],
  service_tier: ["auto", "default", "standard_only", "flex"],
};
const CLIENT_TOOLS = [undefined, "function", "custom", "namespace"];

/** Reasoning is signed, and a change would void it. The rest are encoded files. */
const OPAQUE_PARTS = ["thinking", "redacted_thinking", "reasoning", "base64"];
const OPAQUE_KEYS = ["encrypted_content", "reasoning_details", "image_url"];

/** Why a request is not forwarded. The engine's shell can send one too, so the engine's settings are not enough. */
export function refusalOf(body: Json, modelId: string): string | undefined {
  if (body?.model !== modelId) return `This job may use only the model ${modelId}.`;
  const unusual = Object.entries<unknown[]>(USUAL_VALUES).find(
    ([key, usual]) => body[key] && !usual.includes(body[key]),
  );
  const key = REFUSED_KEYS.find((name) => body[name]) ?? unusual?.[0];
  if (key) return `A job may not set "${key}".`;
  const tool = [body, ...listOf(body.input)].flatMap(toolsIn).find(runsOnServer);
  if (tool) return `A job may not use the provider's own tool "${tool.type}".`;
  return linksOut([body.system, body.messages, body.input])
    ? "A job may not have the provider fetch a URL."
    : undefined;
}

function toolsIn(holder: Json): Json[] {
  return listOf(holder.tools).flatMap((tool) => [tool, ...toolsIn(tool)]);
}

function runsOnServer({ type, execution }: Json): boolean {
  return !CLIENT_TOOLS.includes(type) && !(type === "tool_search" && execution === "client");
}

function linksOut(part: Json): boolean {
  if (!part || typeof part !== "object") return false;
  if (Array.isArray(part)) return part.some(linksOut);
  const links = [part.url, part.image_url, part.video_url, part.file_url, part.file?.file_data];
  if (links.some((link) => link && !String(link.url ?? link).startsWith("data:"))) return true;
  return linksOut([part.content, part.output, part.source]);
}

/** Redacts every text in a request. Each request repeats the last, so results are kept. */
export function bodyRedactor(redact: (text: string) => Promise<string>): (body: Json) => Promise<Json> {
  const known = new Map<string, string>();
  async function walk(value: Json): Promise<Json> {
    if (typeof value === "string") {
      if (!known.has(value)) known.set(value, await redact(value));
      return known.get(value);
    }
    if (!value || typeof value !== "object" || OPAQUE_PARTS.includes(value.type)) return value;
    const entries: [string, Json][] = [];
    for (const [key, inner] of Object.entries(value)) {
      entries.push([key, OPAQUE_KEYS.includes(key) ? inner : await walk(inner)]);
    }
    return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
  }
  return walk;
}
