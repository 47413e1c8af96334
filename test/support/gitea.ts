import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { eventually } from "./eventually.ts";
import { scratch, writeFiles } from "./scratch.ts";
import { sparePorts } from "./spare-ports.ts";
import { needTool } from "./tools.ts";

const NOBODY = 65534;
const PASSWORD = "dummy-password-1";

/** A real Gitea, on loopback alone, with an account and a token for each login. */
export async function startGitea(context, logins: string[]) {
  const installed = needTool(context, "gitea");
  const dir = scratch();
  const [port] = await sparePorts(1);
  const url = `http://127.0.0.1:${port}`;
  const config = `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
`;
  writeFiles(dir, { "app.ini": config });

  // Gitea does not run as root, and another user may not be able to reach where it is installed.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const program = user ? join(dir, "gitea") : installed;
  if (user) {
    copyFileSync(installed, program);
    for (const path of [dir, join(dir, "app.ini")]) chownSync(path, user.uid, user.gid);
  }
  const options = { ...user, cwd: dir, env: { PATH: process.env.PATH, HOME: dir, USER: "gitea", GITEA_WORK_DIR: dir } };
  const flags = ["--config", join(dir, "app.ini")];

  let log = "";
  const server = spawn(program, [...flags, "web"], { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  for (const stream of [server.stdout, server.stderr])
    stream.on("data", (chunk) => (log = `${log}${chunk}`.slice(-3000)));
  onTestFinished(async () => void (server.kill("SIGKILL") && (await exited)));
  await eventually(
    async () => expect((await fetch(`${url}/api/v1/version`).catch(() => undefined))?.status, log).toBe(200),
    200,
  );

  const tokens = Object.fromEntries(
    logins.map((login) => {
      const account = ["--username", login, "--email", `${login}@example.com`, "--password", PASSWORD];
      const create = ["admin", "user", "create", ...account, "--must-change-password=false", "--access-token"];
      return [login, /\b[0-9a-f]{40}\b/.exec(execFileSync(program, [...flags, ...create], options).toString())[0]];
    }),
  );

  /** Gives the answer's JSON, or its text. It throws unless the call succeeds. */
  async function api(login: string, method: string, path: string, body?: object) {
    const headers = { authorization: `token ${tokens[login]}`, "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}\n${log}`);
    return response.headers.get("content-type")?.includes("json") && text ? JSON.parse(text) : text;
  }

  return { url, tokens, api };
}
