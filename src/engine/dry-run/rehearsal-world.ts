import { addressOf } from "../../core/channels/address.ts";
import { bodyOf } from "../../core/channels/announce-gates.ts";
import type { Fact, Verdict } from "../../core/facts.ts";
import { canWrite } from "../../core/jobs/can-write.ts";
import { approvedFile, branchOf } from "../../core/layout.ts";
import { kindOf } from "../../core/nodes/kinds.ts";
import type { Effect } from "../../core/plan.ts";
import { workflowOf } from "../../core/projects/workflow-of.ts";
import type { Gate, Message, Offer } from "../../core/records.ts";
import { NOTHING_SPENT } from "../../core/spend.ts";
import { doersOf } from "../../core/todos/dispatch-todos.ts";
import type { Repository } from "../../store/repository.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { World } from "../runtime.ts";
import { assumer, errand } from "./assume.ts";
import type { DryRunRequest } from "./dry-run.ts";

/** One thing that a real tick would do. */
export type Rehearsed =
  | { kind: "commit"; message: string; diff: string }
  | { kind: "gate"; gate: string; form: "issue" | "pull request"; title: string }
  | { kind: "comment"; thread: number; text: string; state?: string }
  | { kind: "message"; to: string; title: string; text: string }
  | { kind: "dispatch"; job: string }
  | { kind: "delete-branch"; branch: string }
  | { kind: "job"; job: string; bot?: string; system?: string; prompt?: string }
  | { kind: "assumed"; subject: string; outcome: string };

const ASSUMED = "dry-run";

export function rehearsalWorld(request: DryRunRequest, repository: Repository, steps: Rehearsed[]): World {
  const assume = request.through && assumer(request.through);
  function nodeOf({ state, definitions }: Snapshot, record: { project?: string; node?: string }) {
    const project = state.projects.get(record.project ?? "");
    return project && workflowOf(definitions, project)?.nodes.get(record.node ?? "");
  }

  /** A blocker is where a walk ends: nothing says what would lift it. */
  function answer(gate: Gate, snapshot: Snapshot): Fact[] {
    const node = nodeOf(snapshot, gate);
    if (!assume || !node || !gate.project || gate.reason !== "approval") return [];
    const verdict = assume(gate.project, node) as Verdict;
    steps.push({ kind: "assumed", subject: gate.id, outcome: verdict });
    if (verdict === "approve" && gate.offer) {
      const { project, offer, pull, visit } = gate;
      return [{ kind: "pull-ended", how: "merged", project, branch: offer.branch, number: pull, visit, by: ASSUMED }];
    }
    const people = Array.from({ length: gate.approvals }, (_, index) =>
      index === 0 ? ASSUMED : `${ASSUMED}-${index + 1}`,
    );
    const words = verdict === "changes" ? "(a reviewer's words)" : "";
    return people.map((by) => ({ kind: "answer", marker: gate.marker, verdict, by, words }));
  }

  const noted = new Set<string>();
  function note(message: Message | undefined, { state, definitions }: Snapshot): void {
    if (!message || noted.has(message.id)) return;
    noted.add(message.id);
    const to = addressOf(definitions.settings, message);
    steps.push({ kind: "message", to, title: message.title, text: bodyOf(message, state) });
  }

  async function act(effect: Effect, snapshot: Snapshot): Promise<Fact[]> {
    const { gates, notices, messages, projects } = snapshot.state;
    switch (effect.kind) {
      case "show-gate": {
        const gate = gates.get(effect.gate);
        if (!gate) return [];
        steps.push({ kind: "gate", gate: gate.id, form: gate.offer ? "pull request" : "issue", title: gate.title });
        // A gate's messages wait for its link, which it never gets here.
        for (const message of messages.values()) if (message.gate === gate.id) note(message, snapshot);
        return answer(gate, snapshot);
      }
      case "send-message":
        note(messages.get(effect.message), snapshot);
        return [{ kind: "message-sent", id: effect.message }];
      case "send-notice": {
        const notice = notices.get(effect.notice);
        if (notice) steps.push({ kind: "comment", thread: notice.thread, text: notice.text, state: notice.state });
        return [{ kind: "notice-sent", id: effect.notice }];
      }
      case "offer": {
        const { project, serial, digest, report: name } = effect;
        const common = { branch: projects.get(project)?.progress.branch ?? branchOf(project), head: ASSUMED };
        const offer: Offer = name
          ? { kind: "report", ...common, name, copy: approvedFile(project, serial, name) }
          : { kind: "work", ...common, files: [], more_files: 0, cautions: [] };
        return [{ kind: "offered", project, serial, digest, result: { kind: "ready", offer } }];
      }
      case "flag-gate":
        return [];
      case "wake":
        steps.push({ kind: "dispatch", job: effect.job });
        return [];
      case "delete-branch":
        steps.push({ kind: "delete-branch", branch: effect.branch });
        return [];
    }
  }

  return {
    act,
    rescue: async (result) => ({ ...result, update: undefined }),
    async observe(snapshot) {
      const seen = (await request.observe?.(snapshot)) ?? { facts: [], failures: [] };
      const shown = [...snapshot.state.gates.values()].filter((gate) => gate.issue ?? gate.pull);
      return { ...seen, facts: [...seen.facts, ...shown.flatMap((gate) => answer(gate, snapshot))] };
    },
    async work(job, snapshot) {
      steps.push({ kind: "job", job: job.id, bot: job.bot, ...(job.bot ? await request.brief?.(job, snapshot) : {}) });
      const todo = job.cause === "route" ? undefined : snapshot.state.todos.get(job.todos[0] ?? "");
      const node = job.cause === "phase" ? nodeOf(snapshot, job) : errand(todo?.id ?? job.cause, job.choices);
      if (!assume || !node) return undefined;
      const outcome = assume(job.project ?? "", node);
      const assumed = kindOf(node).rehearsal?.job?.(node, outcome);
      if (!assumed) return undefined;
      const doer = job.cause === "route" ? likelyDoer(snapshot) : undefined;
      steps.push({ kind: "assumed", subject: job.id, outcome: doer ? `all go to ${doer}` : assumed.words });
      const todos = doer ? job.todos.map((key) => ({ kind: "update" as const, key, fields: { bot: doer } })) : [];

      const bot = snapshot.definitions.bots.get(job.bot ?? "");
      const project = job.visit === undefined ? undefined : snapshot.state.projects.get(job.project ?? "");
      const branch = project?.progress.branch ?? job.work ?? branchOf(project?.id ?? todo?.id ?? job.id);
      const from = await repository.tip(branch);
      const writes = bot && canWrite(bot) && outcome !== "noop";
      const to = writes ? await repository.commit({ parent: from, message: job.id, files: new Map() }) : undefined;
      const used = { cost: NOTHING_SPENT, turns: 0, steps: [], update: to ? { branch, from, to } : undefined };
      return {
        kind: "job-ended",
        job: job.id,
        nonce: job.claim?.nonce ?? "",
        ending: assumed.ending,
        todos,
        ...used,
      };
    },
  };
}

function likelyDoer({ definitions }: Snapshot): string | undefined {
  const doers = doersOf(definitions).map(({ id }) => id);
  return doers.find((id) => id === "project-worker") ?? doers[0];
}
