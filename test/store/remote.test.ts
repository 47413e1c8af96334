import { execFileSync, spawnSync } from "node:child_process";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Failure } from "../../src/core/failure.ts";
import { openRemote } from "../../src/store/git/open-remote.ts";
import { git, scratch } from "../support/scratch.ts";
import { addHook, draft, newOrigin, serve, textsAt } from "./git-worlds.ts";

const isPush = (request) => request.url.endsWith("/git-receive-pack");

async function opened(url, options = {}) {
  const repository = await openRemote({ dir: scratch(), url, defaultBranch: "main", ...options });
  await repository.fetch(["main"]);
  return repository;
}

test("reading takes five requests, and brings no history or other blob", async () => {
  const origin = newOrigin({ "source.js": "source" });
  const state = { "projects/a": "a", "projects/b": "b", "projects/c": "c" };
  origin.push(state);
  const { url, requests } = await serve(origin);
  const repository = await opened(url);
  const tip = await repository.tip("main");
  expect(await textsAt(repository, tip, ["projects"])).toEqual(state);
  expect(requests).toHaveLength(5);
  expect(git(repository.gitDir, "rev-list", "--count", tip)).toBe("1");
  expect(git(repository.gitDir, "rev-list", "--objects", "--missing=print", tip).match(/^\?/gm)).toHaveLength(1);
});

test("the default branch is asked of the remote, and the folder is reused", async () => {
  const origin = newOrigin();
  git(origin.bare, "branch", "-m", "main", "trunk");
  const options = { dir: scratch(), url: origin.url };
  const first = await openRemote(options);
  expect(first.defaultBranch).toBe("trunk");
  await first.fetch(["trunk"]);
  expect(await (await openRemote(options)).tip("trunk")).toBe(git(origin.bare, "rev-parse", "trunk"));
});

test("a branch that was deleted or rewound is not put back", async () => {
  const origin = newOrigin();
  origin.push({ a: "1" });
  origin.push({ b: "1" }, "work");
  const repository = await opened(origin.url);
  await repository.fetch(["work"]);
  git(origin.bare, "update-ref", "refs/heads/main", "main~");
  git(origin.bare, "branch", "-D", "work");
  for (const branch of ["main", "work"]) {
    expect(await repository.publish([await draft(repository, { c: "1" }, branch)])).toEqual({ kind: "raced" });
  }
  await repository.fetch(["main", "work"]);
  expect(await repository.tip("work")).toBeUndefined();
  expect(await repository.publish([await draft(repository, { c: "1" })])).toEqual({ kind: "landed" });
});

test("eight runners that start from one commit all land", async () => {
  const origin = newOrigin({ seed: "" });
  const runners = await Promise.all(Array.from({ length: 8 }, () => opened(origin.url)));
  await Promise.all(
    runners.map(async (repository, index) => {
      while ((await repository.publish([await draft(repository, { [index]: "done" })])).kind === "raced") {
        await repository.fetch(["main"]);
      }
    }),
  );
  expect(git(origin.bare, "ls-tree", "--name-only", "main").split("\n")).toHaveLength(9);
  expect(git(origin.bare, "rev-list", "--count", "main")).toBe("9");
});

test("the token is the only credential sent, and reaches no file or error", async () => {
  const credentials = btoa("x-access-token:dummy-token");
  const origin = newOrigin();
  const { url, requests } = await serve(origin, (request, response) => {
    if (!request.url.includes("receive-pack")) return false;
    return response.writeHead(403, { "Content-Type": "text/plain" }).end(`No: dummy-token ${credentials}`);
  });
  const settings = `${scratch()}/config`;
  execFileSync("git", ["config", "-f", settings, `http.${url}.extraheader`, "Authorization: Basic other"]);
  vi.stubEnv("GIT_CONFIG_GLOBAL", settings);
  onTestFinished(() => void vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null"));
  const repository = await opened(url, { token: "dummy-token" });
  const error = await repository.publish([await draft(repository, { a: "1" })]).catch((error) => error);
  expect(error).toBeInstanceOf(Failure);
  expect(error.message).toMatch(/No: \*\*\* \*\*\*.*contents: write/s);
  for (const request of requests) expect(request.headersDistinct.authorization).toEqual([`Basic ${credentials}`]);
  expect(spawnSync("grep", ["-r", "-e", "dummy-token", "-e", credentials, repository.gitDir]).status).toBe(1);
});

test("a remote that wants a password fails without a prompt", async () => {
  const { url } = await serve(newOrigin(), (_request, response) => response.writeHead(401).end());
  await expect(opened(url)).rejects.toThrow(/denied access/);
});

test("a remote that hangs times out", async () => {
  const { url } = await serve(newOrigin(), () => true);
  await expect(opened(url, { silenceLimit: 100 })).rejects.toThrow(/Could not fetch.*timed out/s);
});

describe("a refusal", () => {
  const GH006 = "error: GH006: Protected branch update failed for refs/heads/main.";
  const GH013 = "error: GH013: Repository rule violations found for refs/heads/main.";
  const WORKFLOW = "refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml`";

  test.each([
    ["update", "main", GH006, "protected"],
    ["pre-receive", "main", GH013, "protected"],
    ["update", "work", WORKFLOW, "other"],
  ])("by the %s hook names only %s: %s", async (hook, branch, text, cause) => {
    const origin = newOrigin();
    addHook(
      origin.bare,
      hook,
      `[ "\${1:-refs/heads/${branch}}" = refs/heads/${branch} ] || exit 0; echo '${text}'; exit 1`,
    );
    const repository = await opened(origin.url);
    const updates = [await draft(repository, { a: "1" }), await draft(repository, { b: "1" }, "work")];
    const reason = expect.stringContaining(text);
    expect(await repository.publish(updates)).toEqual({ kind: "refused", cause, branches: [branch], reason });
    expect(await repository.tip("main")).toBe(updates[0].from);
  });

  test("comes of a name that another branch blocks, and is no race", async () => {
    const origin = newOrigin();
    origin.push({}, "forgeline");
    const repository = await opened(origin.url);
    const updates = [await draft(repository, { a: "1" }), await draft(repository, { b: "1" }, "forgeline/quiz")];
    expect(await repository.publish(updates)).toMatchObject({ cause: "other", branches: ["forgeline/quiz"] });
  });
});

describe("a push whose answer is lost", () => {
  async function publishThrough(fault, silenceLimit?) {
    const origin = newOrigin();
    let pushes = 0;
    const { url } = await serve(origin, (request, response, backend) => {
      return isPush(request) && fault({ origin, response, backend, count: ++pushes });
    });
    const repository = await opened(url, { silenceLimit });
    const result = await repository.publish([await draft(repository, { a: "1" })]).catch((error) => error);
    return { result, pushes, authors: git(origin.bare, "log", "--format=%an", "main").split("\n") };
  }

  test("is not repeated if it landed, though others have pushed on top", async () => {
    const outcome = await publishThrough(async ({ origin, response, backend }) => {
      await backend();
      origin.push({ b: "1" });
      return response.writeHead(502).end();
    });
    expect(outcome).toEqual({ result: { kind: "landed" }, pushes: 1, authors: ["alice", "Forgeline", "alice"] });
  });

  test("has landed if the connection dropped afterwards", async () => {
    const outcome = await publishThrough(
      ({ response, backend, count }) => count === 1 && backend().then(() => response.destroy()),
    );
    expect(outcome).toMatchObject({ result: { kind: "landed" }, authors: ["Forgeline", "alice"] });
  });

  test("is repeated if it did not land", async () => {
    const outcome = await publishThrough(({ response, count }) => count === 1 && response.writeHead(502).end());
    expect(outcome).toEqual({ result: { kind: "landed" }, pushes: 2, authors: ["Forgeline", "alice"] });
  });

  test("is a race if another landed instead", async () => {
    const { result } = await publishThrough(
      ({ origin, response }) => origin.push({ b: "1" }) && response.writeHead(502).end(),
    );
    expect(result).toEqual({ kind: "raced" });
  });

  test("is tried three times at most", async () => {
    const { result, pushes } = await publishThrough(({ response }) => response.writeHead(503).end());
    expect([result instanceof Failure, pushes]).toEqual([true, 3]);
  });

  test("times out if the remote stays silent", async () => {
    const { result } = await publishThrough(({ backend }) => backend(), 1500);
    expect(result).toEqual({ kind: "landed" });
  });
});
