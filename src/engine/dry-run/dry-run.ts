import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Fact } from "../../core/facts.ts";
import { EVENTS_FOLDER } from "../../core/layout.ts";
import type { Job } from "../../core/records.ts";
import { memoryRepository } from "../../store/memory-repository.ts";
import type { Repository } from "../../store/repository.ts";
import { type Snapshot, snapshotReader } from "../../store/snapshot.ts";
import type { Runtime, World } from "../runtime.ts";
import { tick } from "../tick.ts";
import { type Assumptions, checkAssumptions } from "./assume.ts";
import { type Rehearsed, rehearsalWorld } from "./rehearsal-world.ts";

export interface DryRunRequest extends Pick<Runtime, "repository" | "filter" | "now" | "runner"> {
  /** Where branches start, and where definitions come from, if not at the repository's tips. */
  tips?: Record<string, string>;
  definitionsAt?: string;
  facts?: Fact[];
  /** Reads the real world. It must change nothing. */
  observe?: World["observe"];
  /** Walks each project to its end on these outcomes. Left out, it stops where the first job would start. */
  through?: Assumptions;
  /** Builds a job's prompt, if prompts are wanted. */
  brief?(job: Job, snapshot: Snapshot): Promise<{ system: string; prompt: string }>;
}

export interface DryRun {
  steps: Rehearsed[];
  snapshot: Snapshot;
  failures: string[];
}

/** The real tick, on a store that keeps its commits in memory and a world that only takes notes. */
export async function dryRun(request: DryRunRequest): Promise<DryRun> {
  const { tips, definitionsAt, facts, through } = request;
  const steps: Rehearsed[] = [];
  const repository = recording(memoryRepository({ base: request.repository, tips }), steps);
  const read = snapshotReader(repository, { definitionsAt });
  const snapshot = await read({ fetch: false });
  if (through) checkAssumptions(through, snapshot);

  const runtime: Runtime = {
    filter: request.filter,
    now: request.now,
    repository,
    read,
    runner: { ...request.runner, reaches: () => true, ...(through && { takes: "all", until: undefined }) },
    world: rehearsalWorld(request, repository, steps),
    signal: new AbortController().signal,
    onProgress() {},
  };
  const outcome = await tick(runtime, { snapshot, facts, observe: true });
  return { steps, snapshot: outcome.snapshot, failures: outcome.failures };
}

/** Notes each commit with its diff. */
function recording(repository: Repository, steps: Rehearsed[]): Repository {
  return {
    ...repository,
    async commit(draft) {
      const before = draft.parent
        ? await repository.list(draft.parent, [...draft.files.keys()])
        : new Map<string, string>();
      const copied = [...draft.files.values()].flatMap((change) => (change && "blob" in change ? [change.blob] : []));
      const blobs = await repository.read([...before.values(), ...copied]);
      // The audit log only repeats what the other files show.
      const shown = [...draft.files].filter(([path]) => !path.includes(`/${EVENTS_FOLDER}/`));
      const diffs = shown.map(([path, change]) => {
        const old = blobs.get(before.get(path) ?? "")?.toString();
        const now = change && ("text" in change ? change.text : blobs.get(change.blob)?.toString());
        const names = [old === undefined ? "/dev/null" : `a/${path}`, change ? `b/${path}` : "/dev/null"] as const;
        const options = { context: 1, headerOptions: FILE_HEADERS_ONLY };
        return createTwoFilesPatch(...names, old ?? "", now ?? "", undefined, undefined, options);
      });
      if (draft.files.size > 0) steps.push({ kind: "commit", message: draft.message, diff: diffs.join("") });
      return repository.commit(draft);
    },
  };
}
