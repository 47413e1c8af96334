import type { IncomingHttpHeaders } from "node:http";
import { apiAddress } from "../models/api-address.ts";
import type { ChosenModel } from "../models/choose-model.ts";
import type { ProtocolName } from "./coding-engine.ts";
import { chat } from "./protocols/chat.ts";
import { messages } from "./protocols/messages.ts";
import type { Json, Protocol } from "./protocols/protocol.ts";
import { responses } from "./protocols/responses.ts";

const PROTOCOLS = { messages, responses, chat };

/** The headers that choose an API's features or keep its prompt cache warm. None of them picks an account. */
const PASSED_HEADERS =
  /^(accept|user-agent|originator|x-app|anthropic-(version|beta)|openai-beta|(session|thread)-id|x-codex-.*|x-openai-internal-.*)$/;

/** The provider, as the proxy reaches it. Nothing else holds the real key. */
export interface Upstream {
  protocol: Protocol;
  send(body: Json, headers: IncomingHttpHeaders, signal: AbortSignal): Promise<Response>;
  /** Providers quote the key that they refuse. */
  hideKey(text: string): string;
}

export function upstreamOf(model: ChosenModel, name: ProtocolName, env: NodeJS.ProcessEnv): Upstream {
  const { provider, apiKey } = model;
  const protocol = PROTOCOLS[name];
  const url = apiAddress(model, env) + protocol.route;
  // Other servers that speak Anthropic's API differ in which of the two they read.
  const login = apiKey && {
    ...(name === "messages" && { "x-api-key": apiKey }),
    ...(provider !== "anthropic" && { authorization: `Bearer ${apiKey}` }),
  };
  return {
    protocol,
    send(body, given, signal) {
      const passed = Object.entries(given).filter(([header]) => PASSED_HEADERS.test(header));
      const headers = { ...Object.fromEntries(passed), ...login, "content-type": "application/json" };
      // A redirect would take x-api-key along to another host.
      return fetch(url, { method: "POST", headers, body: JSON.stringify(body), redirect: "manual", signal });
    },
    hideKey: (text) => (apiKey ? text.replaceAll(apiKey, "[redacted]") : text),
  };
}
