import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bareRepository, type Files } from "./bare-repository.ts";
import { checkpoint } from "./checkpoint.ts";
import { emit, emitCheck } from "./events.ts";
import { prepareForHttp } from "./git-http.ts";
import { person } from "./person.ts";
import { API_ROOT, type Fault, httpServer, type Traffic, tokenOf } from "./server.ts";
import { BOT, type Conclusion, found, REPOSITORY, type Settings, type StoredCheck, type World } from "./world.ts";

export type { GitHubEvent } from "./world.ts";
export type GitHub = Awaited<ReturnType<typeof startGitHub>>;

type Options = Partial<Settings> & { files?: Files; defaultBranch?: string };
type CheckOptions = Pick<StoredCheck, "name"> &
  Partial<Pick<StoredCheck, "conclusion" | "log" | "summary" | "source">> & { workflow?: string };

/** A GitHub on loopback with one private repository, acme/shop. Only starting and closing it are asynchronous. */
export async function startGitHub(options: Options = {}) {
  const world = newWorld(options);
  const { git } = world;
  const traffic: Traffic = { faults: [], requests: [] };
  const server = httpServer(world, traffic).listen(0, "127.0.0.1");
  await once(server, "listening");
  world.serverUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  world.apiUrl = world.serverUrl + API_ROOT;

  const runOf = (id: number) => found(world.runs.find((run) => run.id === id));
  function addRun(workflow: string, commit: string, conclusion: Conclusion | null): number {
    world.runs.push({ id: ++world.lastId, workflow, commit, attempts: [conclusion] });
    return world.lastId;
  }
  function removeIssue(number: number, how: "deleted" | "transferred"): void {
    world.threads = world.threads.filter((thread) => thread.number !== number);
    world.gone.set(number, how);
  }

  return {
    serverUrl: world.serverUrl,
    apiUrl: world.apiUrl,
    repository: REPOSITORY,
    defaultBranch: world.defaultBranch,
    cloneUrl: `${world.serverUrl}/${REPOSITORY}.git`,
    /** For git commands that can take credentials in no other way. */
    cloneUrlFor: (login: string) =>
      `${world.serverUrl.replace("//", `//x-access-token:${tokenOf(login)}@`)}/${REPOSITORY}.git`,
    token: tokenOf(BOT),
    tokenOf,
    gitDir: git.dir,
    settings: world.settings,

    requests: traffic.requests,
    pushes: world.pushes,
    dispatches: world.dispatches,
    events: world.events,
    threads: () => structuredClone(world.threads),
    file: git.file,
    tip: git.tip,
    files: (branch: string) => git.run("ls-tree", "-rz", "--name-only", branch).split("\0").filter(Boolean),
    /** Subjects, newest first. */
    log: (branch: string) => git.lines("log", "--topo-order", "--format=%s", branch, "--"),
    branches: () => git.lines("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"),

    as: (login: string) => person(world, login),
    cron: () => emit(world, "alice", "schedule", { schedule: "17 * * * *" }),

    /** Adds a run of a check, and gives its id. With no conclusion it is pending. */
    setCheck(commit: string, { workflow = "CI", source = "actions", ...check }: CheckOptions): number {
      const run = source === "actions" ? addRun(workflow, commit, check.conclusion ?? null) : undefined;
      const stored = { ...check, id: ++world.lastId, commit, source, run };
      world.checks.push(stored);
      emitCheck(world, stored);
      return world.lastId;
    },
    /** A later `setCheck` for the same workflow stands for the approval. */
    awaitApproval: (commit: string, workflow = "CI") => addRun(workflow, commit, "action_required"),
    /** Gives the run's id. Its first attempt is under way. */
    startRun(): number {
      world.runLag = world.settings.listsLagInRuns ? "not yet" : undefined;
      return addRun("Forgeline", found(git.tip(world.defaultBranch)), null);
    },
    /** Starts another attempt, and gives its number. */
    rerun: (id: number) => runOf(id).attempts.push(null),
    endRun(id: number, conclusion: Conclusion = "success"): void {
      world.runLag = undefined;
      runOf(id).attempts.splice(-1, 1, conclusion);
    },

    /**
     * Fails the next request whose "METHOD path" contains or matches `pattern`, with 502 unless told otherwise.
     * For example "POST /repos/acme/shop/issues", or "git-receive-pack" for a push.
     */
    failNext(pattern: string | RegExp, fault: Fault = {}): void {
      traffic.faults.push({ pattern, fault, left: fault.times ?? 1 });
    },
    /** While on, the repository's lists miss new threads and comments, and no pull request's conflicts are known. */
    lagLists(on: boolean): void {
      world.lag = on ? { number: world.lastNumber, id: world.lastId } : undefined;
    },
    deleteIssue: (number: number) => removeIssue(number, "deleted"),
    transferIssue: (number: number) => removeIssue(number, "transferred"),

    checkpoint: () => checkpoint(world),

    async close(): Promise<void> {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
      rmSync(git.root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

function newWorld({ files = { "README.md": "# Shop\n" }, defaultBranch = "main", ...settings }: Options): World {
  const git = bareRepository(realpathSync(mkdtempSync(join(tmpdir(), "forgeline-github-"))), defaultBranch);
  prepareForHttp(git.dir);
  git.run("update-ref", `refs/heads/${defaultBranch}`, git.commitFiles("alice", undefined, files, "Start"));
  const given = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  return {
    serverUrl: "",
    apiUrl: "",
    defaultBranch,
    git,
    settings: {
      pullsAllowed: true,
      issuesEnabled: true,
      actionsEnabled: true,
      secrets: [],
      organizationSecrets: [],
      workflowStates: {},
      protectedBranches: [],
      rules: {},
      workflowsFrom: "any branch",
      permissions: {
        contents: "write",
        issues: "write",
        "pull-requests": "write",
        actions: "read",
        checks: "read",
        statuses: "read",
      },
      access: { alice: "write", bob: "write", carol: "admin", mallory: "read" },
      rateLimits: { callsAnHour: 1000, createsAMinute: 80, createsAnHour: 500 },
      listsLagInRuns: true,
      now: () => new Date(),
      ...given,
    },
    threads: [],
    gone: new Map(),
    checks: [],
    runs: [],
    events: [],
    pushes: [],
    dispatches: [],
    merges: new Map(),
    calls: [],
    lastNumber: 0,
    // Real ids are past 32 bits.
    lastId: 5_000_000_000,
  };
}
