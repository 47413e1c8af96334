import type { Tree } from "../world/remote.ts";
import type { Run } from "../world/sim.ts";
import { livePathOf } from "./archive.ts";
import type { Case, Push } from "./case.ts";
import { gatesIn, keyOf, recordsIn } from "./read-files.ts";

const ONCE = "no slot fires twice, or early";
const DELIVERED = "a result reaches its channel, and again only after a send that nobody saw end";
const CLAIM_MS = 10 * 60_000;

/** Follows a schedule from each slot to the message that tells of its result. */
export function checkSchedules({ scenario, clock, github, count, violate }: Case) {
  const slots = scenario.schedule?.slots ?? [];
  const posts: { run: Run; message: string; text: string }[] = [];
  const owed = new Set<string>();
  let lastFired = 0;

  return {
    pushed({ run, before, after, paths }: Push): void {
      for (const path of paths) {
        const text = after.get(path);
        const isRun = path.endsWith("/project.md")
          ? keyOf(text, "started_by") === "schedule timer"
          : keyOf(text, "cause") === "schedule";
        if (!isRun || livePathOf(path)) continue;
        if (scenario.schedule?.channel && keyOf(text, "outcome") === "done" && path.includes("/archive/"))
          owed.add(/result\d+x(?=\s*$|\n\n)/.exec(text?.split("\n---\n")[1] ?? "")?.[0] ?? "");

        // A run that a person's answer starts again has no slot in its name.
        const name = /\/(timer-\d{8}-[\w-]+)/.exec(path)?.[1];
        if (!name || before.has(path) || before.has(`projects/_forgeline/jobs/${name}.md`)) continue;
        // A push may hang past the next slot, so the name says which one fired.
        const stamp = (slot: number) =>
          new Date(slot).toISOString().slice(0, 16).replace(/[-:]/g, "").replace("T", "-");
        const due = slots.find((slot) => slot <= clock.now + run.skew && name.includes(stamp(slot))) ?? 0;
        if (due <= lastFired) violate(ONCE, `${name} started with no new slot due`);
        lastFired = due;
        count("slots fired");
      }
    },

    posted(run: Run, message: string, text: string): void {
      const earlier = posts.findLast((post) => post.message === message);
      const isInDoubt = ({ status, wasHurt, wasStalled }: Run) => status === "crashed" || wasHurt || wasStalled;
      // Two clocks that are each a little off can end a claim at once.
      const wasSkewed = earlier && run.skew - earlier.run.skew > CLAIM_MS / 2;
      if (earlier && !isInDoubt(earlier.run) && !isInDoubt(run) && !wasSkewed)
        violate(DELIVERED, `${run.name} repeats ${message}`);
      count(earlier ? "chat messages repeated" : "chat messages sent");
      posts.push({ run, message, text });
    },

    atRest(tree: Tree): void {
      const waiting = recordsIn(tree, "messages");
      const wasHeld = [...tree].some(([path, text]) => path.includes("/gates/") && keyOf(text, "reason") === "message");
      if (waiting.length > 0 && !gatesIn(tree).some(({ reason }) => reason === "message"))
        violate(DELIVERED, `${waiting[0]?.id} is still in the outbox`);
      const heard = [...posts.map(({ text }) => text), ...(github.threads[0]?.comments ?? []).map(({ body }) => body)];
      for (const word of owed)
        if (!wasHeld && !heard.some((text) => text.includes(word))) violate(DELIVERED, `${word} never arrived`);

      const next = keyOf(tree.get("projects/_forgeline/schedules/timer.md"), "next");
      const isPaused = keyOf(tree.get("projects/_forgeline/control.md"), "paused") === "true";
      if (scenario.schedule && !isPaused && !(next && next > clock.iso()))
        violate("a slot that is due is taken", `the next is ${next}`);
    },
  };
}
