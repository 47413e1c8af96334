import type { Octokit } from "@octokit/rest";
import { nothingOn } from "./refusal.ts";

/** The repository's own settings. Reading most of them takes an admin's token, and a refusal throws. */
export interface Administration {
  features(): Promise<{ issues: boolean; pulls: boolean; archived: boolean }>;
  actionsEnabled(): Promise<boolean>;
  /** What a workflow's token may do: write without asking for it, and open pull requests. */
  workflowToken(): Promise<{ writesByDefault: boolean; opensPulls: boolean }>;
  /** The repository's Actions secrets, and those that its organization shares with it. */
  secretNames(): Promise<string[]>;
  workflows(): Promise<{ id: number; path: string; state: string }[]>;
  disableWorkflow(id: number): Promise<void>;
}

export function administration(octokit: Octokit, repo: { owner: string; repo: string }): Administration {
  const { actions, repos, paginate } = octokit;
  const page = { ...repo, per_page: 100 };
  return {
    async features() {
      const { data } = await repos.get(repo);
      const pulls = !("has_pull_requests" in data) || data.has_pull_requests !== false;
      return { issues: data.has_issues, pulls, archived: data.archived === true };
    },
    actionsEnabled: async () => (await actions.getGithubActionsPermissionsRepository(repo)).data.enabled,
    async workflowToken() {
      const { data } = await actions.getGithubActionsDefaultWorkflowPermissionsRepository(repo);
      return {
        writesByDefault: data.default_workflow_permissions === "write",
        opensPulls: data.can_approve_pull_request_reviews,
      };
    },
    async secretNames() {
      const [own, shared = []] = await Promise.all([
        paginate(actions.listRepoSecrets, page),
        // A person's repository has no organization to ask about.
        paginate(actions.listRepoOrganizationSecrets, page).catch(nothingOn(404, 422)),
      ]);
      return [...own, ...shared].map(({ name }) => name);
    },
    workflows: () => paginate(actions.listRepoWorkflows, page),
    async disableWorkflow(id) {
      await actions.disableWorkflow({ ...repo, workflow_id: id });
    },
  };
}
