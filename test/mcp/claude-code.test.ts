import { spawn } from "node:child_process";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { claudeCode } from "../../src/agent/engines/claude-code.ts";
import { engineFolder } from "../../src/agent/engines/install-engine.ts";
import { startEngineModelServer } from "../doubles/engine-model-server.ts";
import { needEngine } from "../engines/world.ts";
import { call, newSquad } from "../support/cli.ts";
import { GIT_ENV, PACKAGE, scratch } from "../support/scratch.ts";

test("Claude Code finds the tools, adds a todo and reads it back", async (context) => {
  needEngine(context, "claude-code");
  const squad = await newSquad();
  const replies = [
    call("mcp__forgeline__todo_add", { title: "Sweep the floor", priority: "high" }),
    call("mcp__forgeline__todo_list", { status: ["open"] }),
    { text: "It is on the list." },
  ];
  const model = await startEngineModelServer("messages", () => replies[model.requests.length - 1] ?? replies.at(-1));
  onTestFinished(model.close);

  const folder = engineFolder("claude-code", resolve(import.meta.dirname, "../../.tools/engines"));
  const forgeline = { command: process.execPath, args: [join(PACKAGE, "dist/cli.js"), "mcp"] };
  const args = [
    ...[join(folder, "node_modules", claudeCode.package, claudeCode.launcher), "--print", "Add a todo.", "--bare"],
    ...["--strict-mcp-config", "--mcp-config", JSON.stringify({ mcpServers: { forgeline } })],
    ...["--permission-mode", "dontAsk", "--tools", "", "--allowedTools", "mcp__forgeline"],
  ];
  const env = {
    ...GIT_ENV,
    PATH: process.env.PATH,
    HOME: scratch(),
    ANTHROPIC_BASE_URL: model.url.replace(/\/v1$/, ""),
    ANTHROPIC_API_KEY: "dummy-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    ENABLE_TOOL_SEARCH: "false",
  };
  const child = spawn(process.execPath, args, { cwd: squad.dir, env, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());

  expect(await text(child.stdout)).toContain("It is on the list.");
  expect(model.requests[0].tools).toContain("mcp__forgeline__status");
  expect(model.requests[0].tools).not.toContain("mcp__forgeline__approve");
  const results = model.requests.at(-1).body.messages.flatMap(({ content }) => content);
  expect(JSON.stringify(results.findLast(({ type }) => type === "tool_result"))).toMatch(/todos.*Sweep the floor/);
  expect((await squad.ok("todo", "list")).todos).toMatchObject([{ title: "Sweep the floor", status: "open" }]);
});
