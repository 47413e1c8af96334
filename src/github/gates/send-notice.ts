import type { Notice } from "../../core/records.ts";
import type { Forge } from "../forge.ts";
import { markerIn, markerLine } from "./marker.ts";

/** Safe to repeat: a retry looks for the comment that an earlier try may have left. */
export async function sendNotice(forge: Forge, notice: Notice, retry: boolean): Promise<void> {
  const thread = await forge.thread(notice.thread);
  if (!thread) return;
  const comments = retry && thread.comments > 0 ? await forge.comments(thread.number) : [];
  const isSaid = comments.some(({ body }) => markerIn(body, "notice") === notice.id);
  // The state comes first, since a locked thread takes no comment.
  if (notice.state && thread.open !== (notice.state === "open"))
    await forge.edit(thread.number, { state: notice.state });
  if (!isSaid) await forge.comment(thread.number, `${markerLine("notice", notice.id)}\n${notice.text}`);
}
