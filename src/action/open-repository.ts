import { tmpdir } from "node:os";
import { join } from "node:path";
import { getInput } from "@actions/core";
import { context } from "@actions/github";
import { Failure } from "../core/failure.ts";
import { repositoryUrl } from "../github/rest/locate.ts";
import { openRemote } from "../store/git/open-remote.ts";
import type { Event } from "./read-event.ts";

export const RUNNER_TEMP = process.env.RUNNER_TEMP ?? tmpdir();
export const ATTEMPT = context.runAttempt || 1;

export function locateRepository() {
  const { owner, repo } = context.repo;
  const token = getInput("github-token");
  if (!token) throw new Failure("The input github-token is empty. Leave it out to use the workflow's own token.");
  return { apiUrl: context.apiUrl, serverUrl: context.serverUrl, repository: `${owner}/${repo}`, token };
}

/** The Action works in a repository of its own, and never on the event's commit. */
export function openRepository({ defaultBranch }: Event, meanwhile?: () => void) {
  const location = locateRepository();
  const dir = join(RUNNER_TEMP, `forgeline-${context.runId}-${ATTEMPT}.git`);
  return openRemote({ dir, url: `${repositoryUrl(location)}.git`, token: location.token, defaultBranch, meanwhile });
}
