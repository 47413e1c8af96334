import type { Fact } from "../../core/facts.ts";
import type { Gate, WorkPull } from "../../core/records.ts";
import { isRefusal } from "../rest/refusal.ts";
import type { Stage } from "../stage.ts";

/** The job that relays pull-request events runs on the pull request's head, and is no part of the user's CI. */
export const RELAY_JOB = "forgeline-wake";

/** Stands in `hinted` for a comment's id, where a hint answers no comment. */
export const NO_COMMENT = 0;

/** Whether the offered work still merges, and what the user's own CI makes of it. */
export async function watchOffer(
  { forge }: Stage,
  { marker, hinted }: Gate,
  { number, ci_waived }: WorkPull,
): Promise<Fact[]> {
  const pull = await forge.pull(number);
  if (pull.state !== "open") return [];
  if (pull.conflicts) return [{ kind: "offer-conflicts", marker, files: [] }];

  const head = pull.head.commit;
  const sayOnce = (text: string): Fact[] =>
    hinted.includes(NO_COMMENT) ? [] : [{ kind: "hint-needed", marker, thread: number, comment: NO_COMMENT, text }];
  const all = await forge.checks(head).catch((error) => {
    if (isRefusal(error, 403)) return error;
    throw error;
  });
  if (!Array.isArray(all))
    return sayOnce(`**Forgeline cannot read this pull request's CI**, so it will not mend a failure. ${all.message}`);

  const checks = all.filter(({ name }) => name !== RELAY_JOB);
  const failed = checks.find(({ state }) => state === "failed");
  if (failed && head !== ci_waived)
    return [{ kind: "ci-failed", marker, head, name: failed.name, log: await forge.checkLog(failed) }];
  if (!checks.some(({ state }) => state === "needs-approval")) return [];
  return sayOnce(
    "**CI has not run.** It waits for someone with write access to approve its workflows on this pull request. A bot wrote this code, so read the diff first.",
  );
}
