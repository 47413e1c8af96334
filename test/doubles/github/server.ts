import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { serveApi } from "./api.ts";
import type { Incoming, Reply } from "./exchange.ts";
import { serveGit } from "./git-http.ts";
import { serveGraphql } from "./graphql.ts";
import { overLimit } from "./rate-limits.ts";
import { repositoryView } from "./views.ts";
import { BOT, timestamp, type World } from "./world.ts";

export const API_ROOT = "/api/v3";

export interface Fault extends Partial<Reply> {
  /** The request takes effect, and only its answer is lost. */
  afterEffect?: boolean;
  /** In place of a status: close at once, close in the middle of a 200, or never answer. */
  connection?: "reset" | "cut" | "hang";
  /** How many requests it hits. One if left out. */
  times?: number;
}

export interface Traffic {
  faults: { pattern: string | RegExp; fault: Fault; left: number }[];
  /** API calls, in order of arrival. `path` is below the API's root and has no query. */
  requests: {
    method: string;
    path: string;
    query: Record<string, string>;
    body: unknown;
    by: string | undefined;
    apiVersion: string | undefined;
  }[];
}

export function tokenOf(login: string): string {
  return login === BOT ? "ghs_15368_dummy.workflow.token" : `ghp_dummy_token_of_${login}`;
}

export function httpServer(world: World, traffic: Traffic): Server {
  const server = createServer((message, response) => {
    handle(world, traffic, message, response).catch((error) =>
      send(response, { status: 500, body: { message: `The GitHub double broke: ${error.stack}` } }),
    );
  });
  // A test that blocks the process would otherwise wake to a connection that is just being closed.
  server.keepAliveTimeout = 0;
  return server;
}

async function handle(world: World, traffic: Traffic, message: IncomingMessage, response: ServerResponse) {
  const { method = "GET", headers } = message;
  const url = new URL(message.url ?? "/", world.serverUrl);
  const request = { method, url, headers, body: await buffer(message), login: loginOf(world, headers.authorization) };
  const isApi = url.pathname.startsWith(`${API_ROOT}/`);
  const isGraphql = url.pathname === "/api/graphql";
  const path = isApi ? url.pathname.slice(API_ROOT.length) : url.pathname;
  if (isApi || isGraphql) {
    traffic.requests.push({
      method,
      path,
      query: Object.fromEntries(url.searchParams),
      body: request.body.length > 0 ? JSON.parse(request.body.toString()) : undefined,
      by: request.login,
      apiVersion: headers["x-github-api-version"]?.toString(),
    });
  }
  const serve = async () => {
    if (isGraphql) return serveGraphql(world, request);
    return isApi ? (overLimit(world, request) ?? serveApi(world, request, path)) : serveSite(world, request);
  };

  // Git sends an empty probe ahead of a large push.
  const fault = request.body.equals(Buffer.from("0000")) ? undefined : takeFault(traffic, `${method} ${path}`);
  if (!fault) return send(response, await serve());
  if (fault.afterEffect) await serve();
  if (fault.connection === "reset") response.destroy();
  if (fault.connection === "cut") {
    response.writeHead(200, { "content-type": "application/json" }).write("[", () => response.destroy());
  }
  if (!fault.connection) send(response, { status: 502, body: { message: "Server Error" }, ...fault });
}

function serveSite(world: World, request: Incoming): Promise<Reply> | Reply {
  const { pathname } = request.url;
  const service = pathname.match(/^\/acme\/shop(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/)?.[1];
  if (service) return serveGit(world, request, service);
  if (pathname === "/transferred") {
    return { status: 200, body: { number: 1, repository_url: `${repositoryView(world).url}-archive` } };
  }
  const log = world.checks.find(({ id }) => pathname === `/logs/${id}`)?.log;
  if (log === undefined) return { status: 404, body: "Not Found" };
  return { status: 200, body: log.replace(/^(?=.)/gm, `${timestamp(world.settings.now()).slice(0, -1)}.0000000Z `) };
}

function takeFault({ faults }: Traffic, call: string): Fault | undefined {
  const match = faults.find(
    ({ pattern, left }) => left > 0 && (typeof pattern === "string" ? call.includes(pattern) : pattern.test(call)),
  );
  if (match) match.left--;
  return match?.fault;
}

function loginOf(world: World, authorization = ""): string | undefined {
  const [scheme = "", value = ""] = authorization.split(" ");
  const secrets = scheme.toLowerCase() === "basic" ? Buffer.from(value, "base64").toString().split(":") : [value];
  return [BOT, ...Object.keys(world.settings.access)].find((login) => secrets.includes(tokenOf(login)));
}

function send(response: ServerResponse, { status, headers, body = "" }: Reply): void {
  const isRaw = typeof body === "string" || Buffer.isBuffer(body);
  const type = isRaw ? "text/plain" : "application/json; charset=utf-8";
  response.writeHead(status, { "content-type": type, ...headers }).end(isRaw ? body : JSON.stringify(body));
}
