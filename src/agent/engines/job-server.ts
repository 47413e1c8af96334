import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** The largest request that Anthropic's API takes. */
export const MAX_REQUEST_BYTES = 32 * 2 ** 20;

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Serves `routes` on loopback to whoever has `key`, which is worth nothing anywhere else or after the job. */
export async function startJobServer(routes: Record<string, Handler>, onError: (error: unknown) => void) {
  const key = `forgeline-job-${randomUUID()}`;
  const server = createServer((request, response) => {
    const { authorization, "x-api-key": apiKey, "content-length": length = 0 } = request.headers;
    if (authorization !== `Bearer ${key}` && apiKey !== key) return refuse(response, 401, "This is not the job's key.");
    const [, handle] = Object.entries(routes).find(([path]) => path === request.url?.split("?")[0]) ?? [];
    if (!handle) return refuse(response, 404, "Forgeline does not forward this route.");
    if (request.method !== "POST") return refuse(response, 405, "Use POST.");
    if (request.headers["transfer-encoding"]) return refuse(response, 411, "Send a Content-Length.");
    if (Number(length) > MAX_REQUEST_BYTES) return refuse(response, 413, "The request is over 32 MiB.");
    handle(request, response).catch(onError);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    port,
    key,
    url: `http://127.0.0.1:${port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** In a shape that both Anthropic's and OpenAI's clients read. */
export function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type: "invalid_request_error", message } }));
}
