import type { Forge } from "../../../src/github/forge.ts";
import type { Tree } from "../world/remote.ts";
import type { Run } from "../world/sim.ts";
import type { Case } from "./case.ts";
import { gatesIn, markerOf } from "./read-files.ts";

const ADOPTED = "a retry adopts what an earlier try created";

/** Two runs that overlap may both open an issue, and one is then closed. A run that could see the first must not. */
export function checkThreads({ github, count, violate }: Case) {
  return {
    opens(run: Run, { body }: Parameters<Forge["createIssue"]>[0]): void {
      const twins = github.threads.filter((thread) => markerOf(thread.body) === markerOf(body) && !thread.isDeleted);
      const known = twins.find(({ listedAt }) => listedAt < run.started);
      if (known) violate(ADOPTED, `${run.name} opens another issue for the gate of #${known.number}`);
      if (twins.length > 0) count("second issues opened in a race");
    },

    comments(run: Run, number: number, body: string): void {
      const marker = /^<!-- forgeline:notice:.*/.exec(body)?.[0];
      const twin = github.threads[number - 1]?.comments.find((comment) => marker && comment.body.startsWith(marker));
      if (twin && twin.touchedAt < run.started) violate(ADOPTED, `${run.name} repeats a comment on #${number}`);
      if (twin) count("comments repeated in a race");
    },

    atRest(tree: Tree): void {
      const gates = gatesIn(tree);
      for (const { id, thread } of gates)
        if (!github.threads[thread - 1]?.open)
          violate("every gate can be seen", `${id} has no open issue or pull request`);
      for (const { number, open, body, kind } of github.threads) {
        const isStray = open && kind === "issue" && markerOf(body) && !gates.some(({ thread }) => thread === number);
        if (isStray) violate("a gate is left with one open issue, and none once it is closed", `#${number} is open`);
      }
    },
  };
}
