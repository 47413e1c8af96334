import { type Context, Hono, type Next } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { EXIT, Failure, messageOf } from "../core/failure.ts";
import type { Access } from "./access.ts";
import { boardRoutes } from "./board-routes.ts";
import type { Served } from "./context.ts";
import { jobRoutes } from "./job-routes.ts";

/** Room for the longest message with each of its characters escaped. */
export const MOST_BYTES = 512 * 1024;

export function createApp(served: Served, access: Access): Hono {
  const { ticker, stopping } = served;
  const app = new Hono();

  app.use(secureHeaders({ strictTransportSecurity: false }), (c, next) => {
    c.header("cache-control", "no-store");
    return next();
  });
  app.get("/health", (c) => {
    const { lastTick, isFailing } = ticker.health();
    const status = stopping.aborted ? "stopping" : isFailing ? "failing" : "ok";
    return c.json({ ok: status === "ok", status, last_tick: lastTick }, status === "ok" ? 200 : 503);
  });
  app.get("/login", access.followLink);

  // Every route below needs the token, or for GET a browser's cookie.
  app.use(access.guard, asNodeRequest, bodyLimit({ maxSize: MOST_BYTES, onError: tooLarge }));
  app.post("/login", (c) => c.json({ ok: true, link: new URL(access.newLink(), c.req.url).href }));
  app.post("/tick", async (c) => {
    const { commits, failures } = await ticker.sweep();
    const [changes, warnings] = [commits.flatMap(({ lines }) => lines), failures.map(ticker.runtime.filter.mask)];
    return c.json({ ok: true, changes, warnings, running: ticker.jobsRunning() });
  });
  app.route("/", boardRoutes(served));
  app.route("/orchestrator", jobRoutes(served));

  app.notFound((c) => {
    const routes = app.routes.flatMap(({ method, path }) => (method === "ALL" ? [] : `${method} ${path}`));
    return c.json({ ok: false, error: `There is no such route. There are: ${[...new Set(routes)].join(", ")}.` }, 404);
  });
  app.onError((error, c) =>
    c.json({ ok: false, error: ticker.runtime.filter.mask(messageOf(error)) }, statusOf(error)),
  );
  return app;
}

/** `bodyLimit` copies a request that states no length, and Node cannot copy the adapter's stand-in for one. */
function asNodeRequest(c: Context, next: Next) {
  const { url, method, headers, body, signal } = c.req.raw;
  if (body) c.req.raw = new Request(url, { method, headers, body, signal, duplex: "half" });
  return next();
}

function tooLarge(c: Context): never {
  // The rest of the body is never read, so the connection is of no more use.
  c.header("connection", "close");
  throw new HTTPException(413, { message: `The body is larger than the limit of ${MOST_BYTES} bytes.` });
}

function statusOf(error: Error) {
  if (error instanceof HTTPException) return error.status;
  if (!(error instanceof Failure)) return 500;
  return error.exit === EXIT.conflict ? 409 : 503;
}
