// What happens to issues and pull requests, whether through the API or by a person's hand.
import { emit, emitPull } from "./events.ts";
import { commentView, issueView } from "./views.ts";
import {
  BOT,
  hasWriteAccess,
  invalid,
  isPull,
  Rejection,
  type StoredComment,
  type StoredPull,
  type StoredThread,
  timestamp,
  type World,
} from "./world.ts";

interface Text {
  title: string;
  body?: string;
}

export function checkText({ title, body }: Partial<Text>): void {
  if (title !== undefined && title.trim() === "") throw invalid("title", "title can't be blank");
  if ([...(title ?? "")].length > 256) throw invalid("title", "title is too long (maximum is 256 characters)");
  if ([...(body ?? "")].length > 65_536) throw invalid("body", "body is too long (maximum is 65536 characters)");
}

export function checkAssignees(world: World, logins: string[]): void {
  if (logins.length > 10 || !logins.every((login) => hasWriteAccess(world, login))) throw invalid("assignees");
}

export function checkIssuesEnabled(world: World): void {
  if (!world.settings.issuesEnabled) throw new Rejection(410, "Issues are disabled for this repo");
}

export function touch(world: World, thread: StoredThread): string {
  thread.updatedAt = timestamp(world.settings.now());
  return thread.updatedAt;
}

function newThread(world: World, author: string, { title, body = "" }: Text): StoredThread {
  checkText({ title, body });
  const now = timestamp(world.settings.now());
  return {
    number: ++world.lastNumber,
    kind: "issue",
    title,
    body,
    state: "open",
    author,
    labels: [],
    assignees: [],
    comments: [],
    createdAt: now,
    updatedAt: now,
  };
}

export function openIssue(world: World, by: string, issue: Text & { labels?: string[]; assignees?: string[] }) {
  checkIssuesEnabled(world);
  const { labels = [], assignees = [] } = by === BOT || hasWriteAccess(world, by) ? issue : {};
  checkAssignees(world, assignees);
  const thread = { ...newThread(world, by, issue), labels, assignees };
  world.threads.push(thread);
  announce(world, by, "opened", thread);
  return thread;
}

export function openPull(
  world: World,
  by: string,
  request: Text & { head: string; base: string; labels?: string[] },
): StoredPull {
  if (by === BOT && !world.settings.pullsAllowed) {
    throw new Rejection(403, "GitHub Actions is not permitted to create or approve pull requests.");
  }
  const { base } = request;
  const head = request.head.replace(/^acme:/, "");
  const [commit, baseTip] = [world.git.tip(head), world.git.tip(base)];
  if (!commit || !baseTip) throw invalid(commit ? "base" : "head");
  if (hasOpenPull(world, { head, base })) {
    throw invalid("head", `A pull request already exists for acme:${head}.`);
  }
  if (world.git.contains(baseTip, commit)) throw invalid("head", `No commits between ${base} and ${head}`);

  const pull = { head, base, commit, reviews: [] };
  const thread: StoredPull = { ...newThread(world, by, request), kind: "pull", labels: request.labels ?? [], pull };
  world.threads.push(thread);
  setHead(world, thread, commit);
  announce(world, by, "opened", thread);
  return thread;
}

function hasOpenPull(world: World, { head, base }: { head: string; base: string }): boolean {
  return world.threads.some(({ state, pull }) => state === "open" && pull?.head === head && pull.base === base);
}

/** The first question about a pair of commits only sets GitHub to work. */
export function askMergeable(world: World, { number, state, pull }: StoredPull): boolean | null {
  const base = world.git.tip(pull.base);
  if (state !== "open" || !base || world.lag) return null;
  const pair = `${base} ${pull.commit}`;
  const known = world.merges.get(pair);
  const merges = known?.merges ?? world.git.mergedTree(base, pull.commit) !== undefined;
  world.merges.set(pair, { merges, asked: [...(known?.asked ?? []), number] });
  return known?.asked.includes(number) ? merges : null;
}

export function setHead(world: World, thread: StoredPull, commit: string): void {
  thread.pull.commit = commit;
  world.git.run("update-ref", `refs/pull/${thread.number}/head`, commit);
  touch(world, thread);
}

export function setState(world: World, by: string, thread: StoredThread, state: "open" | "closed"): void {
  if (thread.state === state) return;
  if (state === "open" && isPull(thread)) {
    const commit = world.git.tip(thread.pull.head);
    if (thread.pull.mergedBy || !commit || hasOpenPull(world, thread.pull))
      throw invalid("state", "state cannot be changed");
    setHead(world, thread, commit);
  }
  thread.state = state;
  // As on GitHub, reopening does not clear it.
  if (state === "closed") thread.closedBy = by;
  touch(world, thread);
  announce(world, by, state === "open" ? "reopened" : "closed", thread);
}

export function markMerged(world: World, by: string, thread: StoredPull): void {
  thread.pull.mergedBy = by;
  thread.pull.mergedAt = touch(world, thread);
  setState(world, by, thread, "closed");
}

export function addComment(world: World, by: string, thread: StoredThread, body: string): StoredComment {
  if (body.trim() === "") throw invalid("body", "body cannot be blank");
  checkText({ body });
  const now = touch(world, thread);
  const comment = { id: ++world.lastId, thread: thread.number, author: by, body, createdAt: now, updatedAt: now };
  thread.comments.push(comment);
  announceComment(world, by, "created", thread, comment);
  return comment;
}

export function announceComment(world: World, by: string, action: string, on: StoredThread, comment: StoredComment) {
  emit(world, by, "issue_comment", { action, issue: issueView(world, on), comment: commentView(world, comment) });
}

function announce(world: World, by: string, action: string, thread: StoredThread): void {
  if (isPull(thread)) emitPull(world, by, action, thread);
  else emit(world, by, "issues", { action, issue: issueView(world, thread) });
}
