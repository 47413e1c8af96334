import type { Tree } from "../world/remote.ts";
import type { Run } from "../world/sim.ts";
import type { Case, Push } from "./case.ts";
import { keyOf, projectsIn, trailOf } from "./read-files.ts";

const ONE = "of the callers that advance from one node, exactly one moves the run";

/** Follows each step-mode caller from its result to what it is told. */
export function checkSteps({ remote, scenario, count, violate }: Case) {
  /** The node at which each result was recorded. */
  const landed = new Map<string, string>();
  const refused = new Set<string>();
  /** The runs that a wrong clock has written to. Only the time tells two visits to one node apart. */
  const skewed = new Set<string>();
  const keyIn = (tree: Tree, id: string, key: string) => keyOf(tree.get(`projects/${id}/project.md`), key);
  const isLive = (tree: Tree, id: string) =>
    keyIn(tree, id, "mode") === "step" && !/done|cancelled/.test(keyIn(tree, id, "status") ?? "");
  const resultsIn = (text = "") =>
    text.split("\n  - node: ").flatMap((visit, number) => {
      const word = /^ {4}result: (step\d+x)$/m.exec(visit)?.[1];
      return word ? [{ word, number, node: visit.slice(0, visit.indexOf("\n")) }] : [];
    });

  return {
    pushed({ run, before, after, paths }: Push): void {
      for (const path of paths) {
        const text = after.get(path);
        const owner = path.startsWith("projects/_forgeline/jobs/") && keyOf(text, "visit") && keyOf(text, "project");
        if (owner && keyIn(after, owner, "mode") === "step") violate("a step-mode run gets no job", path);
        const id = /^projects\/([^/]+)\/_progress\.md$/.exec(path)?.[1];
        if (!id || keyIn(after, id, "mode") !== "step") continue;
        if (run.skew !== 0) skewed.add(id);
        if (
          !isLive(before, id) &&
          isLive(after, id) &&
          projectsIn(after).some((other) => other !== id && isLive(after, other))
        )
          violate("a workflow has one live run", `${id} started beside another`);
        const [old, results] = [resultsIn(before.get(path)), resultsIn(text)];
        for (const { word } of old)
          if (!results.some((result) => result.word === word)) violate(ONE, `${word} was overwritten`);
        for (const { word, number, node } of results.slice(old.length)) {
          if (landed.has(word) || refused.has(word) || number < trailOf(before, id).length)
            violate(ONE, `${word} landed twice, late or after it was refused`);
          landed.set(word, node);
        }
      }
    },

    /** `size` callers set out together to advance the run from the node. */
    race(id: string, node: string, size: number) {
      const state = () => {
        const tree = remote.tree(scenario.stateBranch);
        const isOpen = isLive(tree, id) && keyOf(tree.get(`projects/${id}/_progress.md`), "status") === "active";
        return isOpen && !/^(issue|report|ship|done)/.test(node) && keyIn(tree, id, "status") === "active" && tree;
      };
      const [start, told] = [state(), [] as { run: Run; moved: boolean }[]];
      return {
        told(run: Run, word: string, moved: boolean): void {
          if (landed.get(word) !== (moved ? node : undefined))
            violate(ONE, `${run.name} was told that ${word} ${moved ? "landed" : "did not land"} at ${node}`);
          if (!moved) refused.add(word);
          told.push({ run, moved });
          if (told.length < size || skewed.has(id) || told.some(({ run }) => run.skew !== 0)) return;
          const winners = told.filter(({ moved }) => moved).length;
          if (winners === 1 && size > 1) count("races of callers with one winner");
          const isUntouched = ["project", "_progress"].every((name) => {
            const [path, now] = [`projects/${id}/${name}.md`, state()];
            return start && now && start.get(path) === now.get(path) && !now.get(path)?.includes("oops");
          });
          if (winners > 1 || (winners === 0 && isUntouched)) violate(ONE, `${winners} of ${size} moved ${id}`);
        },
      };
    },
  };
}
