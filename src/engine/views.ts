import type { Gate, Job, Project } from "../core/records.ts";

// Records as JSON shows them: `id` and the file's keys, without what only the engine has a use for.

export function projectView({ progress, copy: _copy, ...keys }: Project) {
  const { cost, branch, pull, reports, trail, ended } = progress;
  return { ...keys, cost, branch, pull_request: pull?.url, reports, trail, ended };
}

export function gateView({ marker: _marker, acting: _acting, hinted: _hinted, ...keys }: Gate) {
  return keys;
}

export function jobView({ claim, ...keys }: Job) {
  return { ...keys, expires: claim?.expires };
}
