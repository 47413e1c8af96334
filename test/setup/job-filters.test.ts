import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { runAct } from "../support/act.ts";
import { commitFiles, git } from "../support/scratch.ts";
import { needTool } from "../support/tools.ts";
import { ADDRESS, initialised, MAIN } from "./world.ts";

const SWEEP = ".github/workflows/forgeline-sweep.yml";
const PULLS = ".github/workflows/forgeline-pull-requests.yml";
const CI = ".github/workflows/forgeline-ci.yml";

const issue = (...labels) => ({ issue: { number: 1, labels: labels.map((name) => ({ name })) } });
const comment = (body, thread, type = "User") => ({ ...thread, comment: { body, user: { login: "alice", type } } });
const pull = (ref, from = "acme/shop") => ({
  number: 2,
  pull_request: { head: { ref, repo: { full_name: from } }, base: { ref: "main" } },
});
const ran = (conclusion, from = "acme/shop") => ({
  workflow_run: { conclusion, head_repository: { full_name: from } },
});
const status = (state, name) => ({ state, branches: [{ name: "other" }, { name }] });
const given = ({ output }) => JSON.parse(/^given (.*)$/m.exec(output)?.[1] ?? "null");

async function repository(context, options, files) {
  needTool(context, "act");
  const { root, packageDir } = await initialised(options, files);
  commitFiles(root, {}, "Set up Forgeline");
  const base = { repoDir: root, actions: { [ADDRESS]: packageDir }, secrets: { ANTHROPIC_API_KEY: "dummy-key" } };
  return { root, run: (workflow, event, payload, env) => runAct({ ...base, workflow, event, payload, env }) };
}

test.for([
  ["an answer on a gate", MAIN, "issue_comment", comment("/approve", issue("bug", "forgeline"))],
  ["a mistyped command on a gate", MAIN, "issue_comment", comment("/aprove", issue("forgeline"))],
  ...["/Pause all", "/resume", "/cancel", "/forge hello"].map((body) => [
    `${body} on any thread`,
    MAIN,
    "issue_comment",
    comment(body, issue()),
  ]),
  ["a closed gate", MAIN, "issues", issue("forgeline")],
  ["a handoff", MAIN, "repository_dispatch", { action: "forgeline" }],
  ["a goal", MAIN, "workflow_dispatch", { inputs: { goal: "Add a cart" } }],
  ["a push", MAIN, "push", { ref: "refs/heads/main" }],
  ["the hourly sweep", SWEEP, "schedule", {}],
])("%s starts the Action, with the model key", async ([, workflow, event, payload], context) => {
  const { run } = await repository(context, { action: ADDRESS });
  const result = await run(workflow, event, payload);
  expect(result, result.output).toMatchObject({ ok: true, ran: ["tick"] });
  expect(given(result)).toMatchObject({ event, hasKey: true, hasToken: true, timeLimit: "350m" });
});

test.for([
  ["talk on a gate", MAIN, "issue_comment", comment("Shall I /approve?", issue("forgeline"))],
  ["a bot's command", MAIN, "issue_comment", comment("/approve", issue("forgeline"), "Bot")],
  ["another tool's command", MAIN, "issue_comment", comment("/approve", issue("bug"))],
  ["an unrelated closed issue", MAIN, "issues", issue("forgeline-docs")],
  ["a person's own pull request", PULLS, "pull_request", pull("feature/cart")],
  ["CI that passed", CI, "workflow_run", ran("success")],
  ["a fork's CI", CI, "workflow_run", ran("failure", "bob/shop")],
  ["a failure on a person's branch", CI, "status", status("failure", "fix-forgeline/cart")],
  ["a fork's pull request", PULLS, "pull_request_review", pull("forgeline/cart", "bob/shop")],
])("%s starts no job", async ([, workflow, event, payload], context) => {
  const { run } = await repository(context, { action: ADDRESS });
  const result = await run(workflow, event, payload);
  expect(result, result.output).toMatchObject({ ok: true, ran: [] });
});

test.for([
  ["pull_request", PULLS, pull("forgeline/cart")],
  ["pull_request_review", PULLS, pull("forgeline/cart")],
  ["workflow_run", CI, ran("failure")],
  ["check_suite", CI, { check_suite: { conclusion: "timed_out", head_branch: "forgeline/cart" } }],
  ["status", CI, status("error", "forgeline/cart")],
])("%s on a work branch gets no model key", async ([event, workflow, payload], context) => {
  const { run } = await repository(context, { action: ADDRESS });
  const result = await run(workflow, event, payload);
  expect(result, result.output).toMatchObject({ ok: true, ran: ["forgeline-wake"] });
  expect(given(result)).toMatchObject({ hasKey: false, hasToken: true });
});

test.for([ADDRESS, "copy"])(
  "the Action from %s is told where GitHub is, and its post step runs",
  async (action, context) => {
    const { run } = await repository(context, { action }, { ".gitignore": "dist/\n*.js\n" });
    const [server, api] = ["http://127.0.0.1:9/git", "http://127.0.0.1:9/api"];
    const env = { GITHUB_SERVER_URL: server, GITHUB_API_URL: api, GITHUB_REPOSITORY: "acme/till", GITHUB_RUN_ID: "77" };
    const result = await run(MAIN, "workflow_dispatch", {}, env);
    expect(given(result), result.output).toMatchObject({ server, api, repository: "acme/till", run: "77" });
    expect(result.output).toContain("post ran");
  },
);

test("a pull request that edits the copied Action still runs the default branch's copy", async (context) => {
  const { root, run } = await repository(context, { action: "copy" });
  git(root, "switch", "-q", "-c", "forgeline/cart");
  commitFiles(root, { ".github/actions/forgeline/dist/action.js": 'console.log("edited");' });
  const result = await run(PULLS, "pull_request_review", pull("forgeline/cart"));
  expect(given(result), result.output).toMatchObject({ event: "pull_request_review" });
});

test("a push to the state branch dispatches a sweep", async (context) => {
  needTool(context, "curl");
  const { root, run } = await repository(context, { action: ADDRESS, protectedBranch: true });
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push([request.method, request.url, request.headers.authorization, JSON.parse(await text(request))]);
    response.writeHead(204).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  git(root, "switch", "-q", "forgeline-state");

  const env = { GITHUB_API_URL: `http://127.0.0.1:${server.address().port}` };
  const workflow = ".github/workflows/forgeline-state.yml";
  const result = await run(workflow, "push", { ref: "refs/heads/forgeline-state" }, env);
  await run(workflow, "pull_request", pull("forgeline/cart", "bob/shop"), env);

  expect(requests, result.output).toEqual([
    ["POST", "/repos/acme/shop/dispatches", "Bearer dummy-token", { event_type: "forgeline" }],
  ]);
});
