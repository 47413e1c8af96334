import { afterPush } from "./after-push.ts";
import { type Files, NO_COMMIT } from "./bare-repository.ts";
import { emit } from "./events.ts";
import { addComment, announceComment, markMerged, openIssue, openPull, setState, touch } from "./threads.ts";
import { listedPullView, reviewView } from "./views.ts";
import {
  commentOf,
  found,
  pullOf,
  Rejection,
  type StoredPull,
  type StoredReview,
  threadOf,
  timestamp,
  type World,
} from "./world.ts";

type MergeMethod = "squash" | "merge" | "rebase";

/** A person's acts. They pass no check of access or protection, so that a test can stage what it needs. */
export function person(world: World, login: string) {
  const { git } = world;

  /** Builds on a branch's tip, again if a push over HTTP gets there first. */
  function advance(branch: string, build: (tip: string | undefined) => string) {
    for (;;) {
      const tip = git.tip(branch);
      const update = { branch, before: tip ?? NO_COMMIT, after: build(tip) };
      try {
        git.run("update-ref", `refs/heads/${branch}`, update.after, update.before);
        return update;
      } catch (error) {
        if (git.tip(branch) === tip) throw error;
      }
    }
  }

  function mergeCommit({ number, title, pull }: StoredPull, base: string, method: MergeMethod): string {
    const tree = git.mergedTree(base, pull.commit);
    if (!tree) throw new Rejection(405, "Pull Request is not mergeable");
    if (method === "rebase") return git.rebased(base, pull.commit);
    if (method === "merge") {
      const message = `Merge pull request #${number} from acme/${pull.head}\n\n${title}\n`;
      return git.commitTree(login, tree, [base, pull.commit], message);
    }
    // GitHub's default message lists the commits, and so inherits their [skip ci].
    const commits = git.run("log", "--reverse", "--no-merges", "--format=* %B", `${base}..${pull.commit}`);
    return git.commitTree(login, tree, [base], `${title} (#${number})\n\n${commits}\n`);
  }

  return {
    /** Gives the number, as does `openPull`. */
    openIssue: (issue: { title: string; body?: string; labels?: string[] }) => openIssue(world, login, issue).number,
    openPull: (pull: { head: string; base?: string; title: string; body?: string; labels?: string[] }) =>
      openPull(world, login, { ...pull, base: pull.base ?? world.defaultBranch }).number,
    /** The fork's commits are those of `head`. */
    openForkPull(pull: { head: string; title: string; body?: string }): number {
      const thread = openPull(world, login, { ...pull, base: world.defaultBranch });
      thread.pull.isFork = true;
      return thread.number;
    },
    close: (number: number) => setState(world, login, threadOf(world, number), "closed"),
    reopen: (number: number) => setState(world, login, threadOf(world, number), "open"),

    /** Gives the id, as does `review`. */
    comment: (number: number, body: string) => addComment(world, login, threadOf(world, number), body).id,

    editComment(id: number, body: string): void {
      const comment = commentOf(world, id);
      const thread = threadOf(world, comment.thread);
      // A person takes at least a second, and a quicker edit would leave no trace.
      const time = Math.max(Date.parse(touch(world, thread)), Date.parse(comment.createdAt) + 1000);
      Object.assign(comment, { body, updatedAt: timestamp(new Date(time)) });
      announceComment(world, login, "edited", thread, comment);
    },

    /** `state` is approved, changes_requested, commented, dismissed or pending. */
    review(number: number, given: Pick<StoredReview, "state"> & Partial<Pick<StoredReview, "body" | "comments">>) {
      const thread = pullOf(world, number);
      const { state, body = "", comments = [] } = given;
      const review = { id: ++world.lastId, author: login, state: state.toUpperCase(), body, comments };
      thread.pull.reviews.push(review);
      if (review.state !== "PENDING") {
        touch(world, thread);
        emit(world, login, "pull_request_review", {
          action: "submitted",
          review: { ...reviewView(review), state: state.toLowerCase() },
          pull_request: listedPullView(world, thread),
        });
      }
      return review.id;
    },

    /** Gives the base's new tip. */
    merge(number: number, method: MergeMethod = "merge"): string {
      const thread = pullOf(world, number);
      if (thread.state !== "open") throw new Rejection(405, "Pull Request is not open");
      const update = advance(thread.pull.base, (tip) => mergeCommit(thread, found(tip), method));
      markMerged(world, login, thread);
      afterPush(world, login, [update]);
      return update.after;
    },

    /** Gives the new commit. A new branch starts from the default one. */
    push(branch: string, files: Files, message = "Edit"): string {
      const update = advance(branch, (tip) =>
        git.commitFiles(login, tip ?? git.tip(world.defaultBranch), files, message),
      );
      afterPush(world, login, [update]);
      return update.after;
    },

    deleteBranch(branch: string): void {
      const before = found(git.tip(branch));
      git.run("update-ref", "-d", `refs/heads/${branch}`, before);
      afterPush(world, login, [{ branch, before, after: NO_COMMIT }]);
    },

    runWorkflow(inputs: Record<string, string | boolean> = {}): void {
      // The event carries every input as a string.
      const strings = Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, String(value)]));
      emit(world, login, "workflow_dispatch", { inputs: strings, ref: `refs/heads/${world.defaultBranch}` });
    },
  };
}
