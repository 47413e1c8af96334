import { type StoredThread, WRITERS } from "../world/github.ts";
import type { Tree } from "../world/remote.ts";
import { addedTo } from "../world/workspaces.ts";
import type { Case, Push } from "./case.ts";
import { bodyOf, gatesIn, keyOf, markerOf, trailOf } from "./read-files.ts";

const ANSWERED = "no gate is passed without a valid answer to what it showed";

interface Gate {
  marker: string;
  project?: string;
  reason?: string;
  node?: string;
  visit: number;
  /** The goal and the plan when it was opened. */
  goal: string;
  plan: string;
  branch?: string;
  inTerminal: string[];
  /** Whether a person set its blocked project to active, which lifts the bound as an approval does. */
  isLifted?: boolean;
}

export type GateChecks = ReturnType<typeof checkGates>;

/** Holds each step that a project takes against what people really said, and to what. */
export function checkGates({ scenario, github, remote, count, violate }: Case) {
  const gates = new Map<string, Gate>();
  const cancelled = new Set<string>();
  const spentMerges = new Set<StoredThread>();

  const planOf = (tree: Tree, project?: string) => tree.get(`projects/${project}/plan.md`) ?? "";
  const goalOf = (tree: Tree, project?: string) => bodyOf(tree.get(`projects/${project}/project.md`));
  const threadsOf = ({ marker, branch }: Gate) =>
    github.threads.filter(({ body, pull }) => markerOf(body) === marker || (pull && pull.head === branch));
  const gatesOf = (project: string) => [...gates.values()].filter((gate) => gate.project === project);

  function writersWhoSaid(threads: StoredThread[], words: RegExp): string[] {
    return threads
      .flatMap(({ comments }) => comments)
      .filter(({ author, edited, body }) => WRITERS.includes(author.login) && !edited && words.test(body))
      .map(({ author }) => author.login);
  }

  /** `/changes` on a blocker means to go on, with advice. */
  function approversOf(gate: Gate): Set<string> {
    const words = gate.reason === "approval" ? /^\/approve/ : /^\/(approve|changes)/;
    return new Set([...writersWhoSaid(threadsOf(gate), words), ...gate.inTerminal]);
  }

  function checkStep(project: string, visit: number, [from, to]: (string | undefined)[], { before }: Push): void {
    const nodes =
      scenario.workflows[keyOf(before.get(`projects/${project}/project.md`), "workflow") ?? "project"] ?? [];
    const [start, end] = [from, to].map((id) => nodes.findIndex((node) => node.id === id)) as [number, number];
    const passed = nodes.slice(start, end).filter(({ kind }) => ["issue", "report", "ship"].includes(kind));
    const last = nodes[end - 1];
    if (passed.length === 0 || !last) return;

    const atLast = gatesOf(project).filter((gate) => gate.node === last.id && gate.reason === "approval");
    const current = atLast.filter((gate) => gate.visit === visit);
    const merge = (last.kind === "ship" ? atLast : current)
      .flatMap(threadsOf)
      .find((thread) => thread.pull?.mergedBy && !spentMerges.has(thread));
    const branch = keyOf(before.get(`projects/${project}/_progress.md`), "branch") ?? "";
    const isApproved = (gate: Gate) =>
      gate.goal === goalOf(before, project) &&
      (last.kind === "ship" || gate.plan === planOf(before, project)) &&
      approversOf(gate).size >= last.approvals;
    // A step-mode run has no branch to offer, so its gate on the work is an issue.
    const isStepped = keyOf(before.get(`projects/${project}/project.md`), "mode") === "step";
    const kind = isStepped && last.kind === "ship" ? "issue" : last.kind;
    if (merge) {
      spentMerges.add(merge);
      count(from === last.id ? "gates passed by a merge" : "merges in the middle of another round");
    } else if (from === last.id && kind === "issue" && current.some(isApproved)) count("gates passed by approval");
    else if (from !== last.id || kind !== "ship" || addedTo(remote.tree("main"), remote.tree(branch)).length > 0)
      violate(ANSWERED, `${project} went from ${from} to ${to}`);
  }

  function checkProject(project: string, push: Push): void {
    const { before, after } = push;
    const [file, progress] = ["project", "_progress"].map((name) => `projects/${project}/${name}.md`) as [
      string,
      string,
    ];
    const [was, trail] = [trailOf(before, project), trailOf(after, project)];
    const typed = keyOf(before.get(file), "phase");
    let byHand = typed !== keyOf(before.get(progress), "phase") ? typed : undefined;
    for (let visit = Math.max(1, was.length); visit < trail.length; visit++) {
      if (trail[visit] === byHand) byHand = undefined;
      else if (was.length > 0) checkStep(project, visit, trail.slice(visit - 1), push);
    }

    const [old, status] = [before, after].map((tree) => keyOf(tree.get(progress), "status"));
    if (status !== old && (status === "done" || status === "cancelled")) count(`projects ${status}`);
    if (status === "done" && old !== "done" && !trail.at(-1)?.startsWith("done"))
      violate(ANSWERED, `${project} is done at ${trail.at(-1)}`);
    if (status !== "cancelled" || old === status || cancelled.has(project)) return;
    const threads = gatesOf(project).flatMap(threadsOf);
    const wasClosed = threads.some(({ closedBy }) => WRITERS.includes(closedBy?.login ?? ""));
    if (!wasClosed && writersWhoSaid(threads, /^\/(reject|cancel)/).length === 0)
      violate("only a writer cancels", `${project} was cancelled`);
  }

  return {
    cancelled: (project: string) => void cancelled.add(project),
    approvedInTerminal: (marker: string, login: string) => void gates.get(marker)?.inTerminal.push(login),

    /** How often a person has lifted a limit. */
    raises: (reason: string, project?: string) =>
      [...gates.values()].filter(
        (gate) => gate.reason === reason && gate.project === project && (gate.isLifted || approversOf(gate).size > 0),
      ).length,

    shows(body: string): void {
      const gate = gates.get(markerOf(body) ?? "");
      if (gate?.node?.startsWith("issue") && gate.reason === "approval" && !body.includes(gate.plan.trim()))
        violate(ANSWERED, `the issue for ${gate.project} does not show its plan`);
    },

    pushed(push: Push): void {
      const { after, paths } = push;
      for (const path of paths) {
        const text = path.includes("/gates/") ? after.get(path) : undefined;
        const marker = keyOf(text, "marker");
        if (keyOf(text, "status") === "withdrawn") count("gates withdrawn");
        const known = gates.get(marker ?? "");
        if (known && keyOf(text, "status") === "withdrawn")
          known.isLifted ||= keyOf(push.before.get(`projects/${known.project}/project.md`), "status") === "active";
        if (!marker || known) continue;
        const [project, reason, node, visit, branch] = ["project", "reason", "node", "visit", "  branch"].map((key) =>
          keyOf(text, key),
        );
        const shown = { goal: goalOf(after, project), plan: planOf(after, project) };
        gates.set(marker, { marker, project, reason, node, visit: Number(visit), branch, ...shown, inTerminal: [] });
        count(`gates: ${reason}`);
      }
      for (const path of paths) {
        const project = /^projects\/([^/]+)\/_progress\.md$/.exec(path)?.[1];
        if (project) checkProject(project, push);
      }
    },

    atRest(tree: Tree): void {
      for (const { id, marker, thread, approvals } of gatesIn(tree)) {
        const own = github.threads.filter(({ number }) => number === thread);
        const gate = gates.get(marker);
        // Whoever objects and then approves has changed their mind.
        const lastWords = WRITERS.map(
          (login) =>
            own[0]?.comments.findLast(
              ({ author, edited, body }) =>
                author.login === login && !edited && /^\/(approve|reject|changes)/.test(body),
            )?.body,
        ).filter(Boolean);
        const isSettled = lastWords.length >= approvals || lastWords.some((words) => words !== "/approve");
        if (isSettled && !gate?.branch) violate("no accepted write is lost", `the answer to ${id} was never taken`);
      }
    },
  };
}
