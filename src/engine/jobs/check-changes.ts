import type { WriteRules } from "../../agent/tools/write-rules.ts";
import type { Bot } from "../../core/definitions.ts";
import type { SecretFilter } from "../../secrets/secret-filter.ts";
import type { Worktree } from "../../workspace/workspaces.ts";

/** A diff only names such a file, so it is searched whole. */
const BINARY = /^Binary files /m;

const MASK = "[redacted]";

export interface Breach {
  path: string;
  reason: string;
}

/** The job's own changes that must not be committed, however they were made. */
export async function findBreaches(worktree: Worktree, rules: WriteRules, filter: SecretFilter): Promise<Breach[]> {
  const changes = await worktree.changes("job");
  if (changes.length === 0) return [];
  const whole = await worktree.diff("job");
  const added = addedLines(whole);
  const isSuspect = BINARY.test(whole) || added.includes(MASK) || (await filter.find(added)).length > 0;
  const sources = BINARY.test(whole) ? await worktree.sources("now") : undefined;
  // Only the whole diff knows of a move, whose lines are not new.
  const newLines = new Set(added.split("\n"));
  const leakIn = async (path: string) => {
    const diff = await worktree.diff("job", [path]);
    const id = BINARY.test(diff) && sources?.get(path)?.id;
    const lines = addedLines(diff)
      .split("\n")
      .filter((line) => newLines.has(line));
    const text = id ? ((await worktree.texts([id])).get(id) ?? "") : lines.join("\n");
    const [secret] = await filter.find(text);
    if (secret) return `${path} holds what looks like a secret (${secret.what}). Take it out.`;
    const removed = (diff.match(/(?<=^-).*/gm) ?? []).join("\n");
    if (!text.includes(MASK) || (await filter.find(removed)).length === 0) return undefined;
    return `${path} had text that was hidden from you, and now has ${MASK} in its place. Undo that, and edit around it.`;
  };

  const breaches: Breach[] = [];
  for (const { path } of changes) {
    // A conflict has to be resolved wherever it is, or the branch can never be merged.
    const refusal = worktree.conflicts.includes(path) ? undefined : rules.refusal(path);
    const reason = refusal ?? (isSuspect && (await leakIn(path)));
    if (reason) breaches.push({ path, reason });
  }
  return breaches;
}

/** What a job must put right before it may call its work done. */
export async function findFlaws(worktree: Worktree, bot: Bot, rules: WriteRules): Promise<string[]> {
  const links = bot.tools.includes("checkLinks")
    ? await (await import("../../agent/extensions/check-links.ts")).brokenLinks(worktree, rules)
    : [];
  return [...(await findConflictMarkers(worktree)), ...links];
}

/** Conflicts that no marker shows, as in a binary file, and that the job left as they were. One side of each is lost. */
export async function findSilentConflicts(worktree: Worktree): Promise<string[]> {
  if (worktree.conflicts.length === 0) return [];
  const touched = new Set((await worktree.changes("job")).map(({ path }) => path));
  const marked = await findConflictMarkers(worktree);
  return worktree.conflicts.filter((path) => !touched.has(path) && !marked.some((flaw) => flaw.startsWith(`${path} `)));
}

/** It looks at the whole branch, since an attempt that ran out of time may have left markers behind. */
async function findConflictMarkers(worktree: Worktree): Promise<string[]> {
  const files = (await worktree.diff("branch")).split(/^(?=diff --git )/m);
  return files
    .filter((file) => /^\+<{7} /m.test(file) && /^\+>{7} /m.test(file))
    .map((file) => `${/^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(file)?.[1]} still has conflict markers.`);
}

function addedLines(diff: string): string {
  return (diff.match(/(?<=^\+).*/gm) ?? []).join("\n");
}
