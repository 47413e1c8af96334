import { ANY_WORKFLOW, type Workflow } from "../../core/definitions.ts";
import type { Problem } from "../../core/problem.ts";
import { canEndAt, exitsOf } from "../../core/projects/node-exits.ts";
import { suggest } from "../../core/suggest.ts";
import { botIdOf } from "../../files/bot-id.ts";
import { type Document, readYaml } from "../../files/document.ts";
import { readWorkflowParts, workflowIdOf } from "../../files/workflow.ts";
import { definitionFiles } from "../../store/gather-definitions.ts";
import type { Snapshot } from "../../store/snapshot.ts";

/** A workflow with an error is left out of the definitions, so what it names in other files has not been looked up. */
export async function workflowProblems({ definitions, defined, readDefinition }: Snapshot): Promise<Problem[]> {
  const { home } = definitions.settings;
  const files = definitionFiles(defined, home);
  const pathsOf = (wanted: string) => files.filter(({ kind }) => kind === wanted).map(({ path }) => path);
  const bots = [...new Set([...definitions.bots.keys(), ...pathsOf("bot").map((path) => botIdOf(path, home))])];
  const awaitable = [...pathsOf("workflow").map(workflowIdOf), ANY_WORKFLOW];
  const sound = [...definitions.workflows.values()];
  const problems = sound.flatMap(endlessLoop);
  for (const file of pathsOf("workflow")) {
    if (sound.some((workflow) => workflow.file === file)) continue;
    const { value: document } = readYaml(file, (await readDefinition(file)) ?? new Uint8Array());
    if (!document) continue;
    const { nodes, on = [] } = readWorkflowParts(file, document);
    problems.push(...endlessLoop({ file, nodes }), ...unknownBots(file, document, bots));
    for (const { workflow, line } of on.filter(({ workflow }) => !awaitable.includes(workflow))) {
      const message = `There is no workflow "${workflow}" to wait for. ${suggest(workflow, awaitable)}`;
      problems.push({ file, line, severity: "error", message });
    }
  }
  return problems;
}

/** A loop with no way out, reported at its first node. A project there runs until a bound stops it. */
function endlessLoop({ file, nodes }: Pick<Workflow, "file" | "nodes">): Problem[] {
  const ending = new Set([...nodes.values()].filter(canEndAt).map(({ id }) => id));
  // A node that could not be read may well be the way out.
  const leadsOut = ({ to }: { to: string }) => ending.has(to) || !nodes.has(to);
  for (let known = -1; known < ending.size;) {
    known = ending.size;
    for (const node of nodes.values()) if (exitsOf(node).some(leadsOut)) ending.add(node.id);
  }
  const trapped = [...nodes.values()].filter(({ id }) => !ending.has(id));
  if (!trapped[0]) return [];
  const names = trapped.map(({ id }) => `"${id}"`).slice(0, 10);
  const message = `No way leads from ${names.join(", ")} to an end. Add a branch to a node with "terminal: true".`;
  return [{ file, line: trapped[0].line, severity: "warning", message }];
}

function unknownBots(file: string, { data, lineOf }: Document, bots: string[]): Problem[] {
  const nodes = Object.entries<{ bot?: unknown } | undefined>(Object(data.nodes));
  return [
    { bot: data.bot, path: ["bot"] },
    ...nodes.map(([id, node]) => ({ bot: node?.bot, path: ["nodes", id, "bot"] })),
  ].flatMap(({ bot, path }): Problem[] => {
    if (typeof bot !== "string" || bots.includes(bot.trim())) return [];
    const message = `There is no bot ${JSON.stringify(bot)}. ${suggest(bot, bots)}`;
    return [{ file, line: lineOf(path), severity: "error", message }];
  });
}
