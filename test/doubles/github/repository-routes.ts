import { emit } from "./events.ts";
import { route } from "./route.ts";
import { branchView, checkRunView, repositoryView, runView, statusView, userView } from "./views.ts";
import { BOT, found, invalid, Rejection, type Schemas, type World } from "./world.ts";

const REPO = "/repos/{owner}/{repo}";

const checksOn = (world: World, commit: string) => world.checks.filter((check) => check.commit === commit).reverse();

export const repositoryRoutes = [
  route("get", "/user", undefined, ({ by }) => {
    if (by === BOT) throw new Rejection(403, "Resource not accessible by integration");
    return userView(by);
  }),
  route("get", REPO, undefined, ({ world }) => repositoryView(world)),
  route("get", `${REPO}/collaborators/{username}/permission`, undefined, ({ world, params: { username } }) => {
    const permission = username === BOT ? "none" : world.settings.access[username];
    if (!permission) throw new Rejection(404, `${username} is not a user`);
    return { permission, role_name: permission } satisfies Omit<Schemas["repository-collaborator-permission"], "user">;
  }),
  route("get", `${REPO}/branches/{branch}`, "contents", ({ world, params: { branch } }) => branchView(world, branch)),
  route("get", `${REPO}/rules/branches/{branch}`, undefined, ({ world, params, page }) =>
    page(world.settings.rules[params.branch] ?? []).map((type) => ({ type })),
  ),

  route("post", `${REPO}/dispatches`, "contents", ({ world, by, body, reply }) => {
    const { event_type: type, client_payload: payload = {} } = body;
    if (!type || type.length > 100) throw invalid("event_type");
    if (Object.keys(payload).length > 10) throw invalid("client_payload", "No more than 10 properties are allowed");
    if (JSON.stringify(payload).length > 65_535) throw invalid("client_payload", "client_payload is too large");
    world.dispatches.push({ by, type, payload });
    emit(world, by, "repository_dispatch", { action: type, branch: world.defaultBranch, client_payload: payload });
    return reply({ status: 204 });
  }),

  route("get", `${REPO}/actions/runs`, "actions", ({ world, query, page }) => {
    const runs = world.runs.filter((run) => !query.head_sha || run.commit === query.head_sha).reverse();
    return { total_count: runs.length, workflow_runs: page(runs).map((run) => runView(world, run)) };
  }),
  route("get", `${REPO}/actions/runs/{run_id}/attempts/{attempt_number}`, "actions", ({ world, params }) => {
    const attempt = Number(params.attempt_number);
    const run = world.runs.find(({ id, attempts }) => id === Number(params.run_id) && attempt <= attempts.length);
    return runView(world, found(run), attempt);
  }),
  route("get", `${REPO}/actions/jobs/{job_id}/logs`, "actions", ({ world, params, reply }) => {
    const job = found(world.checks.find(({ id, source }) => id === Number(params.job_id) && source === "actions"));
    if (job.log === undefined) throw new Rejection(410, "The logs for this run have expired");
    return reply({ status: 302, headers: { location: `${world.serverUrl}/logs/${job.id}` } });
  }),
  // Each check here has a suite of its own, so all of them are the "latest".
  route("get", `${REPO}/commits/{ref}/check-runs`, "checks", ({ world, params, page }) => {
    const checks = checksOn(world, params.ref).filter(({ source }) => source !== "status");
    return { total_count: checks.length, check_runs: page(checks).map((check) => checkRunView(world, check)) };
  }),
  route("get", `${REPO}/commits/{ref}/statuses`, "statuses", ({ world, params, page }) =>
    page(checksOn(world, params.ref).filter(({ source }) => source === "status")).map(statusView),
  ),
];
