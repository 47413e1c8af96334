import { type Gate, isLive, type Job, type Project, type State, stopsSquad } from "../records.ts";
import { descendantsOf } from "./family.ts";

/** Where a job or a project stands, for someone who waits for it. `why` ends a sentence that starts with its id. */
export type Standing =
  { kind: "done" | "failed" | "refused" | "working"; why: string } | { kind: "held"; why: string; gates: Gate[] };

export function standingOfJob(state: State, job: Job): Standing {
  if (job.outcome === "blocked") return { kind: "failed", why: "was blocked" };
  if (job.exit_code) return { kind: "failed", why: `exited with code ${job.exit_code}` };
  if (job.status === "completed") return { kind: "done", why: "is completed" };
  if (!isLive(job)) return { kind: "failed", why: job.status === "failed" ? "failed" : "was aborted" };

  const family = [job, ...descendantsOf(state.jobs, job.id)];
  const working: Standing = {
    kind: "working",
    why: job.waits_for ? `waits for its ${job.waits_for}` : `is ${job.status}`,
  };
  const gates = [...state.gates.values()];
  const questions = gates.filter((gate) => family.some(({ id }) => id === gate.job));
  if (job.waits_for === "person") return held(questions);
  if (family.some(({ status }) => status === "running")) return working;
  if (family.every(({ status }) => status === "waiting")) {
    if (questions.length > 0) return held(questions);
    // With no parent in the repository, it has asked someone's conversation.
    return job.parent ? working : held([]);
  }
  const project = state.projects.get(job.project ?? "");
  const blockers = gates.filter((gate) => project && gate.project === project.id);
  const isBlocked = blockers.some(({ reason }) => job.visit !== undefined || reason === "project-budget");
  return isBlocked ? held(blockers) : (refusal(state, project) ?? working);
}

export function standingOfProject(state: State, project: Project): Standing {
  if (project.status === "done") return { kind: "done", why: "is done" };
  if (project.status === "cancelled") return { kind: "failed", why: "was cancelled" };
  const jobs = [...state.jobs.values()].filter((job) => job.project === project.id);
  const own = jobs.filter(({ visit }) => visit !== undefined).map((job) => standingOfJob(state, job));
  const gates = [...state.gates.values()].filter((gate) => gate.project === project.id);
  const questions = own.flatMap((standing) => (standing.kind === "held" ? standing.gates : []));
  if (gates.length > 0) return held(gates);
  const working: Standing = { kind: "working", why: `is at ${project.phase}` };
  if (jobs.some(({ status }) => status === "running")) return working;
  return questions.length > 0 ? held(questions) : (refusal(state, project) ?? working);
}

function held(gates: Gate[]): Standing {
  return { kind: "held", why: "waits for a person", gates };
}

function refusal({ control, gates }: State, project: Project | undefined): Standing | undefined {
  const gate = gates.values().find(stopsSquad);
  if (control.paused) return { kind: "refused", why: "cannot go on while the squad is paused" };
  if (project?.status === "paused") return { kind: "refused", why: `cannot go on while ${project.id} is paused` };
  return gate && { kind: "refused", why: `is stopped by gate ${gate.id}: ${gate.title}` };
}
