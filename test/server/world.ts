import type { ChildProcess } from "node:child_process";
import { once } from "node:events";

export const TOKEN = "dummy-server-token-8c1f4a9e";

/** `forgeline serve` on a free port of loopback, in the folder of a `cliIn`. It ticks only when asked, unless told. */
export async function serveIn(cli, args: string[] = [], env = {}) {
  let child: ChildProcess;
  let log = "";
  const ended = cli.run(["serve", "--port", "0", "--every", "1h", ...args], {
    env: { FORGELINE_TOKEN: TOKEN, ...env },
    onStart(started) {
      child = started;
      started.stderr.on("data", (chunk) => (log += chunk));
    },
  });
  async function logged(pattern: RegExp) {
    while (!pattern.test(log)) {
      const end = await Promise.race([once(child.stderr, "data").then(() => {}), ended]);
      if (end && !pattern.test(log)) throw new Error(`The server ended with ${end.code}:\n${log}`);
    }
    return pattern.exec(log);
  }
  const [, url] = await logged(/Listening on (\S+),/);

  async function send(method: string, path: string, body?, headers: object = { authorization: `Bearer ${TOKEN}` }) {
    const text = typeof body === "object" ? JSON.stringify(body) : body;
    const response = await fetch(new URL(path, url), { method, headers, body: text });
    const isJson = response.headers.get("content-type")?.includes("json");
    return { code: response.status, headers: response.headers, ...(isJson && (await response.json())) };
  }

  return {
    url,
    ended,
    logged,
    send,
    log: () => log,
    kill: (signal) => child.kill(signal),
    start: (message: string, more = {}) => send("POST", "/orchestrator/run", { botId: "worker", message, ...more }),
    job: (id: string, query = "") => send("GET", `/orchestrator/jobs/${id}${query}`),
  };
}
