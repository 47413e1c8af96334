import { isOlder, REQUEST_WINDOW_MS } from "../../core/deadlines.ts";
import { answerName } from "../../core/gates/notices.ts";
import { requestedId, wasRequested } from "../../core/jobs/request-job.ts";
import { projectRequestedAs } from "../../core/records.ts";
import { isOurs, mayAnswer } from "../authors.ts";
import type { Comment } from "../forge.ts";
import type { Stage } from "../stage.ts";
import { markerIn } from "../text/marker.ts";
import { readCommand } from "../text/read-command.ts";

/** Well below what `control.md` remembers, so that two runs that see the same comments cannot both take one. */
const MOST_AT_ONCE = 50;

/** A `/forge` comment that counts, and that nothing has come of yet. */
export interface ForgeRequest {
  key: string;
  comment: Comment;
  words: string;
}

interface Search {
  /** The recent comments of every thread, oldest first. */
  comments: Comment[];
  now: string;
  finishedJobs(): Promise<Set<string>>;
}

export async function findRequests(stage: Stage, { comments, now, finishedJobs }: Search): Promise<ForgeRequest[]> {
  const { control, jobs, projects, notices } = stage.snapshot.state;
  let finished: Set<string> | undefined;

  /** `control.md` forgets old requests, but each has left a job, a project or a reply. */
  async function wasTaken(key: string, { id, thread }: Comment): Promise<boolean> {
    const job = requestedId({ key, bot: "", thread: { number: thread, comment: id } });
    if (wasRequested(control, key) || jobs.has(job)) return true;
    if (projectRequestedAs(projects, key)) return true;
    const name = answerName(key);
    if (notices.values().some(({ updates }) => updates === name)) return true;
    for (const reply of comments) {
      if (markerIn(reply.body, "notice") === name && (await isOurs(stage.forge, reply))) return true;
    }
    finished ??= await finishedJobs();
    return finished.has(job);
  }

  const requests: ForgeRequest[] = [];
  const strangers = new Set<string>();
  for (const comment of comments) {
    const command = readCommand(comment.body);
    if (command?.kind !== "command" || command.name !== "forge") continue;
    // Any writer can edit anyone's comment, and GitHub does not say who did.
    if (comment.edited || isOlder(comment.createdAt, REQUEST_WINDOW_MS, now)) continue;
    const key = `comment-${comment.id}`;
    if (strangers.has(comment.author.login) || (await wasTaken(key, comment))) continue;
    if (await mayAnswer(stage, comment.author)) requests.push({ key, comment, words: command.words });
    else strangers.add(comment.author.login);
    if (requests.length === MOST_AT_ONCE) break;
  }
  return requests;
}
