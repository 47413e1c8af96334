import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isBuiltIn } from "../../src/agent/models/choose-model.ts";
import { composePrompt } from "../../src/agent/prompt/compose-prompt.ts";
import { writeRules } from "../../src/agent/tools/write-rules.ts";
import { BUILT_IN_PROVIDERS } from "../../src/core/default-settings.ts";
import { validate } from "../../src/engine/operations/validate.ts";
import { CORPUS } from "../files/world.ts";
import { page, snapshotOf } from "./world.ts";

const SKILL = { "bots/skills/brew/SKILL.md": page("description: Makes tea.", "Boil water.") };

async function promptOf(files, { id = "a", tools = [], ...rest } = {}) {
  const snapshot = await snapshotOf(files);
  const given = tools.map((name) => ({ name, description: `Does ${name}.` }));
  const bot = snapshot.definitions.bots.get(id);
  return composePrompt({ ...snapshot, bot, role: "worker", ending: "finish", tools: given, ...rest });
}

async function findings(files) {
  const problems = await validate(await snapshotOf({ "bots/workflows/w.yaml": WORKFLOW, ...files }));
  return problems.map(({ file, line, severity, message }) => `${file}:${line}: ${severity}: ${message}`);
}
const WORKFLOW = "name: w\nstart: done\nnodes:\n  done: { terminal: true }\n";

test("agent files load from the listed folders, and a file in bots/ keeps its name even when broken", async () => {
  const { definitions, problems, defined } = await snapshotOf({
    "forgeline.yml": "bot_folders: [.claude/agents]",
    ".claude/agents/team/scout.agent.md": page("tools: Read, WebFetch\nmodel: llama3:8b"),
    ".claude/agents/a.md": page("tools: Bash"),
    ".claude/agents/b.md": page("tools: Bash"),
    ".claude/agents/README.md": "Our agents.",
    "other/c.md": "Not listed.",
    "projects/quiz/notes.md": "State.",
    "bots/a.md": page("tools: Read"),
    "bots/b.md": page("write:"),
  });
  expect([...definitions.bots.values()].map(({ id, tools, model }) => [id, tools, model])).toEqual([
    ["a", ["readFile"], undefined],
    ["scout", ["readFile", "WebFetch"], undefined],
  ]);
  expect(problems.map(({ severity }) => severity)).toEqual(["error", "warning"]);
  expect([...defined.keys()].filter((path) => !/^(bots|\.claude)\//.test(path))).toEqual(["forgeline.yml"]);
  expect(BUILT_IN_PROVIDERS.filter((name) => !isBuiltIn(name))).toEqual(["scripted"]);
});

test("a folder of agent files is writable only where a bot's list names it", () => {
  const refusal = (write, path) => writeRules({ write, isState: () => false, definitions: ["ai/team"] }).refusal(path);
  expect(refusal(undefined, "AI/Team/a.md")).toMatch(/defines how bots behave/);
  expect(refusal(["ai/**"], "ai/team/a.md")).toMatch(/defines how bots behave/);
  expect([refusal(["ai/team/**"], "ai/team/a.md"), refusal(undefined, "ai/notes.md")]).toEqual([undefined, undefined]);
});

test("fragments come before what includes them, three levels deep, and each once", async () => {
  const prompt = await promptOf({
    "bots/a.md": page("include: [one, deep/three.md]", "Body"),
    "bots/prompts/one.md": page("include: two", "One"),
    "bots/prompts/two.md": page("include: deep/three", "Two"),
    "bots/prompts/deep/three.md": "Three",
  });
  expect(prompt).toMatch(/^Three\n\nTwo\n\nOne\n\nBody\n\n# How a job works/);
});

test.each([
  [
    "a cycle",
    { x: "y", y: "x" },
    /y\.md:2: error: The includes form a cycle: bots\/a\.md > .*x\.md > .*y\.md > .*x\.md/,
  ],
  ["a fourth level", { x: "y", y: "z", z: "w", w: "[]" }, /z\.md:2: error: .*more than 3 levels/],
  ["a missing fragment", { x: "y" }, /x\.md:2: error: The fragment bots\/prompts\/y\.md does not exist/],
  ["a fragment elsewhere", { x: "../a" }, /x\.md:2: error: .*outside bots\/prompts/],
])("%s fails the prompt, and validate reports it once", async (_, includes, message) => {
  const fragments = Object.entries(includes).map(([name, next]) => [
    `bots/prompts/${name}.md`,
    page(`include: ${next}`),
  ]);
  const files = { ...Object.fromEntries(fragments), "bots/a.md": page("include: x"), "bots/b.md": page("include: x") };
  await expect(promptOf(files)).rejects.toMatchObject({ findings: [{ line: 2 }] });
  expect(await findings(files)).toEqual([expect.stringMatching(/error/)]);
  expect((await findings({ ...files, "bots/b.md": "Plain" }))[0]).toMatch(message);
});

test("a role's fragments come in order, with the lists filled in", async () => {
  const files = {
    ...SKILL,
    "bots/a.md": "Body",
    "bots/b.md": page("description: Costs $& {toolsList}"),
    "bots/prompts/SUBAGENT.md": "Child",
    "bots/prompts/SUBAGENTS.md": "{subagentsList}",
    "bots/prompts/TOOLS.md": "{toolsList}",
  };
  const leader = await promptOf(files, { role: "leader", ending: "reply", tools: ["readFile"] });
  expect(leader).toMatch(/^Body\n\n- b: Costs \$& \{toolsList\}\n\n- readFile: Does readFile\.\n\n# Skills/);
  expect(leader).toContain("- brew (bots/skills/brew/SKILL.md): Makes tea.");
  expect(leader).not.toMatch(/`finish`|Boil water/);
  const child = await promptOf(files, { role: "child", guide: { file: "AGENTS.md", text: "Use tabs." } });
  expect(child).toMatch(/^Child\n\nBody\n\nNone\.\n\n# How a job works.*`finish`.*Use tabs\.$/s);
});

test("a worker hears of skills only when it can load one", async () => {
  const bot = { "bots/a.md": "Body" };
  expect(await promptOf({ ...bot, ...SKILL }, { tools: ["loadSkill"] })).toContain("Makes tea.");
  expect(await promptOf({ ...bot, ...SKILL })).not.toContain("# Skills");
  expect(await promptOf(bot, { tools: ["loadSkill"] })).not.toContain("# Skills");
});

test("validate knows custom and MCP tools without running them", async () => {
  expect(
    await findings({
      "forgeline.yml": "mcp_servers: { wiki: { command: none } }\nleader: boss",
      "bots/tools/x/look.js": 'throw new Error(); export default { name: "get_price" };',
      "bots/a.md": page("tools: [getPrice, wiki, mcp__wiki__find, shop__find]"),
    }),
  ).toEqual([
    expect.stringMatching(/^bots\/a.md:2: warning: There is no tool "shop__find"/),
    expect.stringMatching(/^forgeline.yml:2: error: There is no bot "boss"/),
  ]);
});

function corpusAt(folder, prefix) {
  const paths = readdirSync(join(CORPUS, folder), { recursive: true }).filter((path) => path.endsWith(".md"));
  return Object.fromEntries(
    paths.map((path) => [`${prefix}/${path}`, readFileSync(join(CORPUS, folder, path), "utf8")]),
  );
}

test.skipIf(!existsSync(CORPUS))("other products' agents and skills all load, with no error", async () => {
  const [agents, skills] = [corpusAt("agents", ".claude/agents"), corpusAt("skills", "bots/skills")];
  const files = { "forgeline.yml": "bot_folders: .claude/agents", ...agents, ...skills };
  const { definitions } = await snapshotOf(files);
  expect(definitions.bots.size).toBe(Object.keys(agents).length);
  expect([...definitions.skills.values()].filter(({ description }) => description)).toHaveLength(
    Object.keys(skills).length,
  );
  expect((await findings(files)).filter((line) => line.includes(": error: "))).toEqual([]);
});

test.skipIf(!existsSync(CORPUS))("a Squadforge leader's prompt has its lists filled in", async () => {
  const files = { ...corpusAt("squadforge", "bots"), ...corpusAt("squadforge/agents", "bots") };
  const prompt = await promptOf(files, { id: "leader", role: "leader", ending: "reply", tools: ["readFile"] });
  expect(prompt).toMatch(/- researcher: .*- readFile: .*- research-report /s);
  expect(prompt).not.toMatch(/\{\w+List\}/);
});
