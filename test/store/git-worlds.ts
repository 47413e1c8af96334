import { spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openCheckout } from "../../src/store/git/open-checkout.ts";
import { openRemote } from "../../src/store/git/open-remote.ts";
import { commitFiles, git, newRepository, scratch, writeFiles } from "../support/scratch.ts";

vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");

/** A bare repository, and the checkout of a colleague who pushes to it. */
export function newOrigin(files?) {
  const author = newRepository(files);
  const bare = scratch();
  git(author, "clone", "-q", "--bare", "--template=", ".", bare);
  git(bare, "config", "uploadpack.allowFilter", "true");
  git(bare, "config", "http.receivepack", "true");
  return {
    bare,
    url: `file://${bare}`,
    push(changes, branch = "main") {
      git(author, "fetch", "-q", bare, git(bare, "branch", "--list", branch) ? branch : "main");
      git(author, "checkout", "-q", "--detach", "FETCH_HEAD");
      commitFiles(author, changes);
      git(author, "push", "-q", bare, `HEAD:refs/heads/${branch}`);
      return git(author, "rev-parse", "HEAD");
    },
  };
}

export function cloneOf(origin, ...options) {
  const dir = scratch();
  git(dir, "clone", "-q", ...options, origin.url, ".");
  return dir;
}

export function addHook(gitDir, name, script) {
  writeFiles(gitDir, { [`hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(gitDir, "hooks", name), 0o755);
}

export const openers = {
  "a clone": (origin) => openCheckout(cloneOf(origin)),
  "a shallow clone": (origin) => openCheckout(cloneOf(origin, "--depth=1")),
  "a remote": (origin) => openRemote({ dir: scratch(), url: origin.url }),
};

/** Commits on the branch's tip, and gives the update that would publish it. */
export async function draft(repository, files, branch = "main") {
  const from = await repository.tip(branch);
  const changes = Object.entries(files).map(([path, text]) => [path, typeof text === "string" ? { text } : text]);
  const parent = from ?? (await repository.tip("main"));
  return { branch, from, to: await repository.commit({ parent, message: "Change", files: new Map(changes) }) };
}

export async function textsAt(repository, commit, paths = ["."], skip?) {
  const listing = await repository.list(commit, paths, skip);
  const blobs = await repository.read([...listing.values()]);
  return Object.fromEntries([...listing].map(([path, blob]) => [path, blobs.get(blob).toString()]));
}

/** Serves the repository with `git http-backend`. `intercept` may answer in its place, and may call `backend`. */
export async function serve(origin, intercept = (_request, _response, _backend) => false) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request);
    const backend = () => runBackend(origin.bare, request);
    if (await intercept(request, response, backend)) return;
    const output = await backend();
    const split = output.indexOf("\r\n\r\n");
    response.setHeader("Content-Type", /Content-Type: (.*)/.exec(output.toString("latin1", 0, split))[1]);
    response.end(output.subarray(split + 4));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}/`, requests };
}

async function runBackend(bare, request) {
  const [path, query = ""] = request.url.split("?");
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: bare,
    GIT_HTTP_EXPORT_ALL: "1",
    PATH_INFO: path,
    QUERY_STRING: query,
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    GIT_PROTOCOL: request.headers["git-protocol"],
  };
  const child = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  request.pipe(child.stdin.on("error", () => {}));
  return Buffer.concat(await child.stdout.toArray());
}
