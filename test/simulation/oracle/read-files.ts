// The oracle reads the files with these few patterns, and shares no code with the product that it judges.
import type { Tree } from "../world/remote.ts";

const patterns = new Map<string, RegExp>();

/** The first value of a key, at the given indentation. */
export function keyOf(text: string | undefined, key: string): string | undefined {
  const pattern = patterns.get(key) ?? new RegExp(`^${key}: "?(.*?)"?$`, "m");
  patterns.set(key, pattern);
  return pattern.exec(text ?? "")?.[1];
}

export const bodyOf = (text = "") => text.replace(/^---\n.*?\n---\n/s, "").trim();
/** What tells one claim on a job from another. */
export const claimOf = (job: string | undefined) => /^claim:\n( .*\n)+/m.exec(job ?? "")?.[0];
export const markerOf = (body: string) => /^<!-- forgeline:gate:(\w+)/.exec(body)?.[1];
export const jobPath = (id: string) => `projects/_forgeline/jobs/${id}.md`;

/** The nodes that a project has visited. */
export function trailOf(tree: Tree, project: string): string[] {
  return nodesIn(tree.get(`projects/${project}/_progress.md`));
}

export function nodesIn(progress = ""): string[] {
  const [, trail = ""] = progress.split("\ntrail:");
  return [...trail.matchAll(/^ {2}- node: (\w+)/gm)].map(([, node = ""]) => node);
}

export function projectsIn(tree: Tree): string[] {
  return [...tree.keys()].flatMap((path) => /^projects\/([^/]+)\/project\.md$/.exec(path)?.[1] ?? []);
}

/** The live records of one kind. */
export function recordsIn(tree: Tree, table: string): { id: string; text: string }[] {
  const folder = `projects/_forgeline/${table}/`;
  const records: { id: string; text: string }[] = [];
  for (const [path, text] of tree)
    if (path.startsWith(folder)) records.push({ id: path.slice(folder.length, -3), text });
  return records;
}

export function gatesIn(tree: Tree) {
  return recordsIn(tree, "gates").map(({ id, text }) => ({
    id,
    marker: keyOf(text, "marker") ?? "",
    reason: keyOf(text, "reason"),
    project: keyOf(text, "project"),
    thread: Number(keyOf(text, "pull") ?? keyOf(text, "issue")),
    approvals: Number(keyOf(text, "approvals")),
  }));
}
