import type { Pull } from "../forge.ts";
import type { Stage } from "../stage.ts";

/** Why a chat may not commit to a pull request's branch, if it may not. */
export function whyReadOnly({ snapshot, defaultBranch }: Stage, { number, state, head }: Pull): string | undefined {
  if (head.isFork) return "The pull request comes from a fork.";
  if (state !== "open") return `The pull request is ${state}.`;
  if (head.branch === defaultBranch) return "The pull request comes from the default branch.";
  if (head.branch === snapshot.branch) return "The pull request comes from the state branch.";
  // At any other time the branch holds a report, or work that the user's CI must not run yet.
  const isOffered = snapshot.state.gates.values().some(({ pull, offer }) => pull === number && offer?.kind === "work");
  return head.branch.startsWith("forgeline/") && !isOffered
    ? "The branch is a project's, and takes commits from here only while its code waits for review."
    : undefined;
}
