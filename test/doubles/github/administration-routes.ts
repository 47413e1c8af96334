import { route } from "./route.ts";
import { found, hasWriteAccess, Rejection, type World } from "./world.ts";

const ACTIONS = "/repos/{owner}/{repo}/actions";

function asAdmin(world: World, login: string) {
  if (world.settings.access[login] !== "admin") throw new Rejection(403, "Must have admin rights to Repository.");
  return world.settings;
}

function workflowsOf({ git, defaultBranch, settings }: World) {
  return git
    .lines("ls-tree", "--name-only", defaultBranch, ".github/workflows/")
    .map((path, index) => ({ id: index + 1, path, state: settings.workflowStates[path] ?? ("active" as const) }));
}

export const administrationRoutes = [
  route("get", `${ACTIONS}/permissions`, undefined, ({ world, by }) => ({
    enabled: asAdmin(world, by).actionsEnabled,
  })),
  route("get", `${ACTIONS}/permissions/workflow`, undefined, ({ world, by }) => ({
    default_workflow_permissions: "read" as const,
    can_approve_pull_request_reviews: asAdmin(world, by).pullsAllowed,
  })),
  route("get", `${ACTIONS}/secrets`, undefined, ({ world, by, page }) => {
    const { secrets } = asAdmin(world, by);
    return { total_count: secrets.length, secrets: page(secrets).map((name) => ({ name })) };
  }),
  route("get", `${ACTIONS}/organization-secrets`, undefined, ({ world, by, page }) => {
    const secrets = asAdmin(world, by).organizationSecrets;
    return { total_count: secrets.length, secrets: page(secrets).map((name) => ({ name })) };
  }),
  route("get", `${ACTIONS}/workflows`, "actions", ({ world, page }) => {
    const workflows = workflowsOf(world);
    return { total_count: workflows.length, workflows: page(workflows) };
  }),
  route("put", `${ACTIONS}/workflows/{workflow_id}/disable`, "actions", ({ world, by, params, reply }) => {
    if (!hasWriteAccess(world, by)) throw new Rejection(403, "Resource not accessible by personal access token");
    const { path } = found(workflowsOf(world).find(({ id }) => id === Number(params.workflow_id)));
    world.settings.workflowStates[path] = "disabled_manually";
    return reply({ status: 204 });
  }),
];
