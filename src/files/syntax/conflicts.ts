import { Flaw, lineAt } from "./flaw.ts";

const UNRESOLVED = "There is an unresolved merge conflict here. Keep one side, and delete the marker lines.";

export function refuseConflictInYaml(source: string, firstLine: number): void {
  const marker = /(?<=^|\n)(?:<{7}|={7}|>{7})(?=\s|$)/.exec(source);
  if (marker) throw new Flaw(firstLine - 1 + lineAt(source, marker.index), UNRESOLVED);
}

/** Markdown may underline a heading with `=======` or quote a conflict, so only a whole block outside code counts. */
export function refuseConflictInMarkdown(body: string, firstLine: number): void {
  if (!body.includes("<<<<<<<")) return;
  let fence: string | undefined;
  let opened: number | undefined;
  let divided = false;
  for (const [index, line] of body.split("\n").entries()) {
    const ticks = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (ticks && !fence) fence = ticks;
    else if (fence && ticks?.startsWith(fence) && line.trim() === ticks) fence = undefined;
    else if (!fence && /^<{7}( |$)/.test(line)) opened ??= index;
    else if (opened !== undefined && line === "=======") divided = true;
    else if (opened !== undefined && divided && /^>{7}( |$)/.test(line)) throw new Flaw(firstLine + opened, UNRESOLVED);
  }
}
