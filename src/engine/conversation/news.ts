import { isOlder, MINUTE } from "../../core/deadlines.ts";
import { digest } from "../../core/digest.ts";
import { isLive, type Job, stopsSquad } from "../../core/records.ts";
import { findArchived } from "../../store/find-archived.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { whyNotHere } from "../agents/model-for.ts";
import type { Surroundings } from "../runtime.ts";
import type { Memory } from "./memory.ts";

const MOST_TOLD = 30_000;

/** Something about a followed job that its conversation has not heard. */
export interface News {
  job: string;
  text: string;
  /** Names the job's state, so that each is told once. */
  mark: string;
  isLast: boolean;
}

export async function newsFor({ follows }: Memory, around: Surroundings, snapshot: Snapshot): Promise<News[]> {
  const { jobs } = snapshot.state;
  const open = Object.entries(follows).filter(([, { open }]) => open);
  const gone = open.map(([id]) => id).filter((id) => !jobs.has(id));
  const query = { table: "jobs", wanted: (id: string) => gone.includes(id), most: Infinity } as const;
  const finished = gone.length > 0 ? await findArchived(around.repository, snapshot, query) : [];

  const news: News[] = [];
  for (const [id, { since, told }] of open) {
    const job = jobs.get(id) ?? finished.find((each) => each.id === id);
    // The snapshot may be older than the spawn.
    if (!job && !isOlder(since, MINUTE, around.now())) continue;
    const standing = job ? standingOf(job, around, snapshot) : "is no longer in the repository.";
    const mark = digest(standing, job?.turns, job?.ended);
    if (!standing || mark === told) continue;
    news.push({ job: id, text: `Job ${id} ${standing}`.slice(0, MOST_TOLD), mark, isLast: !job || !isLive(job) });
  }
  return news;
}

function standingOf(job: Job, around: Surroundings, snapshot: Snapshot): string | undefined {
  const gates = [...snapshot.state.gates.values()];
  switch (job.status) {
    case "completed": {
      const delivery = job.delivery && `Its file changes are on their way to review, as project ${job.delivery}.`;
      const opening = job.outcome === "blocked" ? "is blocked." : "is completed.";
      return [opening, delivery, job.result].filter(Boolean).join("\n");
    }
    case "failed":
    case "aborted":
      return `did not finish. ${job.error ?? ""}`;
    case "waiting": {
      if (job.waits_for === "parent") return `asks, and waits for an answer: ${job.question}`;
      const gate = gates.find((gate) => gate.job === job.id);
      return gate && `waits for a person's answer at the gate ${gate.id}: ${job.question}`;
    }
    case "queued": {
      const gate = gates.find(stopsSquad);
      if (gate) return `cannot start. The gate ${gate.id} is open: ${gate.summary}`;
      const reason = around.onGitHub ? undefined : whyNotHere(job, around, snapshot);
      return reason && `cannot start. ${reason}`;
    }
    case "running":
      return undefined;
  }
}
