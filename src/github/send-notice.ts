import type { Notice } from "../core/records.ts";
import { isOurs } from "./authors.ts";
import type { Forge } from "./forge.ts";
import { isRefusal } from "./rest/refusal.ts";
import { inert } from "./text/inert.ts";
import { markerIn, markerLine } from "./text/marker.ts";

/** GitHub takes 65,536 characters, and making text inert can double it. */
const MOST_QUOTED = 30_000;

/** Safe to repeat: a retry looks for the comment that an earlier try may have left. */
export async function sendNotice(forge: Forge, notice: Notice, retry: boolean): Promise<"sent" | "lost"> {
  const thread = await forge.thread(notice.thread);
  if (!thread) return "lost";
  const marker = notice.updates ?? notice.id;
  const comments = (retry || notice.updates) && thread.comments > 0 ? await forge.comments(thread.number) : [];
  const marked = comments.filter(({ body }) => markerIn(body, "notice") === marker);
  const ours = await Promise.all(marked.map((comment) => isOurs(forge, comment)));
  const said = marked[ours.indexOf(true)];
  // The state comes first, since a locked thread takes no comment.
  if (notice.state && thread.open !== (notice.state === "open")) {
    try {
      await forge.edit(thread.number, { state: notice.state });
    } catch (error) {
      // A pull request whose branch was deleted cannot be reopened.
      if (isRefusal(error, 422) && notice.state === "open") return "lost";
      throw error;
    }
  }

  const body = `${markerLine("notice", marker)}\n${notice.quotes ? quoted(notice.text) : notice.text}`;
  if (!said) await forge.comment(thread.number, body);
  else if (notice.updates && said.body !== body) await forge.editComment(said.id, body);
  return "sent";
}

function quoted(text: string): string {
  const cut = text.length > MOST_QUOTED ? `\n\n[${text.length - MOST_QUOTED} characters cut]` : "";
  return `${inert(text.slice(0, MOST_QUOTED).toWellFormed())}${cut}`;
}
