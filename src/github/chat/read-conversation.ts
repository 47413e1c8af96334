import type { Job } from "../../core/records.ts";
import { isOurs, isWriter } from "../authors.ts";
import type { Stage } from "../stage.ts";
import { markerIn, markerLine } from "../text/marker.ts";
import { readCommand } from "../text/read-command.ts";

/** This counts the message that is being answered. */
const MOST_MESSAGES = 50;

export interface Said {
  role: "user" | "assistant";
  text: string;
}

/** What writers said before a job's message, and all that Forgeline has replied, oldest first. */
export async function readConversation({ forge, snapshot }: Stage, thread: number, job: Job): Promise<Said[]> {
  const comments = await forge.comments(thread);
  const posted = new Set<string>();
  const said: Said[] = [];
  for (const comment of comments.toReversed()) {
    if (said.length === MOST_MESSAGES - 1) break;
    const { id, author, body } = comment;
    const marker = markerIn(body, "notice");
    if (marker && (await isOurs(forge, comment))) {
      posted.add(marker);
      said.unshift({ role: "assistant", text: body.slice(markerLine("notice", marker).length).trim() });
    } else if (id < (job.comment ?? 0) && (await isWriter(forge, author))) {
      const command = readCommand(body);
      const text = command?.kind === "command" && command.name === "forge" ? command.words : body;
      said.unshift({ role: "user", text: `@${author.login}: ${text}` });
    }
  }
  // The last reply may be committed and not yet posted.
  const owed = [...snapshot.state.notices.values()]
    .filter((notice) => notice.thread === thread && notice.quotes && !posted.has(notice.id))
    .map(({ text }): Said => ({ role: "assistant", text }));
  return [...said, ...owed].slice(1 - MOST_MESSAGES);
}
