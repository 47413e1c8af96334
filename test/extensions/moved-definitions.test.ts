import { expect, test } from "vitest";
import { call, finish, GREET, newSquad, ONE_JOB, originOf } from "../support/cli.ts";

const TOOL = 'export default { name: "price", description: "A price.", parameters: {}, execute: () => "7 euros" };\n';
const WRITES = ["ops/squad/web/builder.md", "OPS/Squad/tools/more.js", "bots/chat/main.py", "ops/notes.md"];

test("`definitions` moves the bots, workflows, prompts, skills and tools, and the rule that guards them", async () => {
  const squad = await newSquad({
    settings: "definitions: ops/squad",
    files: {
      ...GREET,
      "bots/broken.md": "---\ntools: [\n---\n",
      "ops/squad/web/builder.md": "---\ntools: [writeFile, loadSkill, price]\ninclude: [style]\n---\nYou build.\n",
      "ops/squad/workflows/project.yaml": ONE_JOB.replace("worker", "web/builder"),
      "ops/squad/prompts/style.md": "Keep it short.\n",
      "ops/squad/prompts/SKILLS.md": "Our skills: {skillsList}\n",
      "ops/squad/skills/css/SKILL.md": "---\ndescription: Styling.\n---\nUse grid.\n",
      "ops/squad/tools/price.js": TOOL,
    },
    reply({ turn }) {
      const writes = WRITES.flatMap((path) => call("writeFile", { path, content: "New\n" }).calls);
      return turn === 0 ? { calls: [...call("price", {}).calls, ...writes] } : finish();
    },
  });
  const origin = originOf(squad.dir);
  const cli = origin.clone();

  expect((await cli.ok("validate")).findings).toEqual([]);
  expect((await cli.ok("bot", "list")).bots).toMatchObject([{ id: "web/builder", name: "web/builder" }]);
  await cli.ok("run");

  const { system, results } = squad.model.requests.at(-1);
  expect(system).toMatch(/Keep it short\.\n\nYou build\.\n\nOur skills: - css/);
  expect(results[0]).toContain("7 euros");
  expect(results.slice(1).map((result) => result.includes("defines how bots behave"))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(origin.git("diff", "--name-only", "main...forgeline/greet")).toBe("bots/chat/main.py\nops/notes.md");
});

test("what a command writes there is not kept, even under a write list that covers the folder", async () => {
  const command = "echo Mine > ops/squad/worker.md; echo New > ops/squad/more.md; echo New > ops/notes.md";
  const worker = "---\ntools: [bash]\nwrite: [ops/**]\n---\nYou build.\n";
  const squad = await newSquad({
    settings: "definitions: ops/squad\nsandbox: none",
    files: { ...GREET, "ops/squad/worker.md": worker, "ops/squad/workflows/project.yaml": ONE_JOB },
    reply: ({ turn }) => (turn === 0 ? call("bash", { command }) : finish()),
  });
  const origin = originOf(squad.dir);
  await origin.clone().json("run");

  expect(JSON.stringify(squad.model.requests.at(-1).body)).toContain("ops/squad/more.md defines how bots behave");
  expect(origin.git("log", "--all", "--format=", "--name-only", "--", "ops/squad").split("\n").sort()).toEqual([
    "ops/squad/worker.md",
    "ops/squad/workflows/project.yaml",
  ]);
});
