import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { CORPUS } from "../files/world.ts";
import { finish, newSquad } from "../support/cli.ts";
import { bareWorld } from "./world.ts";

const FOLDER = join(CORPUS, "flowforge");
const FILES = existsSync(FOLDER) ? readdirSync(FOLDER) : [];

describe.skipIf(FILES.length === 0)("FlowForge's own workflows, where they are at hand", () => {
  test.each(FILES)("%s can be walked in step mode", async (name) => {
    const { nodes, start } = parse(readFileSync(join(FOLDER, name), "utf8"));
    const { json } = bareWorld({});
    let reply = await json("flow", "run", join(FOLDER, name));
    let expected = start;
    const seen = new Set();
    while (reply.ok && reply.action.type !== "complete") {
      const { task, executor, next, branches = [] } = nodes[expected];
      expect(reply.action).toMatchObject({ node: expected, type: executor === "subagent" ? "spawn" : "prompt" });
      expect(reply.action.task).toContain(task.trim());
      seen.add(expected);
      const index = Math.max(
        0,
        branches.findIndex((branch) => !seen.has(branch.next)),
      );
      expected = next ?? branches[index]?.next;
      reply = await json("flow", "advance", "--result", `Done.\nBranch: ${index + 1}`);
    }
    const canEnd = Object.values(nodes).some(({ terminal }) => terminal);
    if (canEnd) expect([reply.action?.status, expected]).toEqual(["done", undefined]);
    else expect(reply).toMatchObject({ exit_code: 4, action: { gate: { reason: "visits" } } });
  });

  test("one runs unattended", async () => {
    const squad = await newSquad({
      workflow: readFileSync(join(FOLDER, "example-code-contribution.yaml"), "utf8"),
      files: { "bots/project-worker.md": "You do the work.\n", "projects/fix/project.md": "Fix the totals.\n" },
      reply: ({ node }) => finish(node === "test" ? { branch: 1 } : {}),
    });
    expect((await squad.ok("run")).projects).toMatchObject([{ status: "done" }]);
    expect(squad.jobsSeen().map(({ node }) => node)).toEqual(["study", "implement", "test", "submit", "verify"]);
  });
});
