import { digest } from "../digest.ts";
import { type Draft, say } from "../draft.ts";
import { type Notice, projectOnThread } from "../records.ts";

export function postNotice(draft: Draft, thread: number, text: string, state?: Notice["state"]): Notice {
  const stamp = draft.now.replace(/\D/g, "");
  // Ids sort in the order of posting, which is the order of sending.
  const place = String(draft.notices.size).padStart(3, "0");
  const id = `${stamp}-${place}-${digest(thread, text, draft.runner.nonce).slice(0, 6)}`;
  const notice = { id, thread, state, created: draft.now, text };
  draft.notices.set(id, notice);
  return notice;
}

/** Names the one comment that answers a request, which is also the lasting proof that it was taken. */
export const answerName = (key: string | undefined) => `answer-${digest(key)}`;

export function isOwed(draft: Draft, thread: number, state: Notice["state"]): boolean {
  return draft.notices.values().some((notice) => notice.thread === thread && notice.state === state);
}

export function noticeSent(draft: Draft, id: string): void {
  const notice = draft.notices.get(id);
  if (!notice) return;
  draft.notices.delete(id);
  const project = projectOnThread(draft.projects, notice.thread);
  if (notice.state === "closed" && project?.progress.pull?.number === notice.thread) project.progress.pull = undefined;
  const verb = notice.state === "closed" ? "tidied" : notice.state === "open" ? "reopened" : "replied on";
  say(draft, project?.id, `${verb} thread ${notice.thread}`);
}
