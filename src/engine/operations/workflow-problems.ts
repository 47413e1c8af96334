import type { Workflow } from "../../core/definitions.ts";
import type { Problem } from "../../core/problem.ts";
import { canEndAt, exitsOf } from "../../core/projects/node-exits.ts";
import { suggest } from "../../core/suggest.ts";
import { botIdOf } from "../../files/bot-id.ts";
import { readYaml } from "../../files/document.ts";
import { definitionFiles } from "../../store/gather-definitions.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** A loop with no way out, reported at its first node. A project there runs until a bound stops it. */
export function endlessLoop({ file, nodes }: Workflow): Problem[] {
  const ending = new Set([...nodes.values()].filter(canEndAt).map(({ id }) => id));
  for (let known = 0; known < ending.size;) {
    known = ending.size;
    for (const node of nodes.values()) if (exitsOf(node).some(({ to }) => ending.has(to))) ending.add(node.id);
  }
  const trapped = [...nodes.values()].filter(({ id }) => !ending.has(id));
  if (!trapped[0]) return [];
  const names = trapped.map(({ id }) => `"${id}"`).slice(0, 10);
  const message = `No way leads from ${names.join(", ")} to an end. Add a branch to a node with "terminal: true".`;
  return [{ file, line: trapped[0].line, severity: "warning", message }];
}

/** A workflow with an error is left out of the definitions, so its bots have not been looked up. */
export async function botsOfBrokenWorkflows({ definitions, defined, readDefinition }: Snapshot): Promise<Problem[]> {
  const { home } = definitions.settings;
  const files = definitionFiles(defined, home);
  const bots = [
    ...definitions.bots.keys(),
    ...files.filter(({ kind }) => kind === "bot").map(({ path }) => botIdOf(path, home)),
  ];
  const sound = [...definitions.workflows.values()].map(({ file }) => file);
  const problems: Problem[] = [];
  for (const { kind, path: file } of files) {
    if (kind !== "workflow" || sound.includes(file)) continue;
    const { value: document } = readYaml(file, (await readDefinition(file)) ?? new Uint8Array());
    if (!document) continue;
    const nodes = Object.entries<{ bot?: unknown } | undefined>(Object(document.data.nodes));
    for (const { bot, path } of [
      { bot: document.data.bot, path: ["bot"] },
      ...nodes.map(([id, node]) => ({ bot: node?.bot, path: ["nodes", id, "bot"] })),
    ]) {
      if (typeof bot !== "string" || bots.includes(bot.trim())) continue;
      const message = `There is no bot ${JSON.stringify(bot)}. ${suggest(bot, [...new Set(bots)])}`;
      problems.push({ file, line: document.lineOf(path), severity: "error", message });
    }
  }
  return problems;
}
