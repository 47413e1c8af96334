import { mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { startEngineModelServer } from "../doubles/engine-model-server.ts";
import { DONE, needEngine } from "../engines/world.ts";
import { needsSandbox } from "../sandbox/needs-sandbox.ts";
import { call, MODEL_KEY } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { STOP, squadOn, TASK, WORK } from "./world.ts";

needsSandbox();

const command = "cp prepared made.txt";
const ENGINES = [
  ["claude-code", "messages", call("Bash", { command }), call("mcp__forgeline__finish", DONE)],
  [
    "codex",
    "responses",
    call("exec_command", { cmd: command }),
    { calls: [{ name: "finish", input: DONE, namespace: "mcp__forgeline" }] },
  ],
  ["copilot", "chat", call("bash", { command, description: "Copy" }), call("forgeline-finish", DONE)],
];

test.for(ENGINES)("a bot on %s completes a job, after setup", async ([engine, protocol, ...replies], context) => {
  needEngine(context, engine);
  const server = await startEngineModelServer(protocol, () => replies[server.requests.length - 1]);
  context.onTestFinished(server.close);
  const XDG_CACHE_HOME = scratch();
  mkdirSync(join(XDG_CACHE_HOME, "forgeline"));
  symlinkSync(resolve(import.meta.dirname, "../../.tools/engines"), join(XDG_CACHE_HOME, "forgeline/engines"));
  const files = {
    "forgeline.yml": `model: local:qwen\nproviders:\n  local: { base_url: "${server.url}", api_key_env: MODEL_KEY }\nsetup: echo ready >prepared\n`,
    "bots/worker.md": `---\nname: Worker\ndescription: Works.\nengine: ${engine}\ntools: [readFile, bash]\n---\nWork.\n`,
  };
  const squad = await squadOn({ build: TASK, stop: STOP }, { files });
  const { stderr } = await squad.run(["run"], { env: { XDG_CACHE_HOME } });

  const { gates } = await squad.ok("status");
  expect(gates, stderr).toMatchObject([{ node: "stop", summary: expect.stringContaining(DONE.summary) }]);
  expect(squad.git("diff", "--name-only", `main...${WORK}`)).toBe("made.txt");
  expect(squad.git("show", `${WORK}:made.txt`)).toBe("ready");
  expect(JSON.stringify(server.requests[0].headers)).toContain(MODEL_KEY);
  expect(squad.git("grep", "-h", "-e", "^model:", "-e", "^turns:", "--", "projects")).toBe(
    `turns: 2\nmodel: ${engine} on local:qwen`,
  );
});
