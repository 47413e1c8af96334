import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { runAction } from "../support/action-runner.ts";
import { startGitea } from "../support/gitea.ts";
import { KEY } from "../support/hosted.ts";
import { git, PACKAGE } from "../support/scratch.ts";

const REPO = "/repos/acme/shop";
const BOT = "forgeline";

/**
 * Copies the branches of a repository from `host` to a real Gitea. The Action's git talks to Gitea directly. Its REST
 * calls pass through `bridge`, since Gitea's API is only close to GitHub's.
 */
export async function moveToGitea(context, { github }) {
  const gitea = await startGitea(context, ["alice", BOT]);
  const alice = (method, path, body?) => gitea.api("alice", method, `${REPO}${path}`, body);
  await gitea.api("alice", "POST", "/orgs", { username: "acme" });
  await gitea.api("alice", "POST", "/orgs/acme/repos", { name: "shop", private: true, default_branch: "main" });
  // Gitea tells only an admin what others may do.
  await alice("PUT", `/collaborators/${BOT}`, { permission: "admin" });
  const label = await alice("POST", "/labels", { name: "forgeline", color: "#ee7700" });
  const remote = `${gitea.url.replace("//", `//alice:${gitea.tokens.alice}@`)}/acme/shop.git`;
  git(github.gitDir, "push", "-q", remote, "--all");

  const events = [];
  const runner = {
    ...github,
    serverUrl: gitea.url,
    apiUrl: await bridge(gitea.url, label.id, events),
    token: gitea.tokens[BOT],
  };
  const run = (event) => runAction(runner, event, { packageDir: PACKAGE, env: { LOCAL_KEY: KEY } });

  return {
    alice,
    run,
    branches: () => git(github.gitDir, "ls-remote", "--heads", remote).match(/(?<=refs\/heads\/).+/g),
    /** So many runs at once for the event, and for each handoff that follows. Each must pass. */
    async settle(first, copies = 1) {
      for (let event = first; event; event = events.shift()) {
        const runs = await Promise.all(Array.from({ length: copies }, () => run(event)));
        for (const { code, log } of runs) expect(code, log).toBe(0);
      }
    },
  };
}

/** Passes GitHub's calls on to Gitea, and answers those about Actions, which has no counterpart there. */
async function bridge(giteaUrl: string, label: number, events: object[]): Promise<string> {
  async function answer({ method, url, headers }, body): Promise<[number, unknown]> {
    const { pathname, search } = new URL(url, giteaUrl);
    if (pathname.endsWith("/dispatches")) {
      events.push({ name: "repository_dispatch", payload: { action: body.event_type, ...body } });
      return [204, undefined];
    }
    if (pathname.endsWith("/graphql")) return [404, { message: "Not Found" }];
    if (/\/attempts\/\d+$/.test(pathname)) return [200, { status: "in_progress" }];
    if (pathname.endsWith("/actions/runs")) return [200, { total_count: 0, workflow_runs: [] }];
    if (pathname.endsWith("/check-runs")) return [200, { total_count: 0, check_runs: [] }];

    const isAssigning = pathname.endsWith("/assignees");
    const response = await fetch(`${giteaUrl}/api/v1${pathname.replace(/\/assignees$/, "")}${search}`, {
      method: isAssigning ? "PATCH" : method,
      headers: { authorization: headers.authorization, "content-type": "application/json" },
      body: JSON.stringify(body?.labels ? { ...body, labels: [label] } : body),
    });
    const inGitHubTerms = (key, value) => {
      if (key === "permission" && value === "owner") return "admin";
      if (value?.pull_request_url) return { ...value, issue_url: value.pull_request_url };
      return value?.repository && value.number ? { ...value, repository_url: REPO } : value;
    };
    return [response.status, JSON.parse((await response.text()) || "null", inGitHubTerms)];
  }

  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const [status, body] = await answer(request, sent ? JSON.parse(sent) : undefined);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}
