import { equal } from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { startModelServer } from "../../test/doubles/model-server.ts";
import type { Bench, Case } from "../case.ts";
import { timeOf } from "../time-of.mjs";

/** Prints the mean time of the turns after the first. The warm-up runs fill the conversation. */
const PROGRAM = `
const [entry, baseURL, more] = process.argv.slice(2);
const { forge, OpenRouterLlm } = await import(entry);
const leader = await forge({ llm: new OpenRouterLlm({ apiKey: "dummy-key", baseURL }), model: "acme/small" });
async function turn() {
  const { response, error } = await leader.send("Hello");
  if (response !== "Hello to you.") throw new Error(error);
}
await turn();
const started = performance.now();
for (let count = 0; count < more; count++) await turn();
console.log((performance.now() - started) / more);
await leader.stop();
`;

const turns = (more: number) => async (bench: Bench) => {
  const { dir, env, packageDir } = bench;
  const model = await startModelServer(() => ({ text: "Hello to you." }));
  bench.onClose(model.close);
  mkdirSync(join(dir, "agents"));
  writeFileSync(join(dir, "agents/leader.md"), "You lead.\n");
  writeFileSync(join(dir, "main.mjs"), PROGRAM);
  const entry = pathToFileURL(join(packageDir, "dist/index.js")).href;
  return async () => {
    const child = spawn(process.execPath, ["main.mjs", entry, model.url, `${more}`], { cwd: dir, env });
    const [ms, stdout, stderr] = await Promise.all([timeOf(child), text(child.stdout), text(child.stderr)]);
    equal(child.exitCode, 0, stderr);
    return { ms: more > 0 ? Number(stdout) : ms };
  };
};

export default [
  { name: "A library turn, with the start of its process", prepare: turns(0) },
  { name: "A library turn, in a running process", prepare: turns(15) },
] satisfies Case[];
