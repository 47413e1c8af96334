import type { GitRepository } from "../store/git/git-repository.ts";
import { heldBlobs } from "../store/git/read-objects.ts";
import { gitText } from "../store/git/run-git.ts";
import { EMAIL } from "../store/git/write-commit.ts";
import { runningCi, skipsCi } from "./skip-ci.ts";

/** A signature is for the parents that a commit had. */
const SIGNATURE = /\n(gpgsig\S*|mergetag) [^\n]*(\n [^\n]*)*/g;

/**
 * The commits that `head` adds to `main`, less Forgeline's own skip-CI marks, which a merge would carry to the default
 * branch. A commit that follows no mark keeps its id. Any other keeps its files, its author and its dates.
 */
export async function unmarkHistory(repository: GitRepository, head: string, main: string): Promise<string> {
  const { git } = repository;
  const listed = await gitText(git, ["rev-list", "--reverse", "--topo-order", head, `^${main}`, "--"]);
  const remade = new Map<string, string>();
  for (const [id, commit] of await heldBlobs(git, listed.split("\n").filter(Boolean))) {
    const gap = commit.indexOf("\n\n");
    // A person's commit may be in any encoding, and latin1 keeps its bytes.
    const [before, message] = [commit.toString("latin1", 0, gap), commit.subarray(gap + 2)];
    const after = before.replace(/(?<=\nparent )\w+/g, (parent) => remade.get(parent) ?? parent);
    const isMarked = /\ncommitter .*<(.*)>/.exec(before)?.[1] === EMAIL && skipsCi(message.toString());
    if (!isMarked && after === before) continue;
    const content = Buffer.concat([
      Buffer.from(`${after.replace(SIGNATURE, "")}\n\n`, "latin1"),
      isMarked ? Buffer.from(`${runningCi(message.toString())}\n`) : message,
    ]);
    remade.set(id, await gitText(git, ["hash-object", "-t", "commit", "-w", "--stdin"], content));
  }
  const unmarked = remade.get(head) ?? head;
  // A push sends the files of every new commit, and a partial repository has only those that a job has used.
  if (unmarked !== head) await repository.complete([unmarked, `^${head}`, `^${main}`]);
  return unmarked;
}
