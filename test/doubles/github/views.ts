// Stored records as the API shows them. Each names its fields with Pick, so that GitHub's schema checks them.
import {
  found,
  REPOSITORY,
  type Schemas,
  type StoredCheck,
  type StoredComment,
  type StoredPull,
  type StoredReview,
  type StoredRun,
  type StoredThread,
  type World,
} from "./world.ts";

type User = Pick<Schemas["simple-user"], "login" | "type">;
type Repository = Pick<Schemas["full-repository"], "id" | "name" | "full_name" | "url" | "html_url" | "fork"> &
  Pick<Schemas["full-repository"], "default_branch" | "has_issues" | "private"> & { owner: User };
type Issue = Pick<Schemas["issue"], "number" | "title" | "body" | "state" | "comments" | "pull_request" | "labels"> &
  Pick<Schemas["issue"], "html_url" | "repository_url" | "created_at" | "updated_at"> & {
    user: User;
    assignees: User[];
  };
type ClosedBy = Record<keyof Pick<Schemas["issue"], "closed_by">, User | null>;
type Branch = Pick<Schemas["pull-request"]["head"], "ref" | "sha"> & { repo: Repository };
type ListedPull = Pick<Schemas["pull-request"], "number" | "html_url" | "state" | "title" | "body"> &
  Pick<Schemas["pull-request"], "created_at" | "merged_at"> & { user: User; head: Branch; base: Branch };
type Pull = ListedPull & Pick<Schemas["pull-request"], "merged" | "mergeable"> & { merged_by: User | null };
type Comment = Pick<Schemas["issue-comment"], "id" | "body" | "issue_url" | "created_at" | "updated_at"> & {
  user: User;
};
type Review = Pick<Schemas["pull-request-review"], "id" | "state" | "body"> & { user: User };
type LineComment = Pick<
  Schemas["pull-request-review-comment"],
  "pull_request_review_id" | "id" | "path" | "line" | "body"
> & { user: User };
type Run = Pick<Schemas["workflow-run"], "id" | "name" | "event" | "status" | "conclusion" | "html_url"> &
  Pick<Schemas["workflow-run"], "workflow_id" | "check_suite_id" | "head_sha" | "run_attempt">;
type CheckRun = Pick<Schemas["check-run"], "id" | "name" | "status" | "conclusion" | "html_url" | "check_suite"> & {
  app: Pick<NonNullable<Schemas["integration"]>, "id" | "slug">;
  output: Pick<Schemas["check-run"]["output"], "title" | "summary">;
};
type Status = Pick<Schemas["status"], "id" | "context" | "state" | "description" | "target_url">;

const page = (world: World, path: string) => `${world.serverUrl}/${REPOSITORY}${path}`;
const resource = (world: World, path: string) => `${world.apiUrl}/repos/${REPOSITORY}${path}`;

export function userView(login: string): User {
  return { login, type: login.endsWith("[bot]") ? "Bot" : "User" };
}

export function repositoryView(world: World): Repository {
  return {
    id: 1,
    name: "shop",
    full_name: REPOSITORY,
    owner: { login: "acme", type: "Organization" },
    url: resource(world, ""),
    html_url: page(world, ""),
    private: true,
    fork: false,
    default_branch: world.defaultBranch,
    has_issues: world.settings.issuesEnabled,
  };
}

export function branchView(
  world: World,
  name: string,
): Pick<Schemas["branch-with-protection"], "name" | "protected" | "protection"> {
  found(world.git.tip(name));
  const enabled = world.settings.protectedBranches.includes(name);
  return { name, protected: enabled || name in world.settings.rules, protection: { enabled } };
}

export function issueView(world: World, thread: StoredThread): Issue {
  const html_url = page(world, `/${thread.pull ? "pull" : "issues"}/${thread.number}`);
  const url = resource(world, `/pulls/${thread.number}`);
  return {
    number: thread.number,
    title: thread.title,
    body: thread.body || null,
    state: thread.state,
    user: userView(thread.author),
    labels: thread.labels.map((name) => ({ name })),
    assignees: thread.assignees.map(userView),
    comments: thread.comments.length,
    pull_request: thread.pull && {
      url,
      html_url,
      diff_url: `${html_url}.diff`,
      patch_url: `${html_url}.patch`,
      merged_at: thread.pull.mergedAt ?? null,
    },
    html_url,
    repository_url: resource(world, ""),
    created_at: thread.createdAt,
    updated_at: thread.updatedAt,
  };
}

export function singleIssueView(world: World, thread: StoredThread): Issue & ClosedBy {
  return { ...issueView(world, thread), closed_by: thread.closedBy ? userView(thread.closedBy) : null };
}

export function listedPullView(world: World, thread: StoredPull): ListedPull {
  const { head, base, commit, mergedAt } = thread.pull;
  const repo = repositoryView(world);
  return {
    number: thread.number,
    html_url: page(world, `/pull/${thread.number}`),
    state: thread.state,
    title: thread.title,
    body: thread.body || null,
    user: userView(thread.author),
    created_at: thread.createdAt,
    merged_at: mergedAt ?? null,
    head: { ref: head, sha: commit, repo: thread.pull.isFork ? { ...repo, id: 2, fork: true } : repo },
    base: { ref: base, sha: world.git.tip(base) ?? commit, repo },
  };
}

export function pullView(world: World, thread: StoredPull): Pull {
  const listed = listedPullView(world, thread);
  const { mergedBy } = thread.pull;
  return {
    ...listed,
    merged: mergedBy !== undefined,
    merged_by: mergedBy ? userView(mergedBy) : null,
    mergeable: null,
  };
}

export function commentView(world: World, comment: StoredComment): Comment {
  return {
    id: comment.id,
    body: comment.body,
    user: userView(comment.author),
    issue_url: resource(world, `/issues/${comment.thread}`),
    created_at: comment.createdAt,
    updated_at: comment.updatedAt,
  };
}

export function reviewView({ id, state, body, author }: StoredReview): Review {
  return { id, state, body, user: userView(author) };
}

export function lineCommentViews({ id, author, comments }: StoredReview): LineComment[] {
  return comments.map(({ path, line, body }, index) => ({
    id: id * 100 + index,
    user: userView(author),
    pull_request_review_id: id,
    path,
    line,
    body,
  }));
}

export function runView(world: World, run: StoredRun, attempt = run.attempts.length): Run {
  const conclusion = run.attempts[attempt - 1] ?? null;
  return {
    id: run.id,
    name: run.workflow,
    event: "pull_request",
    status: conclusion ? "completed" : "in_progress",
    conclusion,
    html_url: page(world, `/actions/runs/${run.id}`),
    workflow_id: world.runs.findIndex((first) => first.workflow === run.workflow) + 1,
    check_suite_id: run.id,
    head_sha: run.commit,
    run_attempt: attempt,
  };
}

export function checkRunView(world: World, check: StoredCheck): CheckRun {
  return {
    id: check.id,
    name: check.name,
    status: check.conclusion ? "completed" : "in_progress",
    conclusion: check.conclusion ?? null,
    html_url: page(world, `/runs/${check.id}`),
    check_suite: { id: check.run ?? check.id },
    app: check.source === "actions" ? { id: 1, slug: "github-actions" } : { id: 2, slug: "other-ci" },
    output: { title: null, summary: check.summary ?? null },
  };
}

export function statusView({ id, name, conclusion, summary }: StoredCheck): Status {
  const state = conclusion === undefined ? "pending" : conclusion === "success" ? "success" : "failure";
  return { id, context: name, state, description: summary ?? null, target_url: null };
}
