import { pullView, repositoryView, userView } from "./views.ts";
import { BOT, type StoredPull, type World } from "./world.ts";

/** Queues an event, unless the workflow's own token caused it. */
export function emit(world: World, by: string, name: string, payload: Record<string, unknown>): void {
  if (by === BOT && name !== "repository_dispatch") return;
  world.events.push({ name, payload: { ...payload, repository: repositoryView(world), sender: userView(by) } });
}

export function emitPull(world: World, by: string, action: string, thread: StoredPull): void {
  if (by === BOT || skipsCi(world.git.message(thread.pull.commit))) return;
  const pull = pullView(world, thread);
  if (pull.mergeable !== false) emit(world, by, "pull_request", { action, number: pull.number, pull_request: pull });
}

export function skipsCi(message: string): boolean {
  return /\[(skip ci|ci skip|no ci|skip actions|actions skip)\]/.test(message);
}
