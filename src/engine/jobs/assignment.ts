import type { ModelMessage } from "ai";
import { phasePrompt } from "../../agent/prompt/phase-prompt.ts";
import { repairPrompt, routePrompt, todoPrompt } from "../../agent/prompt/runner-prompts.ts";
import type { Demands } from "../../agent/tools/finish.ts";
import type { Bot } from "../../core/definitions.ts";
import type { JobEnding } from "../../core/facts.ts";
import { Failure } from "../../core/failure.ts";
import { CI_REPORT } from "../../core/gates/offer-troubles.ts";
import type { ChangedFile } from "../../core/git-terms.ts";
import { canWrite } from "../../core/jobs/can-write.ts";
import { CONVERSATION } from "../../core/jobs/letters.ts";
import { reportFile } from "../../core/layout.ts";
import { type Job, type Project, type Todo, visitsTo } from "../../core/records.ts";
import { reportRefusal } from "../../core/report-limit.ts";
import { readSteps } from "../../core/todos/read-steps.ts";
import { todoFinder, todosOf } from "../../core/todos/todo-graph.ts";
import { reportText } from "../../files/text-of.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Worktree } from "../../workspace/workspaces.ts";
import type { Agent } from "../agents/desk.ts";
import { endingFor } from "../agents/ending-for.ts";
import type { Errand } from "../agents/run-agent.ts";
import { botNamed } from "../operations/look-up.ts";
import { readTodoReport } from "../operations/read-todos.ts";
import { schedulePrompt } from "./schedule-prompt.ts";

/** What a bot's job is, whatever caused it. */
export interface Assignment extends Pick<Errand, "ending" | "demands" | "place">, Pick<Agent, "role" | "writes"> {
  bot: Bot;
  /** The branch that already holds its work, and otherwise the name for a new one. */
  branch?: string;
  name: string;
  /** The base, when the branch is that of a pull request that a person asked about. */
  pullInto?: string;
  /** A conversation, in place of `prompt`. */
  turns?(worktree: Worktree, contextWindow: number): Promise<ModelMessage[]>;
  /** Deals with its file changes, in place of saving them to a work branch. */
  land?(ending: JobEnding, worktree: Worktree): Promise<JobEnding>;
  /** Why the job cannot be done as things stand, which no retry mends. */
  refusal?(): Promise<string | undefined>;
  /** Built afresh from the files. */
  prompt(standing: Standing): Promise<string>;
}

export interface Standing {
  changed: ChangedFile[];
  conflicts: string[];
  contextWindow: number;
}

export function assignmentOf(job: Job, snapshot: Snapshot): Assignment {
  const { state, definitions } = snapshot;
  const bot = botNamed(snapshot, job.bot ?? "");
  const todos = job.todos.flatMap((key) => state.todos.get(key) ?? []);
  const usual = {
    bot,
    role: "worker",
    ending: "finish",
    writes: canWrite(bot),
    branch: job.work,
    name: job.id,
    place: { attempt: job.attempt },
  } as const;

  switch (job.cause) {
    case "phase":
    case "step":
      return { ...usual, ...phaseAssignment(job, snapshot) };
    case "repair": {
      const project = projectOf(job, snapshot);
      const prompt = async () => repairPrompt(project, definitions.workflows.get(project.workflow), job.choices);
      return { ...usual, writes: false, demands: { branches: job.choices }, prompt };
    }
    case "todo": {
      const [todo] = todos;
      if (!todo) throw new Failure("The todo is gone.");
      const find = todoFinder(state.todos);
      const before = todo.after.flatMap((name) => find(name, todo.project));
      const withReport = async (todo: Todo) => ({ todo, report: await readTodoReport(snapshot, todo) });
      const prompt = async (standing: Standing) =>
        todoPrompt(todo, await Promise.all(before.map(withReport)), standing);
      return { ...usual, name: todo.id, prompt };
    }
    case "route":
      return { ...usual, writes: false, prompt: async () => routePrompt(todos, definitions) };
    case "schedule":
      return {
        ...usual,
        ending: job.output ? "finish" : endingFor(bot),
        demands: { branches: [], report: job.output },
        prompt: ({ contextWindow }) => schedulePrompt(job, snapshot, contextWindow),
      };
    case "spawn":
    case "chat": {
      const isChild = job.parent !== undefined || job.by === CONVERSATION;
      const role = isChild ? "child" : bot.id === definitions.settings.leader ? "leader" : "worker";
      return {
        ...usual,
        role,
        ending: role === "leader" ? "reply" : endingFor(bot),
        prompt: async () => job.message ?? "",
      };
    }
  }
}

function projectOf(job: Job, { state }: Snapshot): Project {
  const project = state.projects.get(job.project ?? "");
  if (!project) throw new Failure(`The project ${job.project} is gone.`);
  return project;
}

function phaseAssignment(
  job: Job,
  snapshot: Snapshot,
): Pick<Assignment, "branch" | "name" | "demands" | "place" | "prompt" | "refusal"> {
  const project = projectOf(job, snapshot);
  const { trail, reports: written, check, branch } = project.progress;
  const node = snapshot.definitions.workflows.get(project.workflow)?.nodes.get(project.phase);
  if (node?.kind !== "task") throw new Failure(`The workflow no longer has a task for ${job.node}.`);
  const step = snapshot.state.todos.get(job.todos[0] ?? "");
  const demands: Demands = {
    branches: step ? [] : node.branches.map(({ condition }) => condition),
    report: step ? undefined : node.output,
    async unmet({ report = "" }) {
      const read = node.steps ? readSteps(report) : undefined;
      return read?.kind === "wrong" ? [read.problem] : [];
    },
  };

  // What sent the work here is always shown, whatever `inputs` lists.
  const lastRun = snapshot.definitions.workflows.get(project.workflow)?.nodes.get(trail.at(-2)?.node ?? "");
  const logs = [
    check?.report,
    trail.at(-2)?.by === "CI" && CI_REPORT,
    lastRun?.kind === "run" && (lastRun.output ?? `${lastRun.id}.md`),
  ].filter((name): name is string => !!name);
  const names = (node.inputs ? [...node.inputs, `${node.id}-notes.md`] : written).filter(
    (name) => !logs.includes(name),
  );
  let reading: Promise<Map<string, Buffer>> | undefined;
  const read = () => (reading ??= snapshot.readState([...names, ...logs].map((name) => reportFile(project.id, name))));
  const refusal = async () =>
    [...(await read())].map(([path, { length }]) => reportRefusal(`${snapshot.root}/${path}`, length)).find(Boolean);

  const prompt = async ({ contextWindow, ...standing }: Standing): Promise<string> => {
    const files = await read();
    const [reports, outputs] = [textsOf(files, project.id, names), textsOf(files, project.id, logs)];
    const steps = step && { own: step, all: todosOf(snapshot.state.todos, project.id) };
    // At about three characters a token, the reports get up to a third of the window.
    return phasePrompt({ project, node, reports, outputs, steps, room: contextWindow, ...standing });
  };
  const visit = visitsTo(trail, node.id);
  return { branch, name: project.id, demands, place: { node: node.id, visit, attempt: job.attempt }, prompt, refusal };
}

function textsOf(files: Map<string, Buffer>, project: string, names: string[]): Map<string, string> {
  return new Map(
    names.flatMap((name) => {
      const bytes = files.get(reportFile(project, name));
      return bytes ? [[name, reportText(name, bytes)]] : [];
    }),
  );
}
