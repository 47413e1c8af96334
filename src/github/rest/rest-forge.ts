import { Failure } from "../../core/failure.ts";
import type { Forge } from "../forge.ts";
import { type Administration, administration } from "./administration.ts";
import { readCheckLog, readChecks } from "./checks.ts";
import { type Connection, connect } from "./connect.ts";
import { readGlances } from "./glance.ts";
import { type GitHubLocation, repositoryUrl } from "./locate.ts";
import { isRefusal, nothingOn } from "./refusal.ts";
import { toComment, toPerson, toPull, toSubmittedReview, toThread } from "./shapes.ts";

/** Spans the comments of one tick, and no more: access that is taken away must stop counting. */
const ACCESS_CACHE_MS = 3000;
const MAX_ASSIGNEES = 10;
const RULES_AGAINST_PUSHES = new Set([
  "update",
  "pull_request",
  "merge_queue",
  "required_status_checks",
  "required_deployments",
  "required_signatures",
  "workflows",
  "code_scanning",
]);

export interface RestForge extends Forge {
  /** Whether a direct push would be refused. Only admins can read classic protection's terms, so any of it counts. */
  protection(branch: string): Promise<"protected" | "open">;
  readonly admin: Administration;
}

export function restForge(options: GitHubLocation & Connection): RestForge {
  const [, owner, name] = options.repository.match(/^([^/]+)\/([^/]+)$/) ?? [];
  if (!owner || !name) throw new Failure(`"${options.repository}" is not a repository. Write it as owner/name.`);
  const repo = { owner, repo: name };
  const page = { ...repo, per_page: 100 };
  const octokit = connect(options);
  const { issues, pulls, repos, paginate } = octokit;
  const access = new Map<string, { canWrite: boolean; until: number }>();

  return {
    url: repositoryUrl(options),

    async viewer() {
      return (await octokit.users.getAuthenticated().catch(nothingOn(403)))?.data.login;
    },
    async canWrite(login) {
      const known = access.get(login);
      if (known && known.until > performance.now()) return known.canWrite;
      const answer = await repos.getCollaboratorPermissionLevel({ ...repo, username: login }).catch(nothingOn(404));
      const canWrite = answer?.data.permission === "admin" || answer?.data.permission === "write";
      access.set(login, { canWrite, until: performance.now() + ACCESS_CACHE_MS });
      return canWrite;
    },

    async openThreads(label) {
      return (await paginate(issues.listForRepo, { ...page, state: "open", labels: label })).map(toThread);
    },
    async threadsSince(since) {
      return (await paginate(issues.listForRepo, { ...page, state: "all", since })).map(toThread);
    },
    async thread(number) {
      try {
        const { data } = await issues.get({ ...repo, issue_number: number });
        // GitHub redirects both a moved issue and a renamed repository.
        const isHere =
          data.repository_url.endsWith(`/repos/${options.repository}`) ||
          data.repository_url === (await repos.get(repo)).data.url;
        return isHere
          ? { ...toThread(data), closedBy: data.closed_by ? toPerson(data.closed_by) : undefined }
          : undefined;
      } catch (error) {
        if (isRefusal(error, 410) && /deleted/i.test(error.reason)) return undefined;
        if (!isRefusal(error, 404)) throw error;
        // A token that cannot see the repository gets 404 too, and then this throws.
        await repos.get(repo);
        return undefined;
      }
    },
    async pull(number) {
      return toPull((await pulls.get({ ...repo, pull_number: number })).data);
    },
    async pullsFrom(head, base) {
      const found = await paginate(pulls.list, { ...page, state: "all", head: `${owner}:${head}`, base });
      // GitHub drops a `head` filter that it cannot resolve, and an owner may have a fork as well.
      return found
        .filter((pull) => pull.head.ref === head && pull.head.repo?.id === pull.base.repo.id)
        .map((pull) => pull.number);
    },
    async comments(thread) {
      return (await paginate(issues.listComments, { ...page, issue_number: thread })).map(toComment);
    },
    async commentsSince(since) {
      const found = await paginate(issues.listCommentsForRepo, { ...page, since, sort: "created", direction: "asc" });
      return found.map(toComment);
    },
    async reviews(pull) {
      const found = await paginate(pulls.listReviews, { ...page, pull_number: pull });
      return found.flatMap((review) => toSubmittedReview(review) ?? []);
    },
    async lineComments(pull, review) {
      // The list for one review gives positions in the diff, and no lines.
      const found = await paginate(pulls.listReviewComments, { ...page, pull_number: pull });
      return found
        .filter((comment) => review === undefined || comment.pull_request_review_id === review)
        .map(({ id, in_reply_to_id, user, path, line, original_line, body }) => ({
          thread: in_reply_to_id ?? id,
          author: toPerson(user),
          path,
          line: line ?? original_line ?? undefined,
          body,
        }));
    },
    glance: (threads, how) => readGlances(octokit, repo, threads, how?.patient),

    async createIssue({ title, body, label }) {
      const { data } = await issues.create({ ...repo, title, body, labels: [label] });
      return { number: data.number, url: data.html_url };
    },
    async createPull({ title, body, head, base }) {
      try {
        const { data } = await pulls.create({ ...repo, title, body, head, base });
        return { kind: "created", number: data.number, url: data.html_url };
      } catch (error) {
        if (isRefusal(error, 422) && /already exists/i.test(error.reason)) return { kind: "exists" };
        if (isRefusal(error, 403, 404, 410)) return { kind: "forbidden", reason: error.message };
        throw error;
      }
    },
    async edit(thread, { title, body, state }) {
      await issues.update({ ...repo, issue_number: thread, title, body, state });
    },
    async label(thread, label) {
      await issues.addLabels({ ...repo, issue_number: thread, labels: [label] });
    },
    async assign(thread, logins) {
      if (logins.length === 0) return;
      await issues.addAssignees({ ...repo, issue_number: thread, assignees: logins.slice(0, MAX_ASSIGNEES) });
    },
    async comment(thread, body) {
      await issues.createComment({ ...repo, issue_number: thread, body });
    },
    async editComment(id, body) {
      await issues.updateComment({ ...repo, comment_id: id, body });
    },

    async dispatch(payload) {
      await repos.createDispatchEvent({ ...repo, event_type: "forgeline", client_payload: payload });
    },
    async run(id, attempt) {
      const { data } = await octokit.actions.getWorkflowRunAttempt({ ...repo, run_id: id, attempt_number: attempt });
      if (data.status !== "completed") return "alive";
      return data.conclusion === "cancelled" ? "cancelled" : "ended";
    },
    checks: (commit) => readChecks(octokit, repo, commit),
    checkLog: (check) => readCheckLog(octokit, repo, check),

    admin: administration(octokit, repo),
    async protection(branch) {
      const [found, rules] = await Promise.all([
        repos.getBranch({ ...repo, branch }).catch(nothingOn(404)),
        // Plans and servers that have no rulesets refuse the question.
        paginate(repos.getBranchRules, { ...page, branch }).catch(nothingOn(403, 404)),
      ]);
      if (!found) await repos.get(repo);
      const isClassic = found?.data.protection?.enabled ?? found?.data.protected;
      const isRuled = rules?.some(({ type }) => RULES_AGAINST_PUSHES.has(type) || (type === "creation" && !found));
      return isClassic || isRuled ? "protected" : "open";
    },
  };
}
