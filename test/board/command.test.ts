import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { layOut } from "../../src/board/lay-out.ts";
import { readWorkflow } from "../../src/files/workflow.ts";
import { corpus } from "../files/world.ts";
import { busyDay, squadWith } from "./world.ts";

test("the board leaves the checkout clean, and --out replaces only a board", async () => {
  const cli = squadWith({ ...busyDay(), "notes.html": "<p>Mine</p>" });
  expect((await cli.ok("board")).file).toBe(join(cli.dir, ".git/forgeline/board.html"));
  expect(cli.git("status", "--porcelain")).toBe("");

  await cli.ok("board", "--out", "site/index.html");
  await cli.ok("todo", "add", "Water the plants", "--for", "human");
  await cli.ok("board", "--out", "site/index.html");
  expect(cli.read("site/index.html")).toContain("Water the plants");
  expect((await cli.json("board", "--out", "notes.html")).error).toContain("is not a board");
  expect(cli.read("notes.html")).toBe("<p>Mine</p>");
  expect((await cli.json("board", "--out", "site")).error).toContain("Give --out another file");
});

const shipped = ["project", "quick", "deliver"].map((name) => ({
  file: `${name}.yaml`,
  content: readFileSync(new URL(`../../bots/workflows/${name}.yaml`, import.meta.url)),
}));

test.each([...shipped, ...corpus("flowforge").filter(({ file }) => /\.ya?ml$/.test(file))])(
  "$file is laid out with every node and edge inside the drawing, and no node on another",
  ({ file, content }) => {
    const workflow = readWorkflow(file, content).value;
    const { width, height, nodes, edges } = layOut(workflow);
    expect(nodes).toHaveLength(workflow.nodes.size);
    const corners = nodes.flatMap((node) =>
      [-0.5, 0.5].map((side) => [node.x + side * node.width, node.y + side * node.height]),
    );
    const points = [...corners, ...edges.flatMap((edge) => edge.points)];
    expect(points.filter(([x, y]) => !(x > 0 && x < width && y > 0 && y < height))).toEqual([]);
    const overlap = (a, b) => a !== b && Math.abs(a.x - b.x) < a.width && Math.abs(a.y - b.y) < a.height;
    expect(nodes.filter((a) => nodes.some((b) => overlap(a, b)))).toEqual([]);
  },
);
