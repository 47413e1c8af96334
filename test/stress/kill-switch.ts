import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { eventually } from "../support/eventually.ts";
import { findTool } from "../support/tools.ts";

const REQUESTS = "http.server.request.start";

/** The nth call, from 1, of all calls or of the HTTP requests whose "METHOD path" matches `among`. */
export interface KillPoint {
  nth: number;
  among?: RegExp;
}

/**
 * One run for `event`, which gets SIGKILL with all its children at one of its calls: a git command, or an HTTP request
 * to GitHub or the model, git's own among them. The command then never starts. The request has arrived whole, so it
 * takes effect and nobody hears the answer. `fatal` is that call, unless the run ended before it.
 */
export async function runKilled(repo, event, { nth, among }: KillPoint, options = {}) {
  const bin = mkdtempSync(join(tmpdir(), "forgeline-kill-"));
  const ports = [repo.github.serverUrl, repo.model.url].map((url) => Number(new URL(url).port));
  const responses = [];
  let pid: number;

  // A call takes its number by creating a file, which only one process can do.
  const shim = `#!/bin/sh
set -C; n=1
until { echo "git $1" >"${bin}/$n"; } 2>/dev/null; do n=$((n + 1)); done
[ $n = ${nth} ] && kill -9 -$PPID
exec "${findTool("git")}" "$@"
`;
  if (!among) writeFileSync(join(bin, "git"), shim, { mode: 0o755 });

  function numberOf(call: string): number {
    for (let number = 1; ; number++) {
      try {
        writeFileSync(join(bin, String(number)), call, { flag: "wx" });
        return number;
      } catch (error) {
        if (error.code !== "EEXIST") throw error;
      }
    }
  }

  function onRequest({ request, response, socket }) {
    if (!ports.includes(socket.localPort)) return;
    responses.push(response);
    request.once("end", () => {
      const call = `${request.method} ${request.url}`;
      if ((among?.test(call) ?? true) && numberOf(call) === nth) process.kill(-pid, "SIGKILL");
    });
  }

  subscribe(REQUESTS, onRequest);
  try {
    const onStart = (child) => (pid = child.pid);
    const run = await repo.run(event, { ...options, bin, onStart, process: { detached: true } });
    await eventually(() => expect(responses.every(({ writableEnded }) => writableEnded)).toBe(true));
    const file = join(bin, String(nth));
    return { ...run, fatal: existsSync(file) ? readFileSync(file, "utf8").trim() : undefined };
  } finally {
    unsubscribe(REQUESTS, onRequest);
    rmSync(bin, { recursive: true });
  }
}
