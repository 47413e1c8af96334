import { Failure, messageOf } from "../core/failure.ts";
import type { Problem } from "../core/problem.ts";
import type { Snapshot } from "./snapshot.ts";

/** A file that can be read, but whose keys cannot be changed without changing something else in it. */
export class Unwritable extends Failure {
  /** In the state folder. */
  readonly path: string;
  readonly problem: Omit<Problem, "file">;

  constructor(path: string, cause: unknown) {
    super(`${path}: ${messageOf(cause)}`);
    const [found] = cause instanceof Failure ? cause.findings : [];
    this.path = path;
    this.problem = { line: found?.line ?? 1, severity: "error", message: found?.message ?? messageOf(cause) };
  }
}

/** The snapshot with these files' projects and todos counted as broken, so that all the rest can go on. */
export function setAside(snapshot: Snapshot, files: Unwritable[]): Snapshot {
  if (files.length === 0) return snapshot;
  const { state, root } = snapshot;
  const [projects, todos, broken] = [new Map(state.projects), new Map(state.todos), new Set(state.broken)];
  const problems = [...snapshot.problems];
  for (const { path, problem } of files) {
    const id = /^([^/]+)\/todos(\/.+)\.md$/.exec(path)?.slice(1).join("") ?? path.split("/")[0] ?? "";
    if (!projects.delete(id) && !todos.delete(id)) continue;
    broken.add(id);
    problems.push({ file: `${root}/${path}`, ...problem });
  }
  return { ...snapshot, state: { ...state, projects, todos, broken }, problems };
}
