import { setTimeout as sleep } from "node:timers/promises";
import type { Octokit } from "@octokit/rest";
import type { Forge, Glance } from "../forge.ts";

/** GitHub ends a query after ten seconds, and working out merges is slow. */
const THREADS_A_QUERY = 50;
const MOST_LISTED = 50;
const MERGE_WAIT_MS = 2000;

const COMMENTS = `comments(last: ${MOST_LISTED}) { totalCount nodes { fullDatabaseId body } }`;
const FRAGMENT = `fragment glance on IssueOrPullRequest {
  ... on Issue { ${COMMENTS} }
  ... on PullRequest {
    ${COMMENTS}
    mergeable
    reviews(last: 1, states: CHANGES_REQUESTED) { nodes { fullDatabaseId } }
    commits(last: 1) { nodes { commit {
      oid
      statusCheckRollup { state }
      checkSuites(last: ${MOST_LISTED}) { nodes { conclusion } }
    } } }
  }
}`;

type List<T> = { totalCount: number; nodes: T[] };

/** An id is past the 32 bits of `databaseId`, and comes as a string. */
interface Found {
  comments: List<{ fullDatabaseId: string; body: string }>;
  mergeable?: string;
  reviews?: List<{ fullDatabaseId: string }>;
  commits?: List<{
    commit: { oid: string; statusCheckRollup: { state: string } | null; checkSuites: List<{ conclusion: string }> };
  }>;
}

type Repo = { owner: string; repo: string };
type Wanted = Parameters<Forge["glance"]>[0];

export async function readGlances(octokit: Octokit, repo: Repo, wanted: Wanted, patient = false) {
  const glances = new Map<number, Glance>();
  const undecided: number[] = [];
  for (let start = 0; start < wanted.length; start += THREADS_A_QUERY) {
    const some = wanted.slice(start, start + THREADS_A_QUERY);
    const fields = some.flatMap(({ number, branch }) => [
      `thread${number}: issueOrPullRequest(number: ${number}) { ...glance }`,
      ...(branch ? [`pulls${number}: pullRequests(headRefName: ${JSON.stringify(branch)}) { totalCount }`] : []),
    ]);
    const answer = await ask<Found & { totalCount: number }>(octokit, repo, fields, FRAGMENT);
    for (const { number } of some) {
      const found = answer[`thread${number}`];
      if (!found || found.comments.totalCount > MOST_LISTED) continue;
      glances.set(number, toGlance(found, Boolean(answer[`pulls${number}`]?.totalCount)));
      if (found.mergeable === "UNKNOWN") undecided.push(number);
    }
  }
  if (!patient || undecided.length === 0) return glances;

  // Each commit to the base voids the answer, state commits too, so a later sweep might never find one standing.
  await sleep(MERGE_WAIT_MS);
  const fields = undecided.map((number) => `pull${number}: pullRequest(number: ${number}) { mergeable }`);
  const answer = await ask<Pick<Found, "mergeable">>(octokit, repo, fields).catch(() => undefined);
  for (const [number, { pull }] of glances) {
    if (pull && answer?.[`pull${number}`]?.mergeable === "CONFLICTING") pull.conflicts = true;
  }
  return glances;
}

async function ask<T>(octokit: Octokit, repo: Repo, fields: string[], fragment = "") {
  const query = `query ($owner: String!, $repo: String!) { repository(owner: $owner, name: $repo) { ${fields.join(" ")} } } ${fragment}`;
  return (await octokit.graphql<{ repository: Record<string, T | null> }>(query, repo)).repository;
}

function toGlance({ comments, mergeable, reviews, commits }: Found, branchHasPull: boolean): Glance {
  const commit = commits?.nodes[0]?.commit;
  return {
    comments: comments.nodes.map(({ fullDatabaseId, body }) => ({ id: Number(fullDatabaseId), body })),
    branchHasPull,
    pull: commit && {
      head: commit.oid,
      conflicts: mergeable === "CONFLICTING",
      lastObjection: Number(reviews?.nodes[0]?.fullDatabaseId ?? 0),
      ciFailed: ["FAILURE", "ERROR"].includes(commit.statusCheckRollup?.state ?? ""),
      ciNeedsApproval: commit.checkSuites.nodes.some(({ conclusion }) => conclusion === "ACTION_REQUIRED"),
    },
  };
}
