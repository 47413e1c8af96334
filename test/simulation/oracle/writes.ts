import type { RefUpdate } from "../../../src/core/git-terms.ts";
import type { Tree } from "../world/remote.ts";
import { addedTo } from "../world/workspaces.ts";
import { livePathOf } from "./archive.ts";
import type { Case } from "./case.ts";
import { bodyOf, keyOf } from "./read-files.ts";

const LOST = "no accepted write is lost";

const RECORDS = {
  project: (path: string, text: string) =>
    path.endsWith("/project.md") && keyOf(text, "workflow") !== "deliver" && bodyOf(text).split("\n")[0],
  job: (path: string, text: string) => path.includes("/jobs/") && keyOf(text, "message"),
  todo: (path: string, text: string) => path.includes("/todos/") && keyOf(text, "title"),
};

/** What people asked for or wrote is there in the end, and only once. */
export function checkWrites({ remote, violate }: Case) {
  const requests = new Map<string, keyof typeof RECORDS>();
  const lines: { path: string; line: string }[] = [];
  return {
    accepted: (kind: keyof typeof RECORDS, word: string) => void requests.set(word, kind),
    wrote: (path: string, line: string) => void lines.push({ path, line }),

    moved({ branch, from, to }: RefUpdate): void {
      if (to && !remote.contains(to, from)) violate(LOST, `${branch} was rewritten`);
      const unmerged = to ? [] : addedTo(remote.tree("main"), remote.treeAt(from));
      if (unmerged.length > 0) violate(LOST, `${branch} was deleted with ${unmerged[0]?.[0]} on it`);
    },

    atRest(tree: Tree): void {
      for (const { path, line } of lines) {
        const isThere = ([at, text]: [string, string]) => text.includes(line) && (livePathOf(at) ?? at) === path;
        if (!tree.entries().some(isThere)) violate(LOST, `${path} lacks ${line}`);
      }
      for (const [word, kind] of requests) {
        // Approving a spawn that failed starts it again, as another job.
        const found = [...tree].filter(([path, text]) => RECORDS[kind](path, text) === word);
        const retries = [...tree].filter(
          ([path, text]) => path.includes("/gates/") && keyOf(text, "  message") === word,
        );
        if (found.length === 0) violate(LOST, `there is no ${kind} for ${word}`);
        if (found.length > 1 + retries.length)
          violate("a request is carried out once", `${word} is in ${found.map(([path]) => path)}`);
      }
    },
  };
}
