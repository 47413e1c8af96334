import { useEffect, useState } from "preact/hooks";
import type { Board } from "../board.ts";
import { App } from "./app.tsx";
import { parseBoard } from "./parse-board.ts";
import { Empty } from "./parts.tsx";

const EVERY_MS = 2000;
const PATIENCE_MS = 30_000;

const CONNECTIONS = {
  loading: { tone: "queued", text: "Loading" },
  live: { tone: "done", text: "Live" },
  lost: { tone: "failed", text: "Not live: no answer from the server" },
  expired: { tone: "failed", text: "Not live: sign in again with a new link" },
};

/** The board of the server that sent the page. When that stops answering, the last one stays and says so. */
export function LiveApp() {
  const [board, setBoard] = useState<Board | null>(null);
  const [connection, setConnection] = useState<keyof typeof CONNECTIONS>("loading");

  useEffect(() => {
    let etag = "";
    async function refresh(): Promise<keyof typeof CONNECTIONS> {
      const headers = { "if-none-match": etag };
      const response = await fetch("board.json", { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
      if (response.status === 304) return "live";
      if (!response.ok) return response.status === 401 ? "expired" : "lost";
      setBoard(parseBoard(await response.text()));
      etag = response.headers.get("etag") ?? "";
      return "live";
    }
    async function poll() {
      if (!document.hidden || !etag) setConnection(await refresh().catch(() => "lost" as const));
      setTimeout(poll, EVERY_MS);
    }
    poll();
  }, []);

  const { tone, text } = CONNECTIONS[connection];
  const sign = (
    <span role="status" class="badge" data-tone={tone}>
      {text}
    </span>
  );
  return board ? <App board={board} connection={sign} /> : <Empty>{sign}</Empty>;
}
