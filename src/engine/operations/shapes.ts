import { posix } from "node:path";
import { runInNewContext } from "node:vm";
import { isModule, toolsFolder } from "../../agent/extensions/grants.ts";
import type { WorkflowNode } from "../../core/definitions.ts";
import { Failure, messageOf } from "../../core/failure.ts";
import { projectFile, recordFile, SETTINGS_FILE } from "../../core/layout.ts";
import { kindOf } from "../../core/nodes/kinds.ts";
import { exitsOf } from "../../core/projects/node-exits.ts";
import { allSchedules } from "../../core/schedules/all-schedules.ts";
import { titleOf } from "../../core/title.ts";
import { readDocument, readYaml } from "../../files/document.ts";
import { TOOL_NAMES } from "../../files/tool-names.ts";
import type { Snapshot } from "../../store/snapshot.ts";

const MOST_MATCH_MS = 2000;

/** Something that has a name in this repository, and where it is written down. */
export interface Shape {
  kind: "bot" | "workflow" | "node" | "skill" | "tool" | "schedule" | "project" | "gate";
  id: string;
  file: string;
  line: number;
  summary: string;
}

export const shapeRow = ({ kind, id, file, line, summary }: Shape) => [kind, id, `${file}:${line}`, summary];

export async function listShapes(snapshot: Snapshot, grep?: string): Promise<Shape[]> {
  const { definitions, state, root } = snapshot;
  const workflows = [...definitions.workflows.values()];
  const described = (kind: Shape["kind"], all: Iterable<{ id: string; file: string; description?: string }>) =>
    [...all].map(({ id, file, description = "" }) => shape(kind, id, file, 1, description));
  const shapes = [
    ...described("bot", definitions.bots.values()),
    ...described("workflow", workflows),
    ...workflows.flatMap(({ id, file, nodes }) =>
      [...nodes.values()].map((node) => shape("node", `${id}/${node.id}`, file, node.line, describeNode(node))),
    ),
    ...described("skill", definitions.skills.values()),
    ...(await builtInTools(snapshot)),
    ...(await moduleTools(snapshot)),
    ...(await serverTools(snapshot)),
    ...[...allSchedules(definitions, state.schedules).values()].map(({ id, source, line = 1, cron, enabled, task }) => {
      const file = source === "settings" ? SETTINGS_FILE : `${root}/${recordFile("schedules", id)}`;
      return shape("schedule", id, file, line, `${cron}${enabled ? "" : ", disabled"}: ${task}`);
    }),
    ...[...state.projects.values()].map(({ id, status, workflow, phase, title }) =>
      shape("project", id, `${root}/${projectFile(id)}`, 1, `${status} at ${workflow}/${phase}: ${title}`),
    ),
    ...[...state.gates.values()].map(({ id, reason, title }) =>
      shape("gate", id, `${root}/${recordFile("gates", id)}`, 1, `${reason}: ${title}`),
    ),
  ];
  return grep === undefined ? shapes : matching(shapes, grep);
}

function shape(kind: Shape["kind"], id: string, file: string, line: number, summary: string): Shape {
  return { kind, id, file, line, summary: titleOf(summary.replace(/\s+/g, " "), 120) };
}

function describeNode(node: WorkflowNode): string {
  const { title, text } = kindOf(node).looks;
  const targets = [...new Set(exitsOf(node).map(({ to }) => to))].join(", ") || "the end";
  return text ? `${title(node)}, then ${targets}: ${text(node)}` : title(node);
}

/** A built-in tool has no file here, so it is placed where a bot first names it. */
async function builtInTools({ definitions, readDefinition }: Snapshot): Promise<Shape[]> {
  const lines = new Map<string, number>();
  const shapes: Shape[] = [];
  for (const name of TOOL_NAMES) {
    const holders = [...definitions.bots.values()].filter(({ tools }) => tools.includes(name));
    const file = holders[0]?.file;
    if (!file) continue;
    if (!lines.has(file)) {
      const document = readDocument(file, (await readDefinition(file)) ?? new Uint8Array());
      lines.set(file, document.value?.lineOf(["tools"]) ?? 1);
    }
    const summary = `built in, granted to ${holders.map(({ id }) => id).join(", ")}`;
    shapes.push(shape("tool", name, file, lines.get(file) ?? 1, summary));
  }
  return shapes;
}

/** Listing runs no module, so one that computes its name goes by its file's. */
async function moduleTools({ definitions, defined, readDefinition }: Snapshot): Promise<Shape[]> {
  const shapes: Shape[] = [];
  for (const file of defined.keys()) {
    if (!file.startsWith(`${toolsFolder(definitions.settings)}/`) || !isModule(file)) continue;
    const code = String(await readDefinition(file));
    const exported = code.search(/\bexport\s+default\b|\bas\s+default\b|\bmodule\.exports\s*=/);
    if (exported < 0) continue;
    const quoted = (key: string) => {
      const found = [
        ...code.matchAll(new RegExp(`\\b${key}["']?\\s*:\\s*(["'\`])([^\\n]{1,1000}?)\\1(?=\\s*[,}])`, "g")),
      ];
      return found.find(({ index }) => index > exported) ?? found[0];
    };
    const name = quoted("name");
    const line = code.slice(0, name?.index ?? exported).split("\n").length;
    shapes.push(shape("tool", name?.[2] ?? posix.parse(file).name, file, line, quoted("description")?.[2] ?? ""));
  }
  return shapes;
}

async function serverTools({ definitions: { settings }, readDefinition }: Snapshot): Promise<Shape[]> {
  const document = readYaml(SETTINGS_FILE, (await readDefinition(SETTINGS_FILE)) ?? new Uint8Array()).value;
  return Object.entries(settings.mcpServers).map(([id, { kind }]) =>
    shape("tool", id, SETTINGS_FILE, document?.lineOf(["mcp_servers", id]) ?? 1, `MCP server, over ${kind}`),
  );
}

function matching(shapes: Shape[], grep: string): Shape[] {
  try {
    const pattern = new RegExp(grep, "i");
    const filter = () => shapes.filter((each) => pattern.test(shapeRow(each).join(" ")));
    // Only a script's timeout can stop a pattern that backtracks without end.
    return runInNewContext("filter()", { filter }, { timeout: MOST_MATCH_MS });
  } catch (error) {
    if (error instanceof SyntaxError) throw new Failure(`${messageOf(error)}. Put \\ before a symbol that is text.`);
    throw new Failure(`The pattern took over ${MOST_MATCH_MS / 1000} s to match. Use a simpler one.`);
  }
}
