import { runName } from "../../core/audit/span.ts";
import { readStep, type Step } from "../../core/audit/step.ts";
import { reportFile } from "../../core/layout.ts";
import { type Job, numbered } from "../../core/records.ts";
import { briefSpend } from "../../core/spend.ts";
import { reportText } from "../../files/text-of.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Runtime } from "../runtime.ts";
import { findJob, listJobs, newestCopies, spawnedJobs } from "./read-jobs.ts";

const MOST_JOBS = 300;
const OUTPUT_LINES = 20;

/** A span, as far as the files tell of it. */
export interface TreeNode {
  name: string;
  about: string;
  failed?: boolean;
  /** What went wrong, for the steps that are opened. */
  opened?: string;
  children: TreeNode[];
}

/** The trace that a job is part of. The job and all below it show their steps, and other jobs one line each. */
export async function jobTree(reader: Pick<Runtime, "repository">, snapshot: Snapshot, asked: Job): Promise<TreeNode> {
  const line = [asked];
  let top = asked;
  while (top.parent && !line.some(({ id }) => id === top.parent)) {
    const parent = await findJob(reader, snapshot, top.parent);
    if (!parent) break;
    line.push(parent);
    top = parent;
  }
  const { project } = top;
  const [spawned, peers, output] = await Promise.all([
    spawnedJobs(reader, snapshot),
    project ? listJobs(reader, snapshot, { project, most: MOST_JOBS }) : [],
    outputOf(snapshot, asked),
  ]);
  const jobs = newestCopies([...line, ...peers, ...spawned]).sort((a, b) => a.queued.localeCompare(b.queued));

  function nodeOf(job: Job, isBelow: boolean): TreeNode {
    const isOpen = isBelow || job === asked;
    const children = jobs.filter((other) => other.parent === job.id && other !== top);
    const node = jobNode(job, isOpen, job === asked ? output : undefined);
    return { ...node, children: [...node.children, ...children.map((child) => nodeOf(child, isOpen))] };
  }

  let tree = nodeOf(top, false);
  const record = snapshot.state.projects.get(project ?? "");
  if (project) {
    const children = jobs.filter((job) => job === top || (job.project === project && !job.parent));
    const about = record ? `${record.status}, ${briefSpend(record.progress.cost)}` : "";
    tree = { name: `project.run ${project}`, about, children: children.map((job) => nodeOf(job, false)) };
  }
  const schedule = top.schedule ?? record?.progress.schedule;
  return schedule ? { name: `schedule.fire ${schedule}`, about: "", children: [tree] } : tree;
}

function jobNode(job: Job, isOpen: boolean, output: string | undefined): TreeNode {
  const { id, bot, status, outcome, fault, exit_code, started, ended, cost, turns, model } = job;
  const failed = status === "failed" || status === "aborted" || Boolean(exit_code);
  const seconds = started && ended && ended >= started && (Date.parse(ended) - Date.parse(started)) / 1000;
  const about = [
    bot,
    status,
    exit_code === undefined ? (outcome ?? fault) : `exit code ${exit_code}`,
    job.attempt > 1 && `attempt ${job.attempt}`,
    seconds && `${seconds.toFixed(1)}s`,
    bot && briefSpend(cost),
  ];
  const node = { name: `${runName(bot)} ${id}`, about: about.filter(Boolean).join(", "), failed, children: [] };
  if (!isOpen) return node;
  const steps = job.steps.map(readStep);
  // A job that went on to finish has got past its failed steps.
  const culprit = status !== "completed" || outcome === "blocked" ? steps.findLast(({ error }) => error) : undefined;
  const calls = model && turns > 0 ? [{ name: `chat ${model}`, about: `×${turns}`, children: [] }] : [];
  const words = [job.error, exit_code && (output ?? job.result), outcome === "blocked" && job.result];
  return {
    ...node,
    opened: words.filter(Boolean).join("\n") || undefined,
    children: [...calls, ...steps.map((step) => stepNode(step, step === culprit))],
  };
}

function stepNode(step: Step, isOpen: boolean): TreeNode {
  const [name, about] =
    step.kind === "tool" ? [`execute_tool ${step.name}`, step.subject] : ["chat", `retry in ${step.waitMs / 1000}s`];
  return { name, about, failed: step.error !== undefined, opened: isOpen ? step.error : undefined, children: [] };
}

/** The end of what a failed command printed, unless a later run of its node has replaced the report. */
async function outputOf(snapshot: Snapshot, { exit_code, project = "", report, node, visit }: Job) {
  const trail = snapshot.state.projects.get(project)?.progress.trail ?? [];
  if (!exit_code || !report || numbered(trail).findLast((step) => step.node === node)?.number !== visit)
    return undefined;
  const path = reportFile(project, report);
  const bytes = (await snapshot.readState([path])).get(path);
  const text = bytes && reportText(report, bytes);
  const [first, ...rest] = text?.trimEnd().split("\n") ?? [];
  return first && [first, ...rest.slice(-OUTPUT_LINES)].join("\n");
}
