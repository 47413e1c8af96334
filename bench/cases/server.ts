import { equal } from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { startModelServer } from "../../test/doubles/model-server.ts";
import type { Bench, Case } from "../case.ts";
import { cloneOf } from "../clone-of.ts";
import { history, LARGE, type Size, SMALL } from "../history.ts";

const TOKEN = "dummy-server-token";
const RUN = { botId: "answerer", message: "Hello", mode: "sync" };

type Send = (path: string, body?: object) => Promise<Record<string, unknown>>;

/** A server in a clone of a repository on this disk, with a model that answers at once. */
async function serve(bench: Bench, size: Size): Promise<Send> {
  const model = await startModelServer(() => ({ text: "Hello to you." }));
  bench.onClose(model.close);
  const files = {
    ...(await history(bench, size)),
    "forgeline.yml": `model: local:small\nproviders: { local: { base_url: "${model.url}" } }\n`,
    "bots/answerer.md": "You answer.\n",
  };
  const cwd = cloneOf(bench, files);

  const args = [join(bench.packageDir, "dist/cli.js"), "serve", "--port", "0", "--every", "1h"];
  const child = spawn(process.execPath, args, { cwd, env: { ...bench.env, FORGELINE_TOKEN: TOKEN } });
  const closed = once(child, "close");
  bench.onClose(async () => void (child.kill() && (await closed)));
  const [line] = await once(createInterface(child.stderr), "line");
  const url = /^Listening on (\S+),/.exec(line)?.[1];
  if (!url) throw new Error(line);

  return async (path, body) => {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    const answer = await response.json();
    equal(response.status, 200, JSON.stringify(answer));
    return answer;
  };
}

/** The mean time of `count` requests, one after another. A job has been run first. */
const requests =
  (size: Size, count: number, ask: (send: Send, job: unknown) => Promise<unknown>) => async (bench: Bench) => {
    const send = await serve(bench, size);
    const { jobId } = await send("/orchestrator/run", RUN);
    return async () => {
      const started = performance.now();
      for (let sent = 0; sent < count; sent++) await ask(send, jobId);
      return { ms: (performance.now() - started) / count };
    };
  };

const status = async (send: Send, job: unknown) => equal((await send(`/orchestrator/jobs/${job}`)).status, "completed");
const run = async (send: Send) => equal((await send("/orchestrator/run", RUN)).status, "completed");

export default [
  { name: "`serve`: health", prepare: requests(SMALL, 50, (send) => send("/health")) },
  { name: "`serve`: a finished job's status, small", prepare: requests(SMALL, 10, status) },
  { name: "`serve`: a finished job's status, large", prepare: requests(LARGE, 10, status) },
  { name: "`serve`: an idle tick", prepare: requests(SMALL, 3, (send) => send("/tick", {})) },
  { name: "`serve`: a sync run of one turn", prepare: requests(SMALL, 1, run) },
] satisfies Case[];
