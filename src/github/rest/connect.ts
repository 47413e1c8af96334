import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import { messageOf } from "../../core/failure.ts";
import { type Call, Refusal, rateLimited, unanswered } from "./refusal.ts";

/** The newest version that every supported Enterprise Server speaks too. */
const API_VERSION = "2022-11-28";
const TIMEOUT_MS = 20_000;
const READ_RETRY_WAITS_MS = [250, 1000];
/** What GitHub asks for when it names no time, and the most that one call waits in all. */
const RATE_LIMIT_WAIT_MS = 60_000;

export interface Connection {
  apiUrl: string;
  token: string;
  /** For each try of a request, its body included. */
  timeoutMs?: number;
}

/** When each kind of call may be made again, after a rate limit that was too long to wait out. */
type Limits = Map<string, number>;

interface Answer {
  status: number;
  headers: Record<string, string | undefined>;
  data?: { message?: string; errors?: (string | { message?: string; field?: string; code?: string })[] };
}

/** An Octokit that prints nothing, writes one request at a time, and throws only `Failure`s. */
export function connect({ apiUrl, token, timeoutMs = TIMEOUT_MS }: Connection): Octokit {
  const ignore = () => {};
  const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
  const octokit = new Octokit({
    auth: token,
    baseUrl: apiUrl.replace(/\/+$/, ""),
    userAgent: "forgeline",
    log,
    request: { log, fetch: (url: string, init: RequestInit) => fetchWhole(url, init, timeoutMs) },
  });
  const hideToken = (text: string) => (token.trim() ? text.replaceAll(token.trim(), "***") : text);

  const limits: Limits = new Map();
  let lastWrite: Promise<unknown> = Promise.resolve();
  octokit.hook.wrap("request", (request, options) => {
    options.headers["x-github-api-version"] = API_VERSION;
    const call = { method: options.method, path: new URL(octokit.request.endpoint.parse(options).url).pathname };
    const send = () => persist(call, async () => request(options), hideToken, limits);
    // Forgeline's GraphQL only reads.
    if (call.method === "GET" || call.path.endsWith("/graphql")) return send();
    const write = lastWrite.then(send);
    lastWrite = write.catch(ignore);
    return write;
  });
  return octokit;
}

/** Octokit reads a body that breaks off as empty, which would pass for an empty list. */
async function fetchWhole(url: string, init: RequestInit, timeoutMs: number): Promise<Response> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
  await response.clone().arrayBuffer();
  return response;
}

async function persist<T>(
  call: Call,
  send: () => Promise<T>,
  hideToken: (text: string) => string,
  limits: Limits,
): Promise<T> {
  // GitHub may ban a client that goes on calling. Reads, writes and GraphQL can each run out alone.
  const kind = call.path.endsWith("/graphql") ? "GraphQL" : call.method === "GET" ? "read" : "write";
  const left = (limits.get(kind) ?? 0) - Date.now();
  if (left > 0) throw rateLimited(left);
  const retryWaits = call.method === "GET" ? [...READ_RETRY_WAITS_MS] : [];
  let patience = RATE_LIMIT_WAIT_MS;
  for (let limited = 0; ;) {
    try {
      return await send();
    } catch (error) {
      const answer = (error as { response?: Answer }).response;
      if (!answer || answer.status >= 500) {
        const wait = retryWaits.shift();
        if (wait === undefined)
          throw unanswered(call, answer ? `status ${answer.status}` : hideToken(messageOf(error)));
        await sleep(wait);
        continue;
      }
      const wait = rateLimitWait(answer);
      if (wait === undefined) throw new Refusal(call, answer.status, hideToken(reasonOf(answer)));
      if (wait > patience || ++limited > 3) {
        limits.set(kind, Date.now() + wait);
        throw rateLimited(wait);
      }
      // A request that met a limit had no effect, so even a create is safe to send again.
      patience -= wait;
      await sleep(wait);
    }
  }
}

function rateLimitWait(answer: Answer): number | undefined {
  const { status, headers } = answer;
  if (status !== 403 && status !== 429) return undefined;
  const retryAfter = Number(headers["retry-after"]);
  if (retryAfter >= 0) return retryAfter * 1000;
  const reset = Number(headers["x-ratelimit-reset"]);
  if (headers["x-ratelimit-remaining"] === "0" && reset > 0) {
    // GitHub's clock decides, and this machine's may differ.
    return Math.max(1000, reset * 1000 - (Date.parse(headers.date ?? "") || Date.now()));
  }
  return status === 429 || /rate limit/i.test(reasonOf(answer)) ? RATE_LIMIT_WAIT_MS : undefined;
}

function reasonOf({ data }: Answer): string {
  const details = (Array.isArray(data?.errors) ? data.errors : []).map((error) =>
    typeof error === "string" ? error : (error.message ?? `${error.field} is ${error.code}`),
  );
  return [data?.message ?? "no reason given", ...details].join(": ").replace(/\.$/, "");
}
