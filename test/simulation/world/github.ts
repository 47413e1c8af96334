import type { Check, Comment, Forge, Glance, Person, Pull, Review, Thread } from "../../../src/github/forge.ts";
import { Refusal } from "../../../src/github/rest/refusal.ts";
import type { Network, Remote } from "./remote.ts";

export const WRITERS = ["alice", "bob"];
const APP = "github-actions[bot]";
const URL = "https://github.com/acme/shop";

export interface StoredThread extends Omit<Thread, "comments"> {
  labels: string[];
  comments: (Comment & { listedAt: number; touchedAt: number })[];
  reviews: Review[];
  closedBy?: Person;
  createdAt: number;
  touchedAt: number;
  listedAt: number;
  /** Lists still show it as it was before it was last opened or closed. */
  stale?: { until: number; open: boolean };
  isDeleted?: boolean;
  pull?: { head: string; base: string; commit: string; mergedBy?: string };
}

interface Options {
  remote: Remote;
  now(): number;
  /** How long lists take to show a change that is made now. */
  lag(): number;
  pullsAllowed: boolean;
  onDispatch(payload: Record<string, string | number>): void;
}

export type GitHub = ReturnType<typeof memoryGitHub>;

/** GitHub in memory: what people do on it, and a `Forge` for each runner. */
export function memoryGitHub({ remote, now, lag, pullsAllowed, onDispatch }: Options) {
  const threads: StoredThread[] = [];
  const runs = new Map<number, Awaited<ReturnType<Forge["run"]>>>();
  /** Commits whose CI fails, and those that conflict with their base. */
  const failing = new Set<string>();
  const conflicting = new Set<string>();
  let lastId = 5_000_000_000;

  const personOf = (login: string): Person => ({ login, isBot: login === APP });
  const refusal = (status: number, reason: string) => new Refusal({ method: "ANY", path: "/" }, status, reason);
  const existing = () => threads.filter(({ isDeleted }) => !isDeleted);
  const listed = () =>
    existing()
      .filter(({ listedAt }) => listedAt <= now())
      .reverse();
  const timestamp = (time: number) => `${new Date(time).toISOString().slice(0, 19)}Z`;
  const headOf = ({ open, pull }: StoredThread) => (open && remote.tips.get(pull?.head ?? "")) || (pull?.commit ?? "");
  const commentView = ({ listedAt: _, touchedAt: __, ...comment }: StoredThread["comments"][number]) => comment;

  function find(number: number): StoredThread {
    const thread = threads[number - 1];
    if (!thread) throw refusal(404, "Not Found");
    if (thread.isDeleted) throw refusal(410, "This issue was deleted");
    return thread;
  }

  function checkText({ title = "A title", body = "" }: { title?: string; body?: string }): void {
    if (title.trim() === "" || title.length > 256 || body.length > 65_536) throw refusal(422, "Validation Failed");
  }

  function view({ number, url, kind, open, title, body, author, comments }: StoredThread): Thread {
    return { number, url, kind, open, title, body, author, comments: comments.length };
  }

  function listedView(thread: StoredThread): Thread {
    return { ...view(thread), open: thread.stale && thread.stale.until > now() ? thread.stale.open : thread.open };
  }

  function open(login: string, given: Pick<StoredThread, "title" | "body" | "labels" | "pull">) {
    checkText(given);
    const number = threads.length + 1;
    const url = `${URL}/${given.pull ? "pull" : "issues"}/${number}`;
    const times = { createdAt: now(), touchedAt: now(), listedAt: now() + lag() };
    const kind = given.pull ? "pull" : "issue";
    threads.push({
      ...given,
      ...times,
      number,
      url,
      kind,
      open: true,
      author: personOf(login),
      comments: [],
      reviews: [],
    });
    return { number, url };
  }

  function setOpen(login: string, thread: StoredThread, isOpen: boolean): void {
    if (thread.open === isOpen) return;
    const { pull } = thread;
    if (pull && isOpen && (pull.mergedBy || !remote.tips.has(pull.head) || hasOpenPull(pull.head, pull.base)))
      throw refusal(422, "state cannot be changed");
    if (thread.pull) thread.pull.commit = headOf(thread);
    thread.stale = { until: now() + lag(), open: thread.open };
    Object.assign(thread, { open: isOpen, touchedAt: now(), closedBy: isOpen ? thread.closedBy : personOf(login) });
  }

  function comment(login: string, number: number, body: string): number {
    const thread = find(number);
    checkText({ body });
    if (body.trim() === "") throw refusal(422, "body cannot be blank");
    const times = { createdAt: timestamp(now()), touchedAt: now(), listedAt: now() + lag() };
    thread.comments.push({ id: ++lastId, thread: number, author: personOf(login), body, edited: false, ...times });
    thread.touchedAt = now();
    return lastId;
  }

  function editComment(id: number, body: string): void {
    const found = threads.flatMap(({ comments }) => comments).find((comment) => comment.id === id);
    if (!found) throw refusal(404, "Not Found");
    Object.assign(found, { body, edited: true, touchedAt: now() });
  }

  const pullsFrom = (head: string, base: string) =>
    existing().filter(({ pull }) => pull?.head === head && pull.base === base);
  const hasOpenPull = (head: string, base: string) => pullsFrom(head, base).some(({ open }) => open);

  function openPull(login: string, { title, body, head, base }: Parameters<Forge["createPull"]>[0]) {
    const commit = remote.tips.get(head);
    if (!commit) throw refusal(422, "head is invalid");
    if (hasOpenPull(head, base)) return { kind: "exists" as const };
    if (remote.contains(remote.tips.get(base), commit)) throw refusal(422, `No commits between ${base} and ${head}`);
    return { kind: "created" as const, ...open(login, { title, body, labels: [], pull: { head, base, commit } }) };
  }

  function pullView(thread: StoredThread): Pull {
    const { number, url, open, pull } = thread;
    if (!pull) throw refusal(404, "Not Found");
    return {
      number,
      url,
      state: pull.mergedBy ? "merged" : open ? "open" : "closed",
      mergedBy: pull.mergedBy,
      createdAt: timestamp(thread.createdAt),
      head: { branch: pull.head, commit: headOf(thread), isFork: false },
      base: pull.base,
      conflicts: open && conflicting.has(headOf(thread)),
    };
  }

  /** A squash: the head's own commits since it left the base. Runners add files, and never change one. */
  async function merge(login: string, number: number): Promise<void> {
    const thread = find(number);
    if (!thread.pull) throw refusal(404, "Not Found");
    const [head, base] = [remote.treeAt(headOf(thread)), remote.tree(thread.pull.base)];
    const own = remote.commits.get(headOf(thread))?.paths ?? [];
    const added = [...head].filter(([path]) => !base.has(path) && (path.startsWith("src/") || own.includes(path)));
    setOpen(login, thread, false);
    thread.pull.mergedBy = login;
    await remote.push(thread.pull.base, `Merge #${number}`, added);
  }

  function glance(number: number, branch: string | undefined): Glance {
    const thread = find(number);
    const head = headOf(thread);
    return {
      comments: thread.comments.map(({ id, body }) => ({ id, body })),
      branchHasPull: existing().some(({ pull }) => pull && pull.head === branch),
      pull: thread.pull && {
        head,
        conflicts: conflicting.has(head),
        lastObjection: thread.reviews.findLast(({ state }) => state === "changes_requested")?.id ?? 0,
        ciFailed: failing.has(head),
        ciNeedsApproval: false,
      },
    };
  }

  function forge(network: Network): Forge {
    const call =
      <A extends unknown[], T>(name: string, effect: (...args: A) => T) =>
      (...args: A) =>
        network(name, () => effect(...args));
    return {
      url: URL,
      viewer: call("viewer", () => undefined),
      canWrite: call("canWrite", (login) => WRITERS.includes(login)),
      openThreads: call("openThreads", (label) =>
        listed()
          .filter(({ labels }) => labels.includes(label))
          .map(listedView)
          .filter(({ open }) => open),
      ),
      threadsSince: call("threadsSince", (time) =>
        listed()
          .filter(({ touchedAt }) => touchedAt >= Date.parse(time))
          .map(listedView),
      ),
      thread: call("thread", (number) => {
        const thread = existing().find((thread) => thread.number === number);
        return thread && { ...view(thread), closedBy: thread.closedBy };
      }),
      pull: call("pull", (number) => pullView(find(number))),
      pullsFrom: call("pullsFrom", (head, base) =>
        pullsFrom(head, base)
          .filter(({ listedAt }) => listedAt <= now())
          .map(({ number }) => number)
          .reverse(),
      ),
      comments: call("comments", (number) => find(number).comments.map(commentView)),
      commentsSince: call("commentsSince", (time) =>
        existing()
          .flatMap(({ comments }) => comments)
          .filter(({ listedAt, touchedAt }) => listedAt <= now() && touchedAt >= Date.parse(time))
          .sort((a, b) => a.id - b.id)
          .map(commentView),
      ),
      reviews: call("reviews", (number) => [...find(number).reviews]),
      lineComments: call("lineComments", () => []),
      glance: call("glance", (wanted) => new Map(wanted.map(({ number, branch }) => [number, glance(number, branch)]))),
      createIssue: call("createIssue", ({ title, body, label }) => open(APP, { title, body, labels: [label] })),
      createPull: call("createPull", (pull) =>
        pullsAllowed ? openPull(APP, pull) : { kind: "forbidden" as const, reason: "It is not permitted." },
      ),
      edit: call("edit", (number, { title, body, state }) => {
        const thread = find(number);
        checkText({ title, body });
        if (state) setOpen(APP, thread, state === "open");
        Object.assign(thread, { title: title ?? thread.title, body: body ?? thread.body, touchedAt: now() });
      }),
      label: call("label", (number, label) => {
        find(number).labels.push(label);
        find(number).touchedAt = now();
      }),
      assign: call("assign", (number) => void find(number)),
      comment: call("comment", (number, body) => void comment(APP, number, body)),
      editComment: call("editComment", editComment),
      dispatch: call("dispatch", onDispatch),
      run: call("run", (id) => runs.get(id) ?? "ended"),
      checks: call("checks", (commit): Check[] =>
        failing.has(commit) ? [{ id: 1, source: "app", name: "CI", state: "failed", summary: "It failed." }] : [],
      ),
      checkLog: call("checkLog", ({ summary }) => summary),
    };
  }

  return {
    threads,
    runs,
    failing,
    conflicting,
    headOf,
    forge,
    deleteIssue: (number: number) => void Object.assign(find(number), { isDeleted: true, open: false }),
    as: (login: string) => ({
      openIssue: ({ title, body = "" }: { title: string; body?: string }) =>
        open(login, { title, body, labels: [] }).number,
      openPull: (pull: Parameters<typeof openPull>[1]) => openPull(login, pull),
      comment: (number: number, body: string) => comment(login, number, body),
      editComment,
      review(number: number, { state, body = "" }: Pick<Review, "state"> & { body?: string }): number {
        find(number).reviews.push({ id: ++lastId, author: personOf(login), state, body });
        return lastId;
      },
      close: (number: number) => setOpen(login, find(number), false),
      merge: (number: number) => merge(login, number),
    }),
  };
}
