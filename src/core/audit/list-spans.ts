import { type Gate, hasEnded, type Job, type Project, type ScheduleEvent } from "../records.ts";
import { agentAttributes, runName, type Span, spendAttributes } from "./span.ts";
import { fireSpan, projectSpan, runSpan, spanBelow } from "./trace-context.ts";
import { endedRun, jobsAfter, type Transition } from "./transition.ts";

/** The spans that a commit ends. Whoever lands it sends them, so a run whose runner died has its span too. */
export function listSpans(transition: Transition): Span[] {
  const { plan } = transition;
  return [
    ...jobsAfter(plan).flatMap((job) => ofRun(transition, job)),
    ...plan.finished.gates.flatMap((gate) => ofGate(transition, gate)),
    ...[...plan.state.projects.values()].flatMap((project) => ofProject(transition, project)),
    ...plan.scheduled.flatMap((event) => ofFire(transition, event)),
  ];
}

const since = (start: string, { now }: Transition) => ({ start: Date.parse(start), end: Date.parse(now) });

function ofRun(transition: Transition, job: Job): Span[] {
  const old = transition.before.jobs.get(job.id);
  const run = endedRun(transition, job);
  if (!old?.started || !run) return [];
  const { status, result, fault } = run;
  const ending = result?.ending;
  const code = ending?.kind === "exited" ? ending.code : undefined;
  const attributes = {
    ...agentAttributes(job.id, job.bot),
    ...spendAttributes(result?.cost),
    "gen_ai.request.model": result?.model,
    "forgeline.project": job.project,
    "forgeline.node": job.node,
    "forgeline.cause": job.cause,
    "forgeline.attempt": old.attempt,
    "forgeline.status": status,
    "forgeline.outcome": ending?.kind === "finished" ? ending.outcome : undefined,
    "forgeline.run_url": old.run_url,
    "process.exit.code": code,
    "error.type": fault,
  };
  const failure = job.error ?? (ending?.kind === "failed" ? ending.error : `The job was ${status}.`);
  const error = status === "failed" || status === "aborted" ? failure : code ? `Exit code ${code}.` : undefined;
  return [{ name: runName(job.bot), ...runSpan(old), ...since(old.started, transition), attributes, error }];
}

function ofGate(transition: Transition, gate: Gate): Span[] {
  const project = transition.plan.state.projects.get(gate.project ?? "");
  const above = project && projectSpan(project);
  if (!above) return [];
  const attributes = {
    "forgeline.gate": gate.id,
    "forgeline.project": gate.project,
    "forgeline.node": gate.node,
    "forgeline.status": gate.status,
  };
  const place = spanBelow(above, "gate", gate.id, gate.created);
  return [{ name: "gate.wait", ...place, ...since(gate.created, transition), attributes }];
}

function ofProject(transition: Transition, project: Project): Span[] {
  const { id, workflow, status, progress } = project;
  const was = transition.before.projects.get(id)?.progress.status ?? "active";
  if (!hasEnded({ status: progress.status ?? "active" }) || hasEnded({ status: was })) return [];
  const [place, first] = [projectSpan(project), progress.trail[0]];
  if (!place || !first) return [];
  const attributes = {
    "forgeline.project": id,
    "forgeline.workflow": workflow,
    "forgeline.status": status,
    ...spendAttributes(progress.cost),
  };
  return [{ name: "project.run", ...place, ...since(first.at, transition), attributes }];
}

function ofFire(transition: Transition, { kind, schedule, cron, source, job, project, detail }: ScheduleEvent): Span[] {
  if (kind !== "complete") return [];
  const old = transition.before.schedules.get(schedule);
  // A workflow may end in the commit that starts it.
  const fired = (old?.job === job && old?.project === project && old?.running_since) || transition.now;
  const attributes = {
    "schedule.id": schedule,
    "schedule.cron": cron,
    "schedule.source": source,
    "forgeline.job": job,
    "forgeline.project": project,
    "forgeline.status": detail,
  };
  const hasFailed = detail === "failed" || detail === "aborted";
  const error = hasFailed ? (transition.plan.state.schedules.get(schedule)?.summary ?? detail) : undefined;
  return [{ name: "schedule.fire", ...fireSpan(schedule, fired), ...since(fired, transition), attributes, error }];
}
