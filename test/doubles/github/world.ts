import type { components } from "@octokit/openapi-types";
import type { BareRepository } from "./bare-repository.ts";

export type Schemas = components["schemas"];

export const REPOSITORY = "acme/shop";
/** Whoever holds the workflow's token. */
export const BOT = "github-actions[bot]";

export type Permission = "contents" | "issues" | "pull-requests" | "actions" | "checks" | "statuses";

export interface Settings {
  /** "Allow GitHub Actions to create and approve pull requests". */
  pullsAllowed: boolean;
  issuesEnabled: boolean;
  actionsEnabled: boolean;
  /** The names of the Actions secrets: the repository's own, and those that its organization shares with it. */
  secrets: string[];
  organizationSecrets: string[];
  /** By path. Any other workflow on the default branch is active. */
  workflowStates: Record<string, Schemas["workflow"]["state"]>;
  /** Classic protection: only admins push to these. */
  protectedBranches: string[];
  /** Rulesets, by branch. `update` and `pull_request` refuse everyone's pushes. */
  rules: Record<string, ("update" | "pull_request" | "creation" | "deletion" | "non_fast_forward")[]>;
  /** Where a workflow file must already be for the workflow's token to push it. GitHub documents it only for OAuth. */
  workflowsFrom: "any branch" | "the default branch";
  /** The workflow's `permissions`. */
  permissions: Partial<Record<Permission, "read" | "write">>;
  access: Record<string, "admin" | "write" | "read" | "none">;
  rateLimits: Record<"callsAnHour" | "createsAMinute" | "createsAnHour", number>;
  /** Whether the lists that a workflow run reads miss all that is made from its first write until it ends. */
  listsLagInRuns: boolean;
  now: () => Date;
}

export interface StoredThread {
  number: number;
  kind: "issue" | "pull";
  title: string;
  body: string;
  state: "open" | "closed";
  author: string;
  labels: string[];
  assignees: string[];
  comments: StoredComment[];
  createdAt: string;
  updatedAt: string;
  closedBy?: string;
  pull?: {
    head: string;
    base: string;
    commit: string;
    isFork?: boolean;
    mergedBy?: string;
    mergedAt?: string;
    reviews: StoredReview[];
  };
}
export type StoredPull = StoredThread & Required<Pick<StoredThread, "pull">>;

export interface StoredComment {
  id: number;
  thread: number;
  author: string;
  body: string;
  createdAt: string;
  updatedAt: string;
}

export interface StoredReview {
  id: number;
  author: string;
  /** In upper case, as the API gives it. */
  state: string;
  body: string;
  comments: { path: string; line?: number; body: string }[];
}

export type Conclusion = NonNullable<Schemas["check-run"]["conclusion"]>;

export interface StoredCheck {
  id: number;
  commit: string;
  name: string;
  /** Left out, the check is still running. */
  conclusion?: Conclusion;
  source: "actions" | "app" | "status";
  /** The workflow run that it is a job of. */
  run?: number;
  summary?: string;
  log?: string;
}

export interface StoredRun {
  id: number;
  workflow: string;
  commit: string;
  /** Each attempt's conclusion, or null while it runs. */
  attempts: (Conclusion | null)[];
}

export interface RefUpdate {
  branch: string;
  before: string;
  after: string;
}

export interface GitHubEvent {
  name: string;
  payload: Record<string, unknown>;
}

/** Everything that the double knows. */
export interface World {
  serverUrl: string;
  apiUrl: string;
  defaultBranch: string;
  git: BareRepository;
  settings: Settings;
  threads: StoredThread[];
  /** Numbers that were once issues here. */
  gone: Map<number, "deleted" | "transferred">;
  checks: StoredCheck[];
  runs: StoredRun[];
  events: GitHubEvent[];
  /** One entry for each accepted push, however many branches it moved. */
  pushes: { by: string; updates: RefUpdate[] }[];
  dispatches: { by: string; type: string; payload: Record<string, unknown> }[];
  /** While set, lists show nothing that is newer than this. */
  lag?: { number: number; id: number };
  /** The same, for the run that is under way. */
  runLag?: { number: number; id: number } | "not yet";
  /** By pair of commits: whether they merge, and the pull requests for which somebody has asked that. */
  merges: Map<string, { merges: boolean; asked: number[] }>;
  /** The workflow token's REST calls. */
  calls: { at: number; creates: boolean }[];
  lastNumber: number;
  lastId: number;
}

/** An error answer from the API. People's acts throw it too. */
export class Rejection extends Error {
  readonly status: number;
  readonly errors: Schemas["validation-error"]["errors"];

  constructor(status: number, message: string, errors?: Schemas["validation-error"]["errors"]) {
    super(message);
    this.status = status;
    this.errors = errors;
  }
}

export function invalid(field: string, message?: string): Rejection {
  return new Rejection(422, "Validation Failed", [{ field, code: message ? "custom" : "invalid", message }]);
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new Rejection(404, "Not Found");
  return value;
}

/** GitHub's times stop at the second. */
export function timestamp(time: Date): string {
  return time.toISOString().replace(/\.\d+Z$/, "Z");
}

export function hasWriteAccess(world: World, login: string): boolean {
  return world.settings.access[login] === "write" || world.settings.access[login] === "admin";
}

export function isPull(thread: StoredThread): thread is StoredPull {
  return thread.pull !== undefined;
}

export function threadOf(world: World, number: number): StoredThread {
  if (world.gone.get(number) === "deleted") throw new Rejection(410, "This issue was deleted");
  return found(world.threads.find((thread) => thread.number === number));
}

export function pullOf(world: World, number: number): StoredPull {
  return found(world.threads.filter(isPull).find((thread) => thread.number === number));
}

export function commentOf(world: World, id: number): StoredComment {
  return found(world.threads.flatMap(({ comments }) => comments).find((each) => each.id === id));
}
