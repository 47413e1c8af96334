import { Hono } from "hono";
import { boardReader } from "../board/read-board.ts";
import { renderPage } from "../board/render-page.ts";
import { digest } from "../core/digest.ts";
import type { Served } from "./context.ts";

/** The board's page, and the data that it keeps asking for. Both show the last tick's state, and start no tick. */
export function boardRoutes({ ticker, board }: Served): Hono {
  const read = boardReader(ticker.runtime.repository);
  return new Hono()
    .get("/", async (c) => {
      const { html, policy } = await renderPage();
      return c.html(html, 200, { "content-security-policy": `${policy}; frame-ancestors 'none'` });
    })
    .get("/board.json", async (c) => {
      const [snapshot, now] = [ticker.latest(), ticker.runtime.now()];
      // What is stuck or due changes with the clock alone, so a board is good for a minute at most.
      const etag = `"${digest([snapshot.commit, snapshot.definitionsCommit, now.slice(0, 16)])}"`;
      // A proxy that compresses marks the tag as weak.
      if (c.req.header("if-none-match")?.endsWith(etag)) return c.body(null, 304, { etag });
      const source = `the branch ${snapshot.branch}, at the server's last tick`;
      return c.json(await read({ ...board, snapshot, source, now }), 200, { etag });
    });
}
