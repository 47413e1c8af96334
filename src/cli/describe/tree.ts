import type { TreeNode } from "../../engine/operations/job-tree.ts";

/** `indent` starts the lines below the node's own. */
export function drawTree({ name, about, failed, opened, children }: TreeNode, indent = ""): string {
  const margin = `${indent}${children.length > 0 ? "│" : " "} > `;
  return [
    `${failed ? "✗ " : ""}${name}  ${about}`.trimEnd(),
    ...(opened?.split(/\r?\n/) ?? []).map((line) => `${margin}${line}`.trimEnd()),
    ...children.map((child, index) => {
      const [branch, below] = index === children.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
      return `${indent}${branch}${drawTree(child, indent + below)}`;
    }),
  ].join("\n");
}
