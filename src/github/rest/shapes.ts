import type { RestEndpointMethodTypes as Api } from "@octokit/rest";
import type { Comment, Person, Pull, Review, Thread } from "../forge.ts";

/** A deleted account has no user, and GitHub shows it as "ghost". */
export function toPerson(user: { login: string; type: string } | null): Person {
  return { login: user?.login ?? "ghost", isBot: user?.type === "Bot" };
}

export function toThread(issue: Api["issues"]["get"]["response"]["data"]): Thread {
  return {
    number: issue.number,
    url: issue.html_url,
    kind: issue.pull_request ? "pull" : "issue",
    open: issue.state === "open",
    title: issue.title,
    body: issue.body ?? "",
    author: toPerson(issue.user),
    comments: issue.comments,
  };
}

export function toPull(pull: Api["pulls"]["get"]["response"]["data"]): Pull {
  return {
    number: pull.number,
    url: pull.html_url,
    state: pull.merged ? "merged" : pull.state,
    mergedBy: pull.merged_by?.login,
    createdAt: pull.created_at,
    // A fork that was deleted leaves no repository.
    head: { branch: pull.head.ref, commit: pull.head.sha, isFork: pull.head.repo?.id !== pull.base.repo.id },
    base: pull.base.ref,
    conflicts: pull.mergeable === false,
  };
}

export function toComment(comment: Api["issues"]["getComment"]["response"]["data"]): Comment {
  return {
    id: comment.id,
    thread: Number(comment.issue_url.split("/").at(-1)),
    author: toPerson(comment.user),
    body: comment.body ?? "",
    createdAt: comment.created_at,
    edited: comment.updated_at !== comment.created_at,
  };
}

const SUBMITTED: Review["state"][] = ["approved", "changes_requested", "commented", "dismissed"];

export function toSubmittedReview(review: Api["pulls"]["getReview"]["response"]["data"]): Review | undefined {
  const state = SUBMITTED.find((known) => known === review.state.toLowerCase());
  return state && { id: review.id, author: toPerson(review.user), state, body: review.body };
}
