import { randomUUID } from "node:crypto";
import { messageOf } from "../../core/failure.ts";
import { descendantsOf } from "../../core/jobs/family.ts";
import type { Job } from "../../core/records.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { whyNotHere } from "../agents/model-for.ts";
import type { LocalSquad } from "../open-local.ts";
import { tick } from "../tick.ts";
import type { Memory } from "./memory.ts";
import { newsFor } from "./news.ts";

/** The time between looks at what other machines have done. This process's own commits are seen at once. */
const POLL_MS = 15_000;

interface Following {
  load(id: string): Memory;
  /** Runs the turn in which a conversation hears its news. */
  wake(id: string): Promise<void>;
  /** Takes in whatever runs in the background. */
  track(work: Promise<unknown>): void;
}

/** Watches the jobs that conversations wait for. Away from GitHub's runners it also runs them. */
export function followJobs({ runtime, around }: LocalSquad, { load, wake, track }: Following) {
  const watched = new Set<string>();
  const waking = new Set<string>();
  const followed = new Set<string>();
  let isPending = false;

  function accepts(job: Job, snapshot: Snapshot): boolean {
    const isBelow = (id: string) => descendantsOf(snapshot.state.jobs, id).some((child) => child.id === job.id);
    const isOurs = followed.has(job.id) || (job.parent !== undefined && [...followed].some(isBelow));
    return isOurs && !whyNotHere(job, around, snapshot);
  }

  async function work(observe: boolean): Promise<void> {
    const runner = { ...runtime.runner, takes: "all" as const, accepts, nonce: randomUUID() };
    const onProgress: typeof runtime.onProgress = (progress) => {
      runtime.onProgress(progress);
      if (progress.kind === "commit") look();
    };
    const { failures } = await tick({ ...runtime, runner, onProgress }, { observe });
    for (const text of failures) around.onProgress({ kind: "warning", text });
  }

  async function lookNow(observe: boolean): Promise<void> {
    const snapshot = await around.read({ fetch: true });
    for (const id of watched) {
      const memory = load(id);
      const open = Object.keys(memory.follows).filter((job) => memory.follows[job]?.open);
      if (open.length === 0) watched.delete(id);
      for (const job of open) followed.add(job);
      if (waking.has(id) || (await newsFor(memory, around, snapshot)).length === 0 || waking.has(id)) continue;
      waking.add(id);
      const woken = wake(id).finally(() => waking.delete(id));
      // More may have happened while the leader was at work.
      track(woken.then(() => look()));
    }
    const isDue = (job: Job) => (observe || job.status === "queued") && accepts(job, snapshot);
    if (!around.onGitHub && snapshot.state.jobs.values().some(isDue)) track(work(observe));
  }

  /** `observe` also finds the jobs of a process that died. */
  function look(observe = false): void {
    if (around.signal.aborted || watched.size === 0 || (isPending && !observe)) return;
    isPending = true;
    track(
      new Promise(setImmediate).then(() => {
        isPending = false;
        return lookNow(observe).catch((error) => around.onProgress({ kind: "warning", text: messageOf(error) }));
      }),
    );
  }

  const timer = setInterval(() => look(true), POLL_MS).unref();
  around.signal.addEventListener("abort", () => clearInterval(timer));

  return {
    watch({ id, follows }: Memory, { observe = false } = {}): void {
      if (!Object.values(follows).some(({ open }) => open)) return;
      watched.add(id);
      look(observe);
    },
  };
}
