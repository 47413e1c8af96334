import { pullView, repositoryView, userView } from "./views.ts";
import { BOT, type StoredCheck, type StoredPull, type World } from "./world.ts";

/** Queues an event, unless the workflow's own token caused it. */
export function emit(world: World, by: string, name: string, payload: Record<string, unknown>): void {
  if (by === BOT && name !== "repository_dispatch") return;
  world.events.push({ name, payload: { ...payload, repository: repositoryView(world), sender: userView(by) } });
}

export function emitPull(world: World, by: string, action: string, thread: StoredPull): void {
  if (by === BOT || skipsCi(world.git.message(thread.pull.commit))) return;
  const pull = pullView(world, thread);
  if (thread.state === "open" && !world.git.mergedTree(pull.base.sha, pull.head.sha)) return;
  emit(world, by, "pull_request", { action, number: pull.number, pull_request: pull });
}

/** The end of a check on an open pull request's head. */
export function emitCheck(world: World, { commit, conclusion, source }: StoredCheck): void {
  const thread = world.threads.find(({ state, pull }) => state === "open" && pull?.commit === commit);
  if (!thread?.pull || !conclusion) return;
  const { head } = thread.pull;
  const ended = { conclusion, head_branch: head, head_sha: commit, pull_requests: [{ number: thread.number }] };
  if (source === "status")
    emit(world, "ci[bot]", "status", { state: conclusion, sha: commit, branches: [{ name: head }] });
  else if (source === "app") emit(world, "ci[bot]", "check_suite", { action: "completed", check_suite: ended });
  else emit(world, "alice", "workflow_run", { action: "completed", workflow_run: ended });
}

export function skipsCi(message: string): boolean {
  return /\[(skip ci|ci skip|no ci|skip actions|actions skip)\]/.test(message);
}
