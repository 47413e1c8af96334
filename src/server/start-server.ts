import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Failure, messageOf } from "../core/failure.ts";
import { openAccess } from "./access.ts";
import { createApp } from "./app.ts";
import type { Served } from "./context.ts";

/** How long a client has to send its request, and to take its last answer when the server stops. */
const REQUEST_MS = 30_000;
const PARTING_MS = 1000;

interface ServerOptions extends Omit<Served, "stopped"> {
  host: string;
  port: number;
  token: string;
  everyMs: number;
}

/** Listens, and sweeps by the clock until `stopping`. */
export async function startServer({ host, port, token, everyMs, ticker, board, stopping }: ServerOptions) {
  const stopped = new AbortController();
  setMaxListeners(0, stopped.signal);
  const access = openAccess(token);
  const app = createApp({ ticker, board, stopping, stopped: stopped.signal }, access);
  // The model libraries in this process need Node's own Request and Response.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer({ requestTimeout: REQUEST_MS }, listener);
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new Failure(`Cannot listen on ${host}, port ${port} (${messageOf(error)}). Give another --port or --host.`);
  });

  // The ticker tells of each failure, and the next sweep tries again.
  const sweep = () => stopping.aborted || ticker.sweep().catch(() => {});
  const timer = setInterval(sweep, everyMs);
  sweep();

  const bound = server.address() as AddressInfo;
  const url = `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`;
  return {
    url,
    isLoopback: /^(127\.|::1$)/.test(bound.address),
    newLink: () => `${url}${access.newLink()}`,
    async close(): Promise<void> {
      clearInterval(timer);
      stopped.abort();
      const cut = setTimeout(() => server.closeAllConnections(), PARTING_MS);
      await once(server.close(), "close");
      clearTimeout(cut);
    },
  };
}
