import { applyPatch, parsePatch, reversePatch } from "diff";
import * as v from "valibot";
import type { Worktree } from "../../workspace/workspaces.ts";
import type { Tool } from "../tool.ts";
import { defineTool } from "../tools/define-tool.ts";
import type { WriteRules } from "../tools/write-rules.ts";
import { holdsLinks, type Link, linksIn, placesOf } from "./links.ts";

export function checkLinksTool(worktree: Worktree): Tool {
  return defineTool({
    name: "checkLinks",
    description:
      "Lists the markdown links and navigation entries that this branch has broken. Anchors are not checked.",
    input: v.object({}),
    run: async () => (await brokenLinks(worktree)).join("\n") || "This branch has broken no link.",
  });
}

/**
 * A sentence for each link that the branch's moves, deletions or new text have broken.
 * With `rules`, those in files that the bot may not change are left out.
 */
export async function brokenLinks(worktree: Worktree, rules?: WriteRules): Promise<string[]> {
  const changes = new Map((await worktree.changes("branch")).map(({ path, change }) => [path, change]));
  if (changes.size === 0) return [];
  const files = (await worktree.files()).filter((path) => changes.get(path) !== "deleted");
  const deleted = [...changes.keys()].filter((path) => changes.get(path) === "deleted");
  const now = await textsNow(worktree);
  const before = new Map(now);
  for (const [path, change] of changes) {
    if (change === "added") before.delete(path);
    else if (holdsLinks(path)) before.set(path, await textBefore(worktree, path, now.get(path) ?? ""));
  }
  const isThere = placesOf(files, now);
  const wasThere = placesOf([...files.filter((path) => changes.get(path) !== "added"), ...deleted], before);
  const brokenBefore = (path: string) => linksIn(path, before.get(path) ?? "").filter((link) => !wasThere(link));
  // A page that was moved brings along the links that were broken in it.
  const inherited = deleted.filter(holdsLinks).flatMap(brokenBefore);

  const canBreakOthers = deleted.length > 0;
  return [...now].flatMap(([path, text]) => {
    if (!(changes.has(path) || canBreakOthers) || rules?.refusal(path)) return [];
    const broken = linksIn(path, text).filter((link) => !isThere(link) && (link.isCertain || wasThere(link)));
    if (broken.length === 0) return [];
    const old = changes.get(path) === "added" ? inherited : brokenBefore(path);
    return broken
      .filter((link) => wasThere(link) || !old.some((other) => isSameLink(link, other)))
      .map(({ line, written }) => `${path}:${line}: "${written}" leads to no file. Correct it or remove it.`);
  });
}

function isSameLink(one: Link, other: Link): boolean {
  return one.written === other.written || one.targets[0] === other.targets[0];
}

async function textsNow(worktree: Worktree): Promise<Map<string, string>> {
  const sources = [...(await worktree.sources("now"))].filter(
    ([path, { mode }]) => holdsLinks(path) && mode.startsWith("100"),
  );
  const texts = await worktree.texts(sources.map(([, { id }]) => id));
  return new Map(sources.map(([path, { id }]) => [path, texts.get(id) ?? ""]));
}

async function textBefore(worktree: Worktree, path: string, text: string): Promise<string> {
  const [patch] = parsePatch(await worktree.diff("branch", [path]));
  return (patch && applyPatch(text, reversePatch(patch))) || "";
}
