import { readFileSync } from "node:fs";
import { join } from "node:path";

export const pathOf = ({ file }) => join(import.meta.dirname, "../..", file);

/** The source of a mutant's file, with the fault in it. */
export function mutated(mutant) {
  const parts = readFileSync(pathOf(mutant), "utf8").split(mutant.from);
  if (parts.length !== 2) throw new Error(`${mutant.file} must hold this once, to be mutated: ${mutant.from}`);
  return parts.join(mutant.to);
}

/** Faults to put into the product as it is bundled, each with the guarantee that it undoes. Another may break first. */
export const MUTANTS = {
  claim: {
    file: "src/core/jobs/end-job.ts",
    from: "if (job?.claim?.nonce !== fact.nonce) return;",
    to: "if (!job) return;",
    breaks: "a result lands once, and only under its own claim",
  },
  digest: {
    file: "src/core/gates/withdraw-stale.ts",
    from: " && gate.digest === approvalDigest(draft, project, node)",
    to: "",
    breaks: "no gate is passed without a valid answer to what it showed",
  },
  adoption: {
    file: "src/github/gates/show-gate.ts",
    from: "retry ? await findMarked(forge, gate) : undefined",
    to: "undefined",
    breaks: "a retry adopts what an earlier try created",
  },
  strays: {
    file: "src/github/observe-github.ts",
    from: "readings.push(() => watchStray(stage, stray))",
    to: "",
    breaks: "a gate is left with one open issue, and none once it is closed",
  },
  access: {
    file: "src/github/gates/read-answers.ts",
    from: " || !(await mayAnswer(stage, comment.author))",
    to: "",
    breaks: "no gate is passed without a valid answer to what it showed",
  },
  swap: {
    file: "src/store/memory-repository.ts",
    from: "(await tip(branch)) !== from",
    to: "false",
    breaks: "no accepted write is lost",
  },
  forfeit: {
    file: "src/core/jobs/lose-claim.ts",
    from: "usd: job.claim?.usd ?? 0",
    to: "usd: 0",
    breaks: "spending stays within the limits",
  },
  slot: {
    file: "src/core/schedules/fire-schedules.ts",
    from: "next: iso(slotAfter(schedule, latest.slot)), ",
    to: "",
    breaks: "no slot fires twice, or early",
  },
  outbox: {
    file: "src/core/channels/plan-sending.ts",
    from: "message.claim || message.stopped",
    to: "message.stopped",
    breaks: "a result reaches its channel, and again only after a send that nobody saw end",
  },
  step: {
    file: "src/core/steps/drive-run.ts",
    from: " || step.visit !== visitNumber(progress)",
    to: "",
    breaks: "of the callers that advance from one node, exactly one moves the run",
  },
  event: {
    file: "src/core/events/start-on-events.ts",
    from: "if (event) start(draft, workflow, happening, event);",
    to: "if (event) for (const key of [happening.key, draft.now]) start(draft, workflow, { ...happening, key }, event);",
    breaks: "an event starts its workflow once",
  },
  archive: {
    file: "src/core/archive-old.ts",
    from: 'draft.files.set(archiveFile(ended, "projects", path), { blob });',
    to: 'if (!path.includes("/shown/")) draft.files.set(archiveFile(ended, "projects", path), { blob });',
    breaks: "what is archived is old and whole, and its id still resolves",
  },
  expiry: {
    file: "src/core/decide.ts",
    from: "expireClaims(draft);",
    to: "",
    breaks: "once faults stop, all work ends or waits for a person",
  },
};
