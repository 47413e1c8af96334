import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readBot } from "../../src/files/bot.ts";
import { readWorkflow } from "../../src/files/workflow.ts";
import { call, cliIn, finish, GREET, newSquad } from "../support/cli.ts";
import { commandIn } from "../support/command-line.ts";
import { scratch } from "../support/scratch.ts";

const SKILLS = {
  "bots/skills/release/SKILL.md":
    "\uFEFF---\r\ndescription: Cut a release.\r\n---\r\nTag it, then write the changelog.\r\n",
  "bots/skills/release/notes/list.md": "1. Tag.\n",
  "bots/skills/changelog/SKILL.md": "---\ndescription: Say what is new.\n---\nBe brief.\n",
};
const ids = ({ skills }) => skills.map(({ id }) => id);

test("shapes points at the line that defines each thing, and runs no tool module", async () => {
  const squad = await newSquad({
    settings:
      "mcp_servers:\n  notes: { command: notes-server }\nschedules:\n  - { id: news, cron: '@monthly', bot: worker, task: Tell. }",
    files: {
      ...GREET,
      ...SKILLS,
      "bots/tools/shop/price.js":
        'process.exit(9);\nexport default {\n  name: "get_price",\n  description: "A price.",\n};\n',
      "bots/tools/shop/helper.js": 'export const shop = { name: "Shop" };\n',
    },
  });
  await squad.ok("run");
  writeFileSync(join(squad.dir, "bots/unsaved.md"), "You are new.\n");
  const { shapes } = await squad.ok("shapes");
  const lines = shapes.map(({ kind, id, file, line }) => [`${kind} ${id}`, squad.read(file).split("\n")[line - 1]]);
  expect(Object.fromEntries(lines)).toMatchObject({
    "bot unsaved": "You are new.",
    "workflow project": "name: project",
    "node project/ship": expect.stringContaining("  ship:"),
    "skill changelog": "---",
    "tool writeFile": "tools: [readFile, writeFile]",
    "tool get_price": '  name: "get_price",',
    "tool notes": "  notes: { command: notes-server }",
    "schedule news": expect.stringContaining("id: news"),
    "project greet": "---",
    "gate greet-2-approval": "---",
  });
  expect(shapes.filter(({ file }) => file.endsWith("helper.js"))).toEqual([]);

  const [gates, wrong, slow] = await Promise.all(
    ["^NODE .* gate,", "(", "(.*)*(.*)*#"].map((pattern) => squad.json("shapes", "--grep", pattern)),
  );
  expect(gates.shapes.map(({ id }) => id)).toEqual(["project/approval", "project/ship"]);
  expect(wrong.error).toContain("Invalid regular expression");
  expect(slow.error).toContain("Use a simpler one");
});

test("a bot with the knowledge tools reads the shapes", async () => {
  const squad = await newSquad({
    files: { "bots/guide.md": "---\ntools: [knowledge]\n---\nYou know the way.\n" },
    reply: ({ turn }) => (turn === 0 ? call("shapes", { grep: "/plan " }) : finish()),
  });
  await squad.ok("spawn", "guide", "Where is the plan made?", "--sync");
  const { content } = squad.model.requests[1].body.messages.at(-1);
  expect(content).toBe("node project/plan bots/workflows/project.yaml:5 worker, then approval: Write a plan.");
});

test("skills are listed before the guides, found by their words and loaded with their files", async () => {
  const own = { "bots/skills/squad/SKILL.md": "---\ndescription: Ours.\n---\nAsk first.\n" };
  const { json } = await newSquad({ files: { ...SKILLS, ...own } });
  const [list, found, release, file, outside, replaced, slip] = await Promise.all([
    json("skill", "list"),
    json("skill", "search", "ChangeLog"),
    json("skill", "load", "release"),
    json("skill", "load", "release", "notes/list.md"),
    json("skill", "load", "release", "../../worker.md"),
    json("skill", "load", "squad"),
    json("skill", "load", "stepmode"),
  ]);
  expect(ids(list)).toEqual(["changelog", "release", "squad", "step-mode", "write-a-bot", "write-a-workflow"]);
  expect(ids(found)).toEqual(["changelog", "release"]);
  expect(release.skill.text).toBe("Tag it, then write the changelog.\n\nThis skill's files: notes/list.md");
  expect(file.skill.text).toBe("1. Tag.\n");
  expect(outside.error).toContain("has no file");
  expect(replaced.skill).toMatchObject({ built_in: false, text: "Ask first." });
  expect(slip.error).toContain('Did you mean "step-mode"?');
});

test("a guide loads outside a repository, and where the settings are broken", async () => {
  const broken = await newSquad({ settings: "limits: [", files: SKILLS });
  for (const cli of [cliIn(scratch()), broken])
    expect((await cli.run(["skill", "load", "step-mode"])).stdout).toMatch(/Resume before.*Delegate.*Skip no node/s);
  expect((await broken.json("skill", "load", "release")).error).toContain("until forgeline.yml is fixed");
});

test("the package hands out the on-call workflow, ready to save", async () => {
  const { stdout } = await cliIn(scratch()).run(["skill", "load", "write-a-workflow", "on-call.yaml"]);
  const read = readWorkflow("bots/workflows/on-call.yaml", Buffer.from(stdout));
  expect(read).toMatchObject({ problems: [], value: { start: "probe", single: true } });
});

test("every command and file that a guide shows is one that this version takes", () => {
  const folder = join(import.meta.dirname, "../../templates/guides");
  const all = readdirSync(folder)
    .map((id) => readFileSync(join(folder, id, "SKILL.md"), "utf8"))
    .join("\n");
  const commands = all.match(/(?<=`)forgeline (?!flow`)[^`]+(?=`)/g);
  expect(commands.length).toBeGreaterThan(10);
  for (const line of commands) expect(commandIn(line), line).toBeDefined();
  const example = (language) => Buffer.from(all.split(`\`\`\`${language}\n`)[1].split("```")[0]);
  expect(readWorkflow("bots/workflows/fix.yaml", example("yaml")).problems).toEqual([]);
  expect(readBot("bots/tester.md", "tester", example("markdown")).problems).toEqual([]);
});
