import { existsSync } from "node:fs";
import { join } from "node:path";
import { branchOf } from "../../core/layout.ts";
import { hasEnded } from "../../core/records.ts";
import { isOurs } from "../../github/authors.ts";
import type { Thread } from "../../github/forge.ts";
import type { RestForge } from "../../github/rest/rest-forge.ts";
import { LABEL, markerIn } from "../../github/text/marker.ts";
import { isAncestor } from "../../store/git/is-ancestor.ts";
import type { Checkout } from "../../store/git/open-checkout.ts";
import { withTimeouts } from "../../store/git/origin.ts";
import { gitIn, gitText } from "../../store/git/run-git.ts";
import { WORKING_TREE } from "../../store/repository.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { readNotes } from "../agent-notes.ts";
import { COPY_FOLDER } from "../choose-action.ts";
import { readWorkflows } from "../read-workflows.ts";
import { STATE_WORKFLOW } from "../state-branch.ts";

export interface Site {
  checkout: Checkout;
  snapshot: Snapshot;
  /** Left out when there is no GitHub, or no token for it. */
  forge?: RestForge;
}

export interface Removal {
  /** Workflows that GitHub still runs. */
  running: { id: number; path: string }[];
  /** In the working tree. */
  files: string[];
  /** Workflows that run the Action among other things, and so are left to the user. */
  shared: string[];
  notes: boolean;
  stateWorkflow: boolean;
  threads: Thread[];
  merged: { branch: string; head: string }[];
  keptBranches: string[];
}

/** What uninstalling would take away. It only reads. */
export async function planRemoval(site: Site): Promise<Removal> {
  const { checkout, snapshot, forge } = site;
  const { root, defaultBranch } = checkout;
  const local = await readWorkflows(checkout, WORKING_TREE);
  const published = await readWorkflows(checkout, await checkout.tip(defaultBranch));
  const known = forge && published.paths.length > 0 ? await forge.admin.workflows() : [];
  const stateTip = snapshot.branch !== defaultBranch && snapshot.commit;
  return {
    running: known.flatMap(({ id, path, state }) =>
      state === "active" && published.own.includes(path) ? { id, path } : [],
    ),
    files: [...local.own, ...(existsSync(join(root, COPY_FOLDER)) ? [COPY_FOLDER] : [])],
    shared: [...new Set([local, published].flatMap(({ paths, own }) => paths.filter((path) => !own.includes(path))))],
    notes: readNotes(root) !== undefined,
    stateWorkflow: Boolean(stateTip && (await checkout.list(stateTip, [STATE_WORKFLOW])).has(STATE_WORKFLOW)),
    threads: forge ? await openGates(forge, snapshot) : [],
    ...(await sortBranches(site)),
  };
}

/** Those that the state knows, which lists may miss, and those that an interrupted run left open. */
async function openGates(forge: RestForge, { state }: Snapshot): Promise<Thread[]> {
  const numbers = new Set([
    ...[...state.gates.values()].flatMap(({ issue, pull }) => issue ?? pull ?? []),
    ...[...state.projects.values()].flatMap(({ progress }) => progress.pull?.number ?? []),
  ]);
  for (const thread of await forge.openThreads(LABEL))
    if (markerIn(thread.body, "gate") && (await isOurs(forge, thread))) numbers.add(thread.number);
  const threads: Thread[] = [];
  for (const number of [...numbers].sort((a, b) => a - b)) {
    const thread = await forge.thread(number);
    if (thread?.open) threads.push(thread);
  }
  return threads;
}

async function sortBranches({ checkout, snapshot, forge }: Site): Promise<Pick<Removal, "merged" | "keptBranches">> {
  const git = gitIn(checkout.root);
  const pattern = `refs/heads/${branchOf("")}*`;
  const listed = await gitText(withTimeouts(git), ["ls-remote", checkout.shared ? "origin" : ".", pattern]);
  const names = [...listed.matchAll(/\trefs\/heads\/(forgeline\/.+)/g)].flatMap(([, name]) => name ?? []);
  if (names.length > 0) await checkout.fetch(names);
  const main = await checkout.tip(checkout.defaultBranch);
  // A project that has yet to learn of its merge learns it from the branch.
  const inUse = [...snapshot.state.projects.values()].flatMap((project) =>
    hasEnded(project) ? [] : (project.progress.branch ?? []),
  );

  async function isMerged(branch: string, head: string): Promise<boolean> {
    if (main && (await isAncestor(git, head, main))) return true;
    // A squash or a rebase leaves no trace in git.
    const [number] = (await forge?.pullsFrom(branch, checkout.defaultBranch)) ?? [];
    const pull = number ? await forge?.pull(number) : undefined;
    return pull?.state === "merged" && pull.head.commit === head;
  }
  const merged: Removal["merged"] = [];
  for (const branch of names) {
    const head = await checkout.tip(branch);
    if (head && !inUse.includes(branch) && (await isMerged(branch, head))) merged.push({ branch, head });
  }
  return { merged, keptBranches: names.filter((name) => !merged.some(({ branch }) => branch === name)) };
}
