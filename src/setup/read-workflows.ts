import * as v from "valibot";
import { parse } from "yaml";
import { isRelayed } from "../github/relayed-events.ts";
import type { Repository } from "../store/repository.ts";

/** A job of a GitHub workflow that runs the Action and takes work. */
export interface TickJob {
  path: string;
  crons: string[];
  takesDispatch: boolean;
  isGitHubHosted: boolean;
  /** Left out, the repository's default holds. */
  permissions?: string | Record<string, string>;
  hasOwnToken: boolean;
  /** It may get secrets from an environment, which the repository's list does not show. */
  hasEnvironment: boolean;
  /** For each variable that the Action gets, the secrets that fill it. With none, it has some other value. */
  variables: Map<string, string[]>;
}

export interface GitHubWorkflows {
  /** Every file that is Forgeline's by its name or by what it runs. */
  paths: string[];
  /** Those of them that have a name which init gives. */
  own: string[];
  unreadable: string[];
  ticks: TickJob[];
}

const map = v.nullish(v.record(v.string(), v.unknown()), {});
const permissions = v.optional(v.union([v.string(), v.record(v.string(), v.string())]));
const step = v.object({
  id: v.optional(v.string()),
  uses: v.optional(v.string()),
  with: map,
  env: v.fallback(map, {}),
});
const job = v.object({
  "runs-on": v.optional(v.unknown()),
  environment: v.optional(v.unknown()),
  permissions,
  env: v.fallback(map, {}),
  steps: v.optional(v.array(step), []),
});
const workflow = v.object({
  on: v.pipe(
    v.unknown(),
    v.transform((on) => (typeof on === "string" ? [on] : on)),
    v.transform((on) => (Array.isArray(on) ? Object.fromEntries(on.map((event) => [event, null])) : on)),
    v.looseObject({ schedule: v.optional(v.array(v.object({ cron: v.string() }))) }),
  ),
  permissions,
  env: map,
  jobs: v.record(v.string(), job),
});

/** Forgeline's GitHub workflows at a commit. */
export async function readWorkflows(repository: Repository, commit: string | undefined): Promise<GitHubWorkflows> {
  const listing = commit ? [...(await repository.list(commit, [".github/workflows"]))] : [];
  const files = listing.filter(([path]) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path));
  const blobs = await repository.read(files.map(([, blob]) => blob));
  const found: GitHubWorkflows = { paths: [], own: [], unreadable: [], ticks: [] };
  for (const [path, blob] of files) {
    const ticks = ticksIn(path, `${blobs.get(blob)}`);
    const isOwn = /\/forgeline(-sweep|-pull-requests|-ci)?\.yml$/.test(path);
    if (!isOwn && !ticks?.length) continue;
    if (isOwn) found.own.push(path);
    found.paths.push(path);
    if (ticks) found.ticks.push(...ticks);
    else found.unreadable.push(path);
  }
  return found;
}

function ticksIn(path: string, text: string): TickJob[] | undefined {
  let file: v.InferOutput<typeof workflow>;
  try {
    file = v.parse(workflow, parse(text, { logLevel: "error" }));
  } catch {
    return undefined;
  }
  if (Object.keys(file.on).every(isRelayed)) return [];
  return Object.values(file.jobs).flatMap((job) => {
    const step = job.steps.find(({ id, uses }) => uses && (id === "forgeline" || /\/forgeline(@|$)/i.test(uses)));
    if (!step) return [];
    const secretsIn = (value: unknown) =>
      `${value}`.toUpperCase().match(/(?<=\bSECRETS\.)(?!GITHUB_TOKEN\b)\w+/g) ?? [];
    const env = Object.entries({ ...file.env, ...job.env, ...step.env });
    const token = `${step.with["github-token"] ?? "github.token"}`;
    return {
      path,
      crons: file.on.schedule?.map(({ cron }) => cron) ?? [],
      takesDispatch: "repository_dispatch" in file.on,
      isGitHubHosted: /^(ubuntu|macos|windows)-/.test(`${job["runs-on"]}`),
      permissions: job.permissions ?? file.permissions,
      hasOwnToken: !/github\.token|secrets\.GITHUB_TOKEN\b/i.test(token),
      hasEnvironment: job.environment !== undefined,
      variables: new Map(env.map(([name, value]) => [name, secretsIn(value)])),
    };
  });
}
