import { APICallError } from "ai";
import { Failure, messageOf } from "../../core/failure.ts";
import type { Model } from "../models/model.ts";
import { clip } from "./text-size.ts";

export type ProviderError =
  | { kind: "transient"; error: string; waitMs?: number }
  | { kind: "halted" | "failed" | "input-too-long" | "output-too-long" | "stale-reasoning"; error: string };

const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)|invalid_api_key|authentication_error/i;
const NO_CREDIT =
  /insufficient[_ ](quota|credits|balance)|credit balance|billing_(error|hard_limit|not_active)|API usage limits|spend(ing)?[_ ](limit|cap)|credits are depleted|key limit exceeded/i;
/** Gemini words every rate limit as an exceeded quota. Only these do not pass within minutes. */
const LASTING_QUOTA = /"quotaId":\s*"[^"]*PerDay|limit: 0\b/;
const MODERATED = /flagged|moderation/i;
const INPUT_TOO_LONG =
  /context[_ ](length|window|size|limit)|(prompt|input) is too long|input token count|request_too_large/i;
const OUTPUT_TOO_LONG = /max_?(completion_|output_?)?tokens/i;
const STALE_REASONING =
  /Invalid .?signature.? in .?thinking|bound to a different conversation|invalid_encrypted_content/i;
const PASSING_NETWORK_FAULT = /terminated|fetch failed|socket|ECONN|ETIMEDOUT|EPIPE|UND_ERR/i;

/** Sorts what a call threw, or what a stream broke off with, by what can be done about it. */
export function readProviderError(
  cause: unknown,
  model: Pick<Model, "name" | "keyVariable">,
  wasStreaming: boolean,
): ProviderError {
  if (cause instanceof Failure) return { kind: "failed", error: cause.message };
  const { status, message, body, headers } = partsOf(cause);
  const said = `${message} ${body}`;
  const error = `${model.name} ${status ? `answered ${status}` : "failed"}: ${clip(message, 1000)}`;

  if (status === 402 || NO_CREDIT.test(said) || (status === 429 && LASTING_QUOTA.test(said))) {
    return { kind: "halted", error: `The account is out of credit or quota: add some, or raise its limit. ${error}` };
  }
  if (status === 401 || (status === 403 && !MODERATED.test(said)) || BAD_KEY.test(said)) {
    const remedy = model.keyVariable ? `check ${model.keyVariable}` : "name its variable in the provider's api_key_env";
    return { kind: "halted", error: `The key was refused: ${remedy}. ${error}` };
  }
  if (status === 408 || status === 409 || status === 429) return { kind: "transient", error, ...waitOf(headers, body) };
  if (STALE_REASONING.test(said)) return { kind: "stale-reasoning", error };
  if (status === 413 || INPUT_TOO_LONG.test(said)) return { kind: "input-too-long", error };
  if (status === 404) return { kind: "failed", error: `Check the model's name and the provider's base_url. ${error}` };
  if (status && status < 500) return { kind: OUTPUT_TOO_LONG.test(message) ? "output-too-long" : "failed", error };
  const passes = status || wasStreaming || APICallError.isInstance(cause) || PASSING_NETWORK_FAULT.test(said);
  return passes ? { kind: "transient", error, ...waitOf(headers, body) } : { kind: "failed", error };
}

function partsOf(cause: unknown): { status?: number; message: string; body: string; headers?: Record<string, string> } {
  if (APICallError.isInstance(cause)) {
    const { statusCode, message, responseBody: body = "", responseHeaders: headers } = cause;
    if (statusCode === 200 && cause.cause) return { message: `The reply broke off (${messageOf(cause.cause)}).`, body };
    return { status: errorStatus(statusCode), message: message || body, body, headers };
  }
  // An error inside a stream is the provider's own JSON.
  const body = JSON.stringify(cause) ?? "";
  const { message, code, statusCode } = Object(cause);
  return { status: errorStatus(statusCode ?? code), message: typeof message === "string" ? message : body, body };
}

function errorStatus(code: unknown): number | undefined {
  return Number(code) >= 400 && Number(code) < 600 ? Number(code) : undefined;
}

function waitOf(headers: Record<string, string> = {}, body: string): { waitMs?: number } {
  const after = headers["retry-after"];
  const waitMs = [
    Number(headers["retry-after-ms"]),
    Number(after) * 1000,
    Date.parse(after ?? "") - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return waitMs === undefined ? {} : { waitMs: Math.max(0, Math.ceil(waitMs)) };
}
