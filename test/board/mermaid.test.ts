import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { newProgress } from "../../src/core/records.ts";
import { readWorkflow } from "../../src/files/workflow.ts";
import { drawWorkflow } from "../../src/github/text/draw-workflow.ts";

const at = (...nodes: string[]) => ({
  phase: nodes.at(-1),
  progress: { ...newProgress(), trail: nodes.map((node) => ({ node })) },
});
const chain = (names: string[], condition = "it works") => ({
  start: names[0],
  nodes: new Map(
    names.map((id, index) => [
      id,
      { id, kind: "task", branches: names.slice(index + 1, index + 2).map((next) => ({ condition, next })) },
    ]),
  ),
});
const decoded = (text: string) => text.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code));

test("the lifecycle is drawn whole, with the current node and those before it marked", () => {
  const file = "bots/workflows/project.yaml";
  const workflow = readWorkflow(file, readFileSync(new URL(`../../${file}`, import.meta.url))).value;
  const graph = decoded(drawWorkflow(workflow, at("requirements", "spec", "plan", "plan_eval", "plan_approval")));
  for (const id of workflow.nodes.keys()) expect(graph).toContain(`${id}"`);
  expect(graph.match(/.*:::current/g)).toEqual(['  n4{{"▶ plan_approval"}}:::current']);
  expect(graph.match(/:::visited/g)).toHaveLength(4);
  expect(graph).toContain('n4 -->|"approved"| n5\n  n4 -.->|"changes"| n2');
});

test("no name or condition leaves its label or the code block", () => {
  const pieces = ['"', "]", ")", "|", "`", "```", "\n", "\r", "\u2028", ";", "#", "%%{init:{}}%%", "<b>", "-->", "$$"];
  const words = ["end", "click n0 href", "direction TB", "@bob", "fixes #1", "\\", " ", "é", "🙂"];
  const text = fc.array(fc.constantFrom(...pieces, ...words), { minLength: 1 }).map((parts) => parts.join(""));
  const LABEL = /"(▶ )?([\p{L}\p{N} \u200b]|#\d+;)+"/gu;
  fc.assert(
    fc.property(text, text, (name, condition) => {
      const blocks = fromMarkdown(drawWorkflow(chain(["first", name], condition), at("first", name))).children;
      expect(blocks).toMatchObject([{ type: "code", lang: "mermaid" }]);
      expect(blocks[0].value).not.toMatch(/direction\s/);
      expect(blocks[0].value.replace(LABEL, "L").split("\n").slice(0, -2)).toEqual([
        "flowchart TD",
        "  n0(L):::visited",
        "  n1(L):::current",
        "  n0 -->|L| n1",
      ]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("of a large workflow, the part around the current node is drawn, at a size that fits a gate", () => {
  const names = Array.from({ length: 500 }, (_, index) => `step ${index} ${"?".repeat(30)}`);
  const graph = drawWorkflow(chain(names, "?".repeat(100)), at(names[250]));
  expect(graph.length).toBeLessThan(8100);
  expect(graph).toMatch(/step 249.*▶ step 250.*step 251.*4\d\d more nodes are not drawn/s);
});
