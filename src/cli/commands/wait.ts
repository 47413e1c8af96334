import { setTimeout as sleep } from "node:timers/promises";
import { EXIT, Failure, messageOf } from "../../core/failure.ts";
import { standingOfJob, standingOfProject } from "../../core/jobs/standing.ts";
import { shellWord } from "../../core/shell-word.ts";
import { suggest } from "../../core/suggest.ts";
import { projectNamed } from "../../engine/operations/look-up.ts";
import { findJob } from "../../engine/operations/read-jobs.ts";
import { projectView } from "../../engine/views.ts";
import { archivedProject } from "../archived-project.ts";
import { type Invocation, localFlag, type Run } from "../command.ts";
import { describeJobEnd, describeStanding } from "../describe/standing.ts";
import { type Copy, openCopy } from "../open/copy.ts";
import { note } from "../print.ts";
import { timeOption } from "../time-option.ts";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;

export const wait: Run = async (invocation) => {
  const deadline = Date.now() + timeOption(invocation, "timeout", "10m");
  const [id = ""] = invocation.args;
  const flags = localFlag(invocation);
  let told = "";
  // This uses no network, so an error here is one that waiting would not mend, and ends the command at once.
  await openCopy(invocation);

  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(LONGEST_PAUSE_MS, pause * 1.5)) {
    const copy = await fetchCopy(invocation);
    const seen = typeof copy === "string" ? undefined : await look(copy, id, flags);
    const isLate = Date.now() >= deadline;
    if (seen && seen.standing.kind !== "working") return seen.reply();
    const news = seen ? `${id} ${seen.standing.why}.` : `Could not fetch: ${copy}`;
    if (isLate && !seen) throw new Failure(news, { exit: EXIT.unknown });
    if (isLate && seen) {
      const suggested = [`forgeline wait ${shellWord(id)}${flags}`, `forgeline run${flags}`];
      return { ...(await seen.reply()), error: `Timed out. ${news}`, suggested };
    }
    if (news !== told) note(news);
    told = news;
    await sleep(Math.min(pause, deadline - Date.now()));
  }
};

/** A fresh copy, or the error as text, since a fetch that fails may work the next time. */
function fetchCopy(invocation: Invocation): Promise<Copy | string> {
  return openCopy({ ...invocation, options: { ...invocation.options, fetch: true } }).catch(messageOf);
}

async function look({ checkout, snapshot }: Copy, id: string, flags: string) {
  const { state } = snapshot;
  const place = { checkout, snapshot, flags };
  const isProject = state.projects.has(id) || state.broken.has(id);
  const job = isProject ? undefined : await findJob({ repository: checkout }, snapshot, id);
  if (job) return { standing: standingOfJob(state, job), reply: () => describeJobEnd(job, place) };

  const project = isProject ? projectNamed(snapshot, id) : await archivedProject(checkout, snapshot, id);
  if (!project) {
    const hint = suggest(id, [...state.projects.keys(), ...state.jobs.keys()]);
    throw new Failure(`There is no project or job "${id}". ${hint}`, { suggested: [`forgeline status${flags}`] });
  }
  const standing = standingOfProject(state, project);
  const reply = async () => {
    const described = await describeStanding(id, standing, place);
    return { ...described, data: { ...described.data, project: projectView(project) } };
  };
  return { standing, reply };
}
