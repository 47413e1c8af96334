import { digest } from "../core/digest.ts";
import type { Message } from "../core/records.ts";
import { isOurs } from "./authors.ts";
import type { Forge } from "./forge.ts";
import { sendNotice } from "./send-notice.ts";
import { defuse } from "./text/inert.ts";
import { markerIn, markerLine } from "./text/marker.ts";

/** Not the gates' label, on which a comment or a closing starts a runner. */
const LABEL = "forgeline-results";

/** Comments on the issue `to`, or with none, on the open issue for the message's title. Safe to repeat. */
export async function sendResult(forge: Forge, message: Message): Promise<"sent" | "lost"> {
  const { id, to, title, text, created, attempts, not_before } = message;
  if (to !== undefined && !/^#?\d+$/.test(to)) return "lost";
  const thread = to === undefined ? await issueFor(forge, title) : Number(to.replace("#", ""));
  const notice = {
    id,
    thread,
    created,
    quotes: true,
    text: to === undefined ? text || title : `### ${title}\n\n${text}`,
  };
  return sendNotice(forge, notice, attempts > 1 || not_before !== undefined);
}

/** GitHub's lists lag, so an issue that this process has just opened may not be in them. */
const opened = new Map<string, number>();

async function issueFor(forge: Forge, title: string): Promise<number> {
  const marker = `results-${digest(forge.url, title)}`;
  const own = opened.get(marker);
  if (own && (await forge.thread(own))?.open) return own;
  for (const thread of (await forge.openThreads(LABEL)).toSorted((a, b) => a.number - b.number)) {
    if (markerIn(thread.body, "notice") === marker && (await isOurs(forge, thread))) return thread.number;
  }
  const body = `${markerLine("notice", marker)}\nForgeline adds each result here as a comment. If you close this issue, the next result opens a new one.`;
  const { number } = await forge.createIssue({ title: defuse(title) || "Results", body, label: LABEL });
  opened.set(marker, number);
  return number;
}
