import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openSandbox } from "../../src/sandbox/open-sandbox.ts";
import { scratch } from "../support/scratch.ts";

export const SECRET = "dummy-secret-4f1c";

/** A user's home, a worktree and an environment, with a sandbox on them and `sandbox: none` as the control. */
export function newWorld() {
  const root = scratch();
  const [home, dir] = [join(root, "home"), join(root, "jobs/one")];
  for (const folder of [home, dir]) mkdirSync(folder, { recursive: true });
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  const open = async (settings, options) => {
    const sandbox = await openSandbox({ settings, dir, env, install: false, ...options });
    onTestFinished(() => sandbox.close());
    const run = (run, command = {}) => sandbox.run({ run, timeoutMs: 60_000, ...command });
    return { ...sandbox, run, out: async (line, command = {}) => (await run(line, command)).stdout.trimEnd() };
  };
  return {
    root,
    home,
    dir,
    env,
    isolated: ({ hosts = [], ...options } = {}) => open({ kind: "isolated", hosts }, options),
    none: (options = {}) => open({ kind: "none" }, options),
  };
}

export async function serve(handler = (_request, response) => response.end("hello"), socketPath = undefined) {
  const server = createServer(handler);
  await once(socketPath ? server.listen(socketPath) : server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, port: server.address().port };
}

/** A program for another process, with imports from src/sandbox. */
export function program(contents) {
  const file = join(scratch(), "program.mjs");
  writeFileSync(file, contents.replaceAll('from "./', `from "${new URL("../../src/sandbox/", import.meta.url)}`));
  return file;
}

/** A `sleep` that can be told from every other process on the machine. */
export function markedSleep() {
  const seconds = `200.${process.pid}${process.hrtime.bigint()}`;
  const isMarked = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  return { line: `sleep ${seconds}`, count: () => readdirSync("/proc").filter(isMarked).length };
}
