import { DAY } from "../world/clock.ts";
import type { Tree } from "../world/remote.ts";
import type { Case, Push } from "./case.ts";
import { keyOf, nodesIn } from "./read-files.ts";

const KEPT = "what is archived is old and whole, and its id still resolves";
const ARCHIVED = /^projects\/_forgeline\/archive\/[\d/]{10}\/(projects|todos)\/(.+)/;

/** Where a file in the archive used to be. */
export function livePathOf(path: string): string | undefined {
  const [, kind, name] = ARCHIVED.exec(path) ?? [];
  return kind && (kind === "projects" ? `projects/${name}` : `projects/inbox/todos/${name}`);
}

/** Follows each project and todo out of the folders that ticks read. */
export function checkArchive({ remote, scenario, clock, count, violate }: Case) {
  /** What a look-up should find, by the file that the record had. */
  const archived = new Map<string, { kind: string; id: string; expected: string }>();

  function checkAge({ run }: Push, path: string, text: string | undefined): void {
    const age = clock.now + run.skew - Date.parse(keyOf(text, "ended") ?? "");
    if (!/done|cancelled/.test(keyOf(text, "status") ?? "") || !(age >= 30 * DAY)) violate(KEPT, `${path} left early`);
  }

  return {
    pushed(push: Push): void {
      const { before, after, paths } = push;
      const moved = new Map(paths.map((path) => [livePathOf(path), after.get(path)]));
      for (const path of paths) {
        const old = before.get(path);
        if (old === undefined) continue;
        if (ARCHIVED.test(path)) violate(KEPT, `${path} was changed`);
        // A plan's steps are made anew when the plan changes.
        if (after.has(path) || path.startsWith("projects/_forgeline/") || path.includes("-step-")) continue;
        if (moved.get(path) !== old) violate(KEPT, `${path} is gone`);
        const [, project, todo] = /^projects\/(?:([^/]+)\/_progress|inbox\/todos\/(.+))\.md$/.exec(path) ?? [];
        if (!project && !todo) continue;
        checkAge(push, path, old);
        const kind = project ? "projects" : "todos";
        const status = keyOf(before.get(path.replace("_progress", "project")), "status");
        archived.set(path, { kind, id: project ?? todo ?? "", expected: [status, ...nodesIn(old)].join() });
        count(`${kind} archived`);
        const isLeft = (other: string) => other.startsWith(`projects/${project}/`);
        const left = project && after.keys().find(isLeft);
        if (left) violate(KEPT, `${left} was left behind`);
      }
    },

    /** Those whose id no live record has taken. `found` takes what the look-up gave. */
    archived: () =>
      [...archived]
        .filter(([path]) => !remote.tree(scenario.stateBranch).has(path))
        .map(([, { kind, id, expected }]) => ({
          kind,
          id,
          found(what: string | undefined): void {
            if (what !== expected) violate(KEPT, `${id} resolves to ${what}, not ${expected}`);
            count("archived ids looked up");
          },
        })),

    atRest(tree: Tree): void {
      for (const [path, text] of tree) {
        const project = /^projects\/([^/_]+)\/(?:_progress|todos\/.+)\.md$/.exec(path)?.[1] ?? "inbox";
        if (project !== "inbox" && !tree.has(`projects/${project}/project.md`)) violate(KEPT, `${path} has no project`);
        const owner =
          /^projects\/_forgeline\/(jobs|gates)\//.test(path) && keyOf(text, "visit") && keyOf(text, "project");
        if (owner && !tree.has(`projects/${owner}/project.md`)) violate(KEPT, `${path} has no project`);
      }
    },
  };
}
