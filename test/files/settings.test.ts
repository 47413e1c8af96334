import { expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../../src/core/default-settings.ts";
import { readSettings } from "../../src/files/settings.ts";
import { bytes, said } from "./world.ts";

const read = (yaml: string) => readSettings("forgeline.yml", bytes(yaml));

test("no file, an empty file and a file of comments are the defaults", () => {
  for (const parsed of [readSettings("forgeline.yml", undefined), read(""), read("# a\n"), read("---\nlimits:\n")]) {
    expect(parsed).toStrictEqual({ value: DEFAULT_SETTINGS, problems: [] });
  }
});

test("every key is read", () => {
  const { value } = read(`
model: local:qwen
providers:
  local: { base_url: "http://127.0.0.1:8080/v1", api_key_env: LOCAL_KEY }
models:
  local:qwen: { input_price: 0, output_price: 0.5, context_window: 32000 }
state: { branch: forgeline-state, path: ./work//state/ }
handoff: Inline
approvers: ["@Alice", bob]
setup: { run: npm ci, secrets: [NPM_TOKEN], hosts: [example.com] }
check: npm test
sandbox: { hosts: "*.example.com" }
limits: { attempts: 1, timeout: 1h, usd_per_day: 0, spawn_depth: 1, spawns: 0 }
leader: boss
definitions: ./ops/squad/
bot_folders: [./.claude/agents/, .github/agents]
mcp_servers:
  notes: { command: node, args: [notes.js, 8], env: NOTES_KEY }
  wiki: { url: "https://example.com/mcp", token_env: WIKI_TOKEN }
transcripts: { tool_results: true }
`);
  expect(value).toStrictEqual({
    model: "local:qwen",
    providers: { local: { baseUrl: "http://127.0.0.1:8080/v1", apiKeyEnv: "LOCAL_KEY" } },
    models: { "local:qwen": { inputPrice: 0, outputPrice: 0.5, contextWindow: 32000 } },
    state: { branch: "forgeline-state", path: "work/state" },
    handoff: "inline",
    approvers: ["alice", "bob"],
    setup: { run: "npm ci", secrets: ["NPM_TOKEN"], hosts: ["example.com"] },
    check: { run: "npm test", secrets: [], hosts: [] },
    sandbox: { kind: "isolated", hosts: ["*.example.com"] },
    limits: { ...DEFAULT_SETTINGS.limits, attempts: 1, timeoutMs: 3_600_000, usdPerDay: 0, spawnDepth: 1, spawns: 0 },
    leader: "boss",
    home: "ops/squad",
    botFolders: [".claude/agents", ".github/agents"],
    mcpServers: {
      notes: { kind: "stdio", command: "node", args: ["notes.js", "8"], env: ["NOTES_KEY"] },
      wiki: { kind: "http", url: "https://example.com/mcp", tokenEnv: "WIKI_TOKEN" },
    },
    keepToolResults: true,
    channels: {},
    schedules: [],
  });
  expect(read("sandbox: none").value.sandbox).toEqual({ kind: "none" });
});

test("all problems come at once, and a misspelt limit is one of them", () => {
  const parsed = read(`modle: a:b
limits:
  usd_per_dya: 1
  timeout: 30
  parallel_jobs: 0
check: { run: npm test, secrets: [A] }
sandbox: off
`);
  expect(parsed.value).toBeUndefined();
  expect(said(parsed)).toEqual(
    [
      /^1: .*"model"\?/,
      /^3: .*"usd_per_day"\?/,
      /^4: .*unit/,
      /^5: .*at least 1/,
      /^6: .*not allowed/,
      /^7: .*"none"/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test.each([
  ["path", [".", "", "..", "a/../..", "/tmp", "C:\\a", ".git", "a/.GIT/b", ".github/x", "a/../Bots"]],
  ["branch", ["", "forgeline", "forgeline/a", "a b", "a..b", "-a", "a.lock", "a/", "/a", "a//b", "HEAD", "a@{1}"]],
])("an unfit state.%s is refused", (key, values) => {
  expect(values.filter((typed) => read(`state: { ${key}: '${typed}' }`).value)).toEqual([]);
});

test("a key pasted in place of its variable's name is not repeated in the message", () => {
  const [message] = said(read("providers:\n  a: { api_key_env: dummy-value }"));
  expect(message).toMatch(/^2: .*name of an environment variable/);
  expect(message).not.toContain("dummy-value");
});

test.each([
  ["definitions: .github/squad", /a folder inside the repository/],
  ["definitions: ops\nstate: { path: OPS/work }", /"definitions" cannot hold "ops", which overlaps the state folder/],
  ["definitions: ops/squad\nbot_folders: [ops]", /overlaps ops\/squad\//],
  ["bot_folders: [Bots/more]", /overlaps bots\//],
  ["bot_folders: [.]", /a folder inside the repository/],
  ["bot_folders: [../agents]", /a folder inside the repository/],
  ["bot_folders: [projects/agents]", /overlaps the state folder/],
  ["mcp_servers: { files: { command: x } }", /built-in tool or group/],
  ["mcp_servers: { a__b: { command: x } }", /single - or _/],
  ["mcp_servers: { a: { args: [x] } }", /command" is missing/],
  ["mcp_servers: { a: { command: x, env: [KEY=value] } }", /name of an environment variable/],
])("%j is refused", (text, message) => {
  expect(read(text)).toEqual({ problems: [expect.objectContaining({ message: expect.stringMatching(message) })] });
});
