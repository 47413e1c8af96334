import { NO_COMMIT } from "./bare-repository.ts";
import { emit, emitPull, skipsCi } from "./events.ts";
import { markMerged, setHead, setState } from "./threads.ts";
import { BOT, isPull, type RefUpdate, type World } from "./world.ts";

/** What GitHub does once branches have moved. */
export function afterPush(world: World, by: string, updates: RefUpdate[]): void {
  world.pushes.push({ by, updates });
  for (const update of updates) announce(world, by, update);

  for (const thread of world.threads.filter(isPull).filter(({ state }) => state === "open")) {
    const head = updates.find(({ branch }) => branch === thread.pull.head)?.after;
    const base = updates.find(({ branch }) => branch === thread.pull.base)?.after;
    const headMoved = head !== undefined && head !== NO_COMMIT;
    if (headMoved) setHead(world, thread, head);

    if (base && world.git.contains(base, thread.pull.commit)) markMerged(world, by, thread);
    else if (head === NO_COMMIT || base === NO_COMMIT) setState(world, by, thread, "closed");
    else if (headMoved) emitPull(world, by, "synchronize", thread);
  }
}

function announce(world: World, by: string, { branch, before, after }: RefUpdate): void {
  if (by === BOT) return;
  const deleted = after === NO_COMMIT;
  const head_commit = deleted ? null : { id: after, message: world.git.message(after) };
  const created = before === NO_COMMIT;
  // GitHub has said that a mark on any commit of a push counts, and not only on its head.
  const range = created ? ["-1", after] : [`${before}..${after}`];
  if (!deleted && skipsCi(world.git.run("log", "--format=%B", ...range))) return;
  emit(world, by, "push", { ref: `refs/heads/${branch}`, before, after, created, deleted, head_commit });
}
