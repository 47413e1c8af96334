import * as v from "valibot";
import { defineTool } from "../../agent/tools/define-tool.ts";
import type { Desk } from "../agents/desk.ts";
import { listShapes, shapeRow } from "../operations/shapes.ts";

export function shapesTool(desk: Desk) {
  return defineTool({
    name: "shapes",
    description:
      'Lists the bots, workflows, nodes, skills, tools, schedules, projects and gates, each as "kind id file:line summary". `grep` is a regular expression that a line must match.',
    input: v.object({ grep: v.optional(v.string()) }),
    async run({ grep }) {
      const shapes = await listShapes(await desk.around.read({ fetch: false }), grep);
      return shapes.map((shape) => shapeRow(shape).join(" ")).join("\n") || "Nothing matches.";
    },
  });
}
