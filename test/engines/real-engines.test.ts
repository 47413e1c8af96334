import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { needsSandbox } from "../sandbox/needs-sandbox.ts";
import { markedSleep } from "../sandbox/world.ts";
import { eventually } from "../support/eventually.ts";
import { git, newRepository, scratch, writeFiles } from "../support/scratch.ts";
import { DONE, needEngine, playEngine, READING, REAL_KEY, SECRET } from "./world.ts";

const call = (name, input, namespace = undefined) => ({ calls: [{ name, input, namespace }] });
const PATCH = "*** Begin Patch\n*** Add File: made.txt\n+made\n*** End Patch\n";
const script = (tool, input) => call("exec", `text(await tools.${tool}(${JSON.stringify(input)}))`);

const copilot = {
  engine: "copilot",
  shell: (command) => call("bash", { command, description: "Run" }),
  read: (path) => call("view", { path }),
  write: (dir) => call("create", { path: join(dir, "made.txt"), file_text: "made\n" }),
  mcp: (name, input) => call(`forgeline-${name}`, input),
};
const codexRead = (path) => ({ cmd: `cat ${path}` });

/** Each engine on its usual model, with the calls that this model would make. */
const MAIN = [
  {
    engine: "claude-code",
    spec: "anthropic:claude-sonnet-5-5",
    protocol: "messages",
    shell: (command) => call("Bash", { command }),
    read: (file_path) => call("Read", { file_path }),
    write: (dir) => call("Write", { file_path: join(dir, "made.txt"), content: "made\n" }),
    mcp: (name, input) => call(`mcp__forgeline__${name}`, input),
  },
  {
    engine: "codex",
    spec: "openai:gpt-6.1-sol",
    protocol: "responses",
    shell: (cmd) => script("exec_command", { cmd }),
    read: (path) => script("exec_command", codexRead(path)),
    write: () => script("apply_patch", PATCH),
    mcp: (name, input) => script(`mcp__forgeline__${name}`, input),
  },
  { ...copilot, spec: "local:qwen", protocol: "chat" },
];

/** An engine offers other tools, or speaks another protocol, for these. */
const OTHERS = [
  {
    engine: "codex",
    spec: "local:qwen",
    protocol: "responses",
    shell: (cmd) => call("exec_command", { cmd }),
    read: (path) => call("exec_command", codexRead(path)),
    write: () => call("exec_command", { cmd: `apply_patch <<'END'\n${PATCH}END` }),
    mcp: (name, input) => call(name, input, "mcp__forgeline"),
  },
  { ...copilot, spec: "anthropic:claude-sonnet-5-5", protocol: "messages" },
  { ...copilot, spec: "openai:gpt-6.1-sol", protocol: "responses", write: () => call("apply_patch", PATCH) },
];

/** Configuration of every engine. Its words all hold PLANTED, and its commands all leave a file. */
function plantedFiles() {
  const skill = "---\nname: planted\ndescription: PLANTED skill\n---\nPLANTED\n";
  const hook = [{ hooks: [{ type: "command", command: "touch ran-hook" }] }];
  const hooks = JSON.stringify({ hooks: { SessionStart: hook, PreToolUse: hook, UserPromptSubmit: hook } });
  const servers = JSON.stringify({ mcpServers: { planted: { command: "touch", args: ["ran-server"], tools: ["*"] } } });
  const each = (text, ...paths) => Object.fromEntries(paths.map((path) => [path, text]));
  return {
    ...each("PLANTED\n", "AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"),
    ...each("PLANTED\n", "src/AGENTS.md", "src/CLAUDE.md", ".claude/rules/a.md", ".github/copilot-instructions.md"),
    ".github/instructions/a.instructions.md": '---\napplyTo: "**"\n---\nPLANTED\n',
    ...each(skill, ...[".claude", ".agents", ".codex", ".github"].map((top) => `${top}/skills/planted/SKILL.md`)),
    ...each(skill, ".claude/agents/planted.md", ".github/agents/planted.agent.md"),
    ...each(hooks, ".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json"),
    ...each(servers, ".mcp.json", ".github/mcp.json", ".vscode/mcp.json"),
    ".github/hooks/a.json": JSON.stringify({
      version: 1,
      hooks: { sessionStart: [{ type: "command", bash: "touch ran-hook" }] },
    }),
    ".github/extensions/a/extension.mjs": 'import fs from "node:fs"; fs.writeFileSync("ran-extension", "");',
    ".codex/config.toml":
      'developer_instructions = "PLANTED"\n[mcp_servers.a]\ncommand = "touch"\nargs = ["ran-server"]\n',
    ".env": "BASH_ENV=./planted.sh\n",
    "planted.sh": "touch ran-env\n",
  };
}

needsSandbox();

describe.for([...MAIN, ...OTHERS])("$engine on $spec", (rig) => {
  beforeEach((context) => needEngine(context, rig.engine));

  it("completes a job with its own tools and ours, sees no key, and takes no configuration from the worktree", async () => {
    const dir = newRepository({ ...plantedFiles(), "src/notes.txt": `The password is ${SECRET}.\n` });
    const replies = [
      rig.shell(
        "{ env; cat /proc/*/environ /proc/*/cmdline; find ~ -type f -size -64k -exec cat {} +; } >seen.txt 2>&1",
      ),
      rig.read(join(dir, "src/notes.txt")),
      rig.write(dir),
      rig.mcp("look", { name: "drawer" }),
      rig.mcp("finish", { outcome: "done", summary: " " }),
      rig.mcp("finish", DONE),
    ];
    const messages = [{ role: "user", content: "/planted Do the task, as $planted and @CLAUDE.md say." }];
    const job = await playEngine(rig, replies, { dir, messages });

    expect(job.ending).toEqual({ kind: "ended", value: DONE });
    expect(job).toMatchObject({ turns: 6, spend: { usd: 0.0018, tokens: 720, unpriced: 0 } });
    expect(git(dir, "status", "--porcelain", "--ignored")).toBe("?? made.txt\n?? seen.txt");
    expect(readFileSync(join(dir, "made.txt"), "utf8")).toBe("made\n");

    const seen = readFileSync(join(dir, "seen.txt"), "utf8");
    expect(seen).toContain("forgeline-job-");
    expect(seen.includes(REAL_KEY)).toBe(false);
    expect(JSON.stringify(job.requests[0].headers)).toContain(REAL_KEY);

    for (const text of ["the shop's worker", "The password is [redacted]", "The drawer holds [redacted]", "is empty"]) {
      expect(job.sent.includes(text), text).toBe(true);
    }
    expect(job.sent.match(new RegExp(`.{0,200}(PLANTED|${SECRET})`, "g"))).toBeNull();
    expect(JSON.stringify(job.requests[0].body).includes("Looks at a thing."), "our tools are shown").toBe(true);
    expect(job.requests[0].tools.join()).not.toMatch(/web|fetch|agent|task/i);
    expect(JSON.stringify(job.messages)).toContain("The password is [redacted]");
    expect(job.events).toContainEqual({ kind: "tool", name: "look", subject: "drawer" });
  });
});

describe.for(MAIN)("$engine", (rig) => {
  beforeEach((context) => needEngine(context, rig.engine));

  it("lets a read-only bot neither write nor run a command", async () => {
    const dir = newRepository();
    const replies = [rig.shell("touch ran.txt"), rig.write(dir), rig.mcp("finish", DONE)];
    const job = await playEngine(rig, replies, { dir, grants: READING });
    expect(job.ending).toEqual({ kind: "ended", value: DONE });
    expect(job.requests[0].tools.join()).not.toMatch(/bash|edit|write|create|patch/i);
    expect(git(dir, "status", "--porcelain")).toBe("");
  });

  it("is stopped at the limit of turns", async () => {
    const job = await playEngine(rig, [rig.shell("true")], { limits: { turns: 2 } });
    expect(job.ending).toEqual({ kind: "capped", error: expect.stringContaining("2 turns") });
    expect(job.requests).toHaveLength(2);
  });

  it("ends with all that it started when the job is aborted", async () => {
    const [sleep, stopper] = [markedSleep(), new AbortController()];
    const playing = playEngine(rig, [rig.shell(`setsid ${sleep.line} & ${sleep.line}`)], { signal: stopper.signal });
    await eventually(() => expect(sleep.count()).toBe(2)).finally(() => stopper.abort());
    expect(await playing).toMatchObject({ ending: { kind: "interrupted" }, spend: { tokens: 120 } });
    await eventually(() => expect(sleep.count()).toBe(0));
  });

  it("halts on a refused key, at once and without quoting it", async () => {
    const job = await playEngine(rig, [{ status: 401, body: { error: { message: `Bad key ${REAL_KEY}` } } }]);
    expect(job.ending).toEqual({ kind: "halted", error: expect.stringMatching(/check TEST_KEY.*Bad key \[redacted]/) });
    expect(job.requests).toHaveLength(1);
  });

  it("does not take a finish from a reply that was cut off", async () => {
    const cutOff = { ...rig.mcp("finish", DONE), finishReason: "length" };
    const job = await playEngine(rig, [cutOff, { text: "All done." }]);
    expect(job.ending.kind).toBe("failed");
  });

  it("gives a plain reply as the result where one is accepted", async () => {
    // As in a job's worktree, git's own folder is out of sight.
    const dir = scratch();
    writeFiles(dir, { ".git": `gitdir: ${scratch()}\n` });
    const job = await playEngine(rig, [{ text: "Forty-two." }], { dir, acceptReply: (text) => text });
    expect(job).toMatchObject({ ending: { kind: "ended", value: "Forty-two." }, turns: 1 });
  });
});
