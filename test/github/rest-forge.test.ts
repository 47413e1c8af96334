import { describe, expect, it, onTestFinished, vi } from "vitest";
import { EXIT, Failure } from "../../src/core/failure.ts";
import { locateGitHub } from "../../src/github/rest/locate.ts";
import { restForge } from "../../src/github/rest/rest-forge.ts";
import { startGitHub } from "../doubles/github/index.ts";

const ISSUE = { title: "Approve the plan", body: "Please look.", label: "forgeline" };
const PULL = { title: "Add a cart", body: "Merge to approve.", head: "forgeline/cart", base: "main" };
const BOT = { login: "github-actions[bot]", isBot: true };

async function world(options = {}) {
  const github = await startGitHub(options);
  onTestFinished(github.close);
  const forgeWith = (overrides) => restForge({ ...github, ...overrides });
  return { github, forge: forgeWith({}), forgeWith, alice: github.as("alice") };
}

async function worldWithPull() {
  const made = await world();
  const commit = made.alice.push(PULL.head, { "cart.js": "one\n" });
  const { number } = await made.forge.createPull(PULL);
  return { ...made, commit, number };
}

async function failureOf(promise) {
  const error = await promise.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Failure);
  return error;
}

describe("people", () => {
  it("names a person's token, and not an app's", async () => {
    const { github, forge, forgeWith } = await world();
    expect(await forge.viewer()).toBeUndefined();
    expect(await forgeWith({ token: github.tokenOf("bob") }).viewer()).toBe("bob");
  });

  it("counts writers and admins, and nobody else", async () => {
    const { forge } = await world();
    const logins = ["alice", "carol", "mallory", "nobody", BOT.login];
    expect(await Promise.all(logins.map(forge.canWrite))).toEqual([true, true, false, false, false]);
  });

  it("remembers access for a few seconds only", async () => {
    const { github, forge } = await world();
    await forge.canWrite("alice");
    await forge.canWrite("alice");
    expect(github.requests).toHaveLength(1);
    github.settings.access.alice = "read";
    await expect.poll(() => forge.canWrite("alice"), { timeout: 30_000 }).toBe(false);
  });

  it("does not take an error for a lack of access", async () => {
    const { github, forge } = await world();
    github.failNext("/permission", { status: 403, body: { message: "Forbidden" } });
    await failureOf(forge.canWrite("alice"));
    expect(await forge.canWrite("alice")).toBe(true);
  });
});

describe("issues", () => {
  it("creates, edits, labels, assigns and comments", async () => {
    const { github, forge } = await world();
    expect(await forge.createIssue(ISSUE)).toEqual({ number: 1, url: `${forge.url}/issues/1` });
    await forge.edit(1, { title: "Approved", state: "closed" });
    await forge.label(1, "done");
    await forge.assign(1, ["alice", "bob"]);
    await forge.comment(1, "Thanks.");
    expect(github.threads()).toMatchObject([
      { title: "Approved", body: ISSUE.body, labels: ["forgeline", "done"], assignees: ["alice", "bob"] },
    ]);
    expect(await forge.thread(1)).toMatchObject({
      kind: "issue",
      open: false,
      author: BOT,
      closedBy: BOT,
      comments: 1,
    });
    expect(new Set(github.requests.map((request) => request.apiVersion))).toEqual(new Set(["2022-11-28"]));
    expect(github.events).toEqual([]);
  });

  it("reads every page of a list, a hundred at a time", async () => {
    const { github, forge, alice } = await world();
    for (let n = 1; n <= 205; n++) {
      alice.openIssue({ title: `Issue ${n}`, labels: n > 1 ? ["forgeline"] : [] });
      alice.comment(1, `Comment ${n}`);
    }
    alice.close(2);
    expect(await forge.openThreads("forgeline")).toHaveLength(203);
    expect(github.requests).toHaveLength(3);
    const bodies = (await forge.comments(1)).map((comment) => comment.body);
    expect(bodies).toEqual(Array.from({ length: 205 }, (_, n) => `Comment ${n + 1}`));
  });

  it("finds what was touched since a time, and marks edited comments", async () => {
    const { github, forge, alice } = await world({ now: () => new Date("2026-01-01T00:00:00Z") });
    alice.comment(alice.openIssue({ title: "Old" }), "Old");
    github.settings.now = () => new Date("2026-01-02T00:00:00.700Z");
    const number = alice.openIssue({ title: "New" });
    alice.editComment(alice.comment(number, "No"), "/approve");
    alice.comment(number, "Second");
    alice.close(number);

    const since = "2026-01-02T00:00:00.500Z";
    expect(await forge.threadsSince(since)).toMatchObject([{ number, open: false, body: "" }]);
    expect(await forge.commentsSince(since)).toMatchObject([
      { thread: number, body: "/approve", edited: true, author: { login: "alice", isBot: false } },
      { body: "Second", edited: false, createdAt: "2026-01-02T00:00:00Z" },
    ]);
  });

  it("reads an issue by number while lists lag", async () => {
    const { github, forge } = await world();
    github.lagLists(true);
    await forge.createIssue(ISSUE);
    expect(await forge.openThreads("forgeline")).toEqual([]);
    expect(await forge.thread(1)).toMatchObject({ open: true });
  });

  it("gives nothing for an issue that is gone, and throws when it cannot tell", async () => {
    const { github, forge, forgeWith, alice } = await world();
    for (const title of ["Deleted", "Moved", "Here"]) alice.openIssue({ title });
    github.deleteIssue(1);
    github.transferIssue(2);
    expect(await Promise.all([1, 2, 99].map(forge.thread))).toEqual([undefined, undefined, undefined]);
    expect(await forgeWith({ repository: "Acme/Shop" }).thread(3)).toMatchObject({ title: "Here" });

    await failureOf(forgeWith({ repository: "acme/hidden" }).thread(3));
    github.settings.issuesEnabled = false;
    await failureOf(forge.thread(3));
  });
});

describe("pull requests", () => {
  it.each(["squash", "merge", "rebase"])("reports who merged by %s", async (method) => {
    const { github, forge, alice, commit, number } = await worldWithPull();
    alice.push("main", { "other.js": "two\n" });
    github.as("bob").merge(number, method);
    expect(await forge.pull(number)).toMatchObject({
      state: "merged",
      mergedBy: "bob",
      head: { branch: PULL.head, commit, isFork: false },
      base: "main",
    });
    expect(github.files("main")).toEqual(["README.md", "cart.js", "other.js"]);
  });

  it("reports a conflict only once GitHub has worked it out", async () => {
    const { github, forge, alice, number } = await worldWithPull();
    expect(await forge.pull(number)).toMatchObject({ state: "open", conflicts: false });
    alice.push("main", { "cart.js": "two\n" });
    expect((await forge.pull(number)).conflicts).toBe(false);
    expect((await forge.pull(number)).conflicts).toBe(true);
    github.lagLists(true);
    expect((await forge.pull(number)).conflicts).toBe(false);
  });

  it("finds a branch's pull requests, newest first", async () => {
    const { forge, alice } = await worldWithPull();
    expect(await forge.createPull(PULL)).toEqual({ kind: "exists" });
    await forge.edit(1, { state: "closed" });
    expect(await forge.createPull(PULL)).toEqual({ kind: "created", number: 2, url: `${forge.url}/pull/2` });
    alice.push("other", { "other.js": "" });
    alice.openPull({ head: "other", title: "Other" });
    await forge.label(2, "forgeline");

    expect(await forge.pullsFrom(PULL.head, "main")).toEqual([2, 1]);
    expect((await forge.pull(1)).state).toBe("closed");
    expect(await forge.openThreads("forgeline")).toMatchObject([{ number: 2, kind: "pull" }]);
  });

  it("explains a pull request that cannot be opened", async () => {
    const { github, forge } = await world();
    expect((await failureOf(forge.createPull({ ...PULL, head: "main" }))).message).toContain("No commits between");
    github.settings.pullsAllowed = false;
    expect(await forge.createPull(PULL)).toEqual({ kind: "forbidden", reason: expect.stringContaining("Settings >") });
  });

  it("reads submitted reviews, each with its own line comments", async () => {
    const { forge, alice, number } = await worldWithPull();
    const comments = [
      { path: "cart.js", line: 1, body: "Rename this." },
      { path: "cart.js", body: "Split this file." },
    ];
    const id = alice.review(number, { state: "changes_requested", body: "Nearly.", comments });
    alice.review(number, { state: "pending", comments: [{ path: "cart.js", body: "A draft." }] });
    expect(await forge.reviews(number)).toEqual([
      { id, state: "changes_requested", body: "Nearly.", author: { login: "alice", isBot: false } },
    ]);
    expect(await forge.lineComments(number, id)).toMatchObject(comments);
  });
});

describe("runs and checks", () => {
  it("dispatches", async () => {
    const { github, forge } = await world();
    await forge.dispatch({ job: "plan-1" });
    expect(github.events).toMatchObject([
      { name: "repository_dispatch", payload: { action: "forgeline", client_payload: { job: "plan-1" } } },
    ]);
  });

  it("tells how each attempt of a run stands", async () => {
    const { github, forge } = await world();
    const id = github.startRun();
    github.endRun(id, "cancelled");
    github.rerun(id);
    expect([await forge.run(id, 1), await forge.run(id, 2)]).toEqual(["cancelled", "alive"]);
    github.endRun(id, "failure");
    expect(await forge.run(id, 2)).toBe("ended");
    await failureOf(forge.run(id, 3));
  });

  it("gives the latest run of each check", async () => {
    const { github, forge } = await world();
    const commit = github.tip("main");
    github.awaitApproval(commit);
    github.setCheck(commit, { name: "test", conclusion: "failure", workflow: "Docs" });
    github.setCheck(commit, { name: "test", conclusion: "failure" });
    github.setCheck(commit, { name: "test", conclusion: "success" });
    github.setCheck(commit, { name: "scan", source: "app" });
    github.setCheck(commit, { name: "deploy", source: "status" });
    github.setCheck(commit, { name: "deploy", source: "status", conclusion: "failure" });
    github.awaitApproval(commit, "Release");
    expect((await forge.checks(commit)).map(({ source, name, state }) => `${source} ${name} ${state}`)).toEqual([
      "actions test failed",
      "actions test passed",
      "app scan pending",
      "status deploy failed",
      "actions Release needs-approval",
    ]);
  });

  it("gives a log up to its last error, or else the summary", async () => {
    const { github, forge } = await world();
    const commit = github.tip("main");
    const log = `${"passed\n".repeat(5000)}\u001b[31mexpected 2\u001b[0m\n##[error]Exit code 1.\nCleaning up\n`;
    github.setCheck(commit, { name: "test", conclusion: "failure", log });
    github.setCheck(commit, { name: "old", conclusion: "failure", summary: "Expired" });
    github.setCheck(commit, { name: "scan", conclusion: "failure", source: "app", summary: "2 findings" });
    const [tail, ...summaries] = await Promise.all((await forge.checks(commit)).map(forge.checkLog));
    expect(tail).toMatch(/^(passed\n)+expected 2\n##\[error\]Exit code 1\.$/);
    expect(tail.length).toBeLessThanOrEqual(8000);
    expect(summaries).toEqual(["Expired", "2 findings"]);
  });

  it("tells which branches would refuse a push", async () => {
    const rules = { "a/reviewed": ["pull_request"], kept: ["deletion", "creation"], unborn: ["creation"] };
    const { forge, alice } = await world({ protectedBranches: ["main"], rules });
    alice.push("kept", {});
    const answers = await Promise.all(["main", "a/reviewed", "unborn", "kept", "new"].map(forge.protection));
    expect(answers).toEqual(["protected", "protected", "protected", "open", "open"]);
  });
});

describe("trouble", () => {
  it.each([{ status: 502 }, { connection: "reset" }, { connection: "cut" }])("reads again after %j", async (fault) => {
    const { github, forge } = await world();
    await forge.createIssue(ISSUE);
    github.failNext("GET", fault);
    expect(await forge.openThreads("forgeline")).toHaveLength(1);
  });

  it("gives up on a read after three tries that time out", async () => {
    const { github, forgeWith } = await world();
    github.failNext("GET", { connection: "hang", times: 9 });
    const failure = await failureOf(forgeWith({ timeoutMs: 300 }).openThreads("forgeline"));
    expect(failure).toMatchObject({ exit: EXIT.unknown, message: expect.stringContaining("timeout") });
    expect(github.requests.length).toBeLessThanOrEqual(3);
  });

  it.each([{ status: 502 }, { connection: "reset" }])("never repeats a create after %j", async (fault) => {
    const { github, forge, alice } = await world();
    alice.push(PULL.head, { "cart.js": "" });
    github.failNext("POST", { ...fault, afterEffect: true, times: 4 });
    const creates = [forge.createIssue(ISSUE), forge.comment(1, "Hi"), forge.createPull(PULL), forge.dispatch({})];
    for (const failure of await Promise.all(creates.map(failureOf))) {
      expect(failure).toMatchObject({ exit: EXIT.unknown, message: expect.stringContaining("may have taken effect") });
    }
    expect(github.requests).toHaveLength(4);
    expect(github.threads()).toMatchObject([{ comments: [{ body: "Hi" }] }, { kind: "pull" }]);
  });

  const primary = (seconds) => ({
    status: 403,
    headers: {
      date: new Date(1e12).toUTCString(),
      "x-ratelimit-remaining": "0",
      "x-ratelimit-reset": String(1e9 + seconds),
    },
    body: { message: "API rate limit exceeded for installation." },
  });
  const secondary = (seconds) => ({
    status: 429,
    headers: { "retry-after": String(seconds) },
    body: { message: "You have exceeded a secondary rate limit." },
  });

  it.each([primary, secondary])("waits out a short rate limit, with later writes behind it (%#)", async (limit) => {
    const { github, forge } = await world();
    github.failNext("POST", limit(1));
    await Promise.all([forge.createIssue(ISSUE), forge.comment(1, "After")]);
    expect(github.threads()).toMatchObject([{ comments: [{ body: "After" }] }]);
  });

  it.each([primary, secondary])("says how long a long rate limit lasts (%#)", async (limit) => {
    const { github, forge } = await world();
    // GitHub's times are whole seconds, so half an hour can read as a second more.
    github.failNext("POST", limit(1801));
    const failure = await failureOf(forge.createPull(PULL));
    expect(failure).toMatchObject({ exit: EXIT.refused, message: expect.stringMatching(/rate limit.*30 min/) });
    expect(github.requests).toHaveLength(1);
  });

  it("gives up on a rate limit that keeps coming back", async () => {
    const { github, forge } = await world();
    github.failNext("GET", { ...secondary(0), times: 99 });
    expect((await failureOf(forge.viewer())).exit).toBe(EXIT.refused);
  });

  it.each([
    ["issues", "issues: write", (forge) => forge.createIssue(ISSUE)],
    ["contents", "contents: write", (forge) => forge.dispatch({})],
    ["pull-requests", "pull-requests: read", (forge) => forge.pull(1)],
    ["actions", "actions: read", (forge) => forge.run(1, 1)],
    ["checks", "checks: read", (forge) => forge.checks("abc")],
    ["statuses", "statuses: read", (forge) => forge.checks("abc")],
  ])("names the missing %s permission", async (permission, remedy, call) => {
    const { github, forge } = await world();
    delete github.settings.permissions[permission];
    expect((await failureOf(call(forge))).message).toContain(`Add \`${remedy}\``);
  });

  it("passes on why GitHub refused an issue", async () => {
    const { github, forge } = await world();
    const messageOf = async (promise) => (await failureOf(promise)).message;
    expect(await messageOf(forge.createIssue({ ...ISSUE, body: "x".repeat(65_537) }))).toContain("body is too long");
    await forge.createIssue(ISSUE);
    expect(await messageOf(forge.assign(1, ["nobody"]))).toContain("assignees is invalid");
    github.settings.issuesEnabled = false;
    expect(await messageOf(forge.createIssue(ISSUE))).toContain("Turn on Issues");
  });

  it("shows a token in no error, and prints nothing", async () => {
    const { github, forge, forgeWith } = await world();
    const spies = ["log", "info", "warn", "error"].map((level) => vi.spyOn(console, level));
    onTestFinished(() => vi.restoreAllMocks());
    expect((await failureOf(forgeWith({ token: "stale" }).viewer())).message).toContain("wrong or has expired");
    github.failNext("GET", { status: 400, headers: { deprecation: "true" }, body: { message: `Bad ${github.token}` } });
    expect((await failureOf(forge.viewer())).message).toContain("Bad ***");
    expect((await failureOf(forgeWith({ token: "half\nsecret" }).dispatch({}))).message).not.toContain("secret");
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  });
});

describe("locating GitHub", () => {
  it.each([
    "https://github.com/acme/shop",
    "https://user:secret@GitHub.com/acme/shop.git/",
    "git@github.com:acme/shop.git",
    "ssh://git@ssh.github.com:443/acme/shop.git",
  ])("reads %s", (origin) => {
    expect(locateGitHub(origin, { GITHUB_API_URL: "https://other.example/api" })).toEqual({
      apiUrl: "https://api.github.com",
      serverUrl: "https://github.com",
      repository: "acme/shop",
    });
  });

  it.each([
    undefined,
    "/srv/acme/shop.git",
    "file://github.com/acme/shop",
    "https://gitlab.example/acme/shop",
    "https://github.com.example/acme/shop",
    "https://github.com@other.example/acme/shop",
    "https://github.com:8443/acme/shop",
    "git@other.example:github.com/shop",
    "https://github.com/acme",
  ])("does not take %s for GitHub", (origin) => {
    expect(locateGitHub(origin, { GH_HOST: "git.example" })).toBeUndefined();
  });

  it("accepts a server that the environment names", () => {
    const env = { GITHUB_SERVER_URL: "http://127.0.0.1:4001", GITHUB_API_URL: "http://127.0.0.1:4002/" };
    const apiOf = (origin, variables) => locateGitHub(origin, variables)?.apiUrl;
    expect(apiOf("http://127.0.0.1:4001/acme/shop.git", env)).toBe("http://127.0.0.1:4002");
    expect(apiOf("http://127.0.0.1:4003/acme/shop.git", env)).toBeUndefined();
    expect(apiOf("git@git.example:acme/shop", { GH_HOST: "git.example" })).toBe("https://git.example/api/v3");
    expect(apiOf("https://acme.ghe.com/acme/shop", { GH_HOST: "acme.ghe.com" })).toBe("https://api.acme.ghe.com");
  });
});
