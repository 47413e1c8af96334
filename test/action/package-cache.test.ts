import { readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { actionsPackageCache } from "../../src/action/package-cache.ts";
import { needsSandbox } from "../sandbox/needs-sandbox.ts";
import { serve } from "../sandbox/world.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { BRANCH, newWorld } from "../workspace/shell/world.ts";

// The library prints workflow commands, which a runner that runs these tests would obey.
beforeEach(() => vi.spyOn(process.stdout, "write").mockReturnValue(true).mockRestore);
afterEach(() => vi.unstubAllEnvs());

/** The cache service's three calls, and the blob store that they point to. */
async function cacheService(status = 200) {
  const [blobs, finished] = [new Map(), new Set()];
  const { port } = await serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const [, kind, name] = /^\/(\w+)\/.*?([\w-]+)$/.exec(request.url);
    if (kind === "blobs") {
      if (request.method === "PUT") blobs.set(name, body);
      return request.method === "PUT" ? response.writeHead(201).end() : response.end(blobs.get(name));
    }
    if (request.headers.authorization !== "Bearer dummy-runtime-token") return response.writeHead(401).end("{}");
    const { key, version } = JSON.parse(body.toString());
    const id = `${key}-${version}`;
    const url = `http://127.0.0.1:${port}/blobs/container/${id}`;
    if (name === "FinalizeCacheEntryUpload") finished.add(id);
    const answers = {
      CreateCacheEntry: { ok: !finished.has(id), signed_upload_url: url },
      FinalizeCacheEntryUpload: { ok: true, entry_id: "1" },
      GetCacheEntryDownloadURL: { ok: finished.has(id), signed_download_url: url, matched_key: key },
    };
    response.writeHead(status).end(JSON.stringify(status === 200 ? answers[name] : { msg: "refused" }));
  });
  const env = {
    ACTIONS_RESULTS_URL: `http://127.0.0.1:${port}/`,
    ACTIONS_CACHE_SERVICE_V2: "true",
    ACTIONS_CACHE_MODE: "write",
    ACTIONS_RUNTIME_TOKEN: "dummy-runtime-token",
    GITHUB_SERVER_URL: "https://github.com",
    GITHUB_WORKSPACE: scratch(),
    RUNNER_TEMP: scratch(),
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  return { blobs, finished, cache: actionsPackageCache(env) };
}

test("there is none where the runner offers no service", () => {
  expect(actionsPackageCache({ RUNNER_TEMP: "/tmp" })).toBeUndefined();
});

test("a folder comes back under its key, at another path", async () => {
  const { cache } = await cacheService();
  const [from, to] = [scratch(), join(scratch(), "cache")];
  writeFiles(from, { "npm/.index": "packages" });
  symlinkSync("/nowhere", join(from, "link"));
  await cache.save("one", from);
  expect([await cache.restore("two", to), await cache.restore("one", to)]).toEqual([false, true]);
  expect([readFileSync(join(to, "npm/.index"), "utf8"), readlinkSync(join(to, "link"))]).toEqual([
    "packages",
    "/nowhere",
  ]);
});

test("a refusal, a broken archive or a missing folder is only a miss", async () => {
  const working = await cacheService();
  await working.cache.save("one", scratch());
  for (const id of working.finished) working.blobs.set(id, Buffer.from("not an archive"));
  expect(await working.cache.restore("one", scratch())).toBe(false);
  await working.cache.save("two", join(scratch(), "missing"));
  expect(working.finished.size).toBe(1);

  const refusing = await cacheService(403);
  await refusing.cache.save("one", scratch());
  expect(await refusing.cache.restore("one", scratch())).toBe(false);
});

describe("with a shell", () => {
  needsSandbox();
  const files = { "package-lock.json": "{}", "a.txt": "main\n" };
  const run = "mkdir -p $npm_config_cache; cat a.txt >> $npm_config_cache/seen";

  test("a fresh runner starts from the default branch's cache, until the lock file changes", async () => {
    const { cache: packageCache, finished } = await cacheService();
    const { job, origin, machine } = await newWorld(files, { setup: run }, { packageCache });
    async function onFreshRunner(branch?) {
      const { bash, shell } = await job(branch, { machine: { ...machine, cacheRoot: scratch() } });
      return bash("cat $npm_config_cache/seen").finally(shell.close);
    }
    expect(await onFreshRunner()).toBe("main");
    origin.push({ "a.txt": "branch\n" }, BRANCH);
    for (const _ of [1, 2]) expect(await onFreshRunner(BRANCH)).toBe("main\nbranch");
    origin.push({ "package-lock.json": "{ }" });
    expect(await onFreshRunner()).toBe("main");
    expect(finished.size).toBe(2);
  });

  test("what a setup with secrets fetched is not saved", async () => {
    const { cache: packageCache, blobs } = await cacheService();
    const machine = { packageCache, env: { NPM_TOKEN: "dummy-npm-token" } };
    const { bash, shell } = await (await newWorld(files, { setup: { run, secrets: ["NPM_TOKEN"] } }, machine)).job();
    expect(await bash("cat $npm_config_cache/seen").finally(shell.close)).toBe("main");
    expect(blobs.size).toBe(0);
  });
});
