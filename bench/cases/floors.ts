import { equal } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Bench, Case, Figure } from "../case.ts";
import { runWell } from "../run-cli.ts";
import { cloneWithTodos } from "../todo-work.ts";

/** Starts the git commands that a read, a local commit or a push needs, and does nothing with what they print. */
const PROGRAM = `
const { execFile } = require("node:child_process");
const fs = require("node:fs");
const git = (line, input) => new Promise((resolve, reject) => {
  const done = (error, output) => (error ? reject(error) : resolve(output.trim()));
  execFile("git", line.split(" "), { maxBuffer: 1e9 }, done).stdin.on("error", () => {}).end(input);
});
(async () => {
  const work = process.argv[2];
  let [from] = await Promise.all([git("rev-parse HEAD"), git("for-each-ref"), git("config --list")]);
  if (work === "push") await git("fetch --no-tags --no-write-fetch-head --no-auto-maintenance origin main");
  const listFiles = "ls-files --stage --modified --others --exclude-standard bots";
  if (work === "read") await git(listFiles + " projects");
  else {
    await Promise.all([git(listFiles), git("ls-tree -r HEAD projects")]);
    if (work === "turns") {
      while (await fs.promises.mkdir(".git/turn").catch(() => "held")) await new Promise((go) => setTimeout(go, 5));
      process.on("exit", () => fs.rmdirSync(".git/turn"));
      from = await git("rev-parse HEAD");
    }
    const file = "M 100644 inline projects/inbox/todos/" + from + ".md\\ndata 1\\nx\\n";
    const head = "commit refs/draft\\nmark :1\\ncommitter A <a@example.com> 1 +0000\\ndata 1\\nx\\nfrom " + from;
    const to = await git("-c pack.compression=0 fast-import --quiet", head + "\\n" + file + "\\nget-mark :1\\nreset refs/draft\\n");
    if (work === "push") await git("-c pack.window=0 push origin " + to + ":refs/heads/main");
    await git("for-each-ref");
    await git("diff-tree -r " + from + " " + to);
    await git("read-tree -m -u " + from + " " + to);
    await git("update-ref refs/heads/main " + to + " " + from);
  }
  console.log("done");
})();
`;

const floor = (work: "read" | "commit" | "push", todos: number) => async (bench: Bench) => {
  const [clone, script] = [await cloneWithTodos(bench, todos), join(bench.dir, "floor.cjs")];
  writeFileSync(script, PROGRAM);
  return async () => {
    const { ms, stdout } = await runWell(bench, clone, [process.execPath, script, work]);
    equal(stdout, "done\n");
    return { ms };
  };
};

async function crowd(bench: Bench) {
  const [clone, script] = [await cloneWithTodos(bench, 1000), join(bench.dir, "floor.cjs")];
  writeFileSync(script, PROGRAM);
  const started = performance.now();
  await Promise.all(Array.from({ length: 16 }, () => runWell(bench, clone, [process.execPath, script, "turns"])));
  return { result: `${((performance.now() - started) / 1000).toFixed(2)} s` };
}

export default [
  { name: "Floor: Node and git alone, a read, small", prepare: floor("read", 0) },
  { name: "Floor: Node and git alone, a commit, small", prepare: floor("commit", 0) },
  { name: "Floor: Node and git alone, a commit, 10,000 todos", prepare: floor("commit", 10_000) },
  { name: "Floor: Node and git alone, a push, 10,000 todos", prepare: floor("push", 10_000) },
  { name: "Floor: Node and git alone, 16 commits at once, 1,000 todos", aim: "none", measure: crowd },
] satisfies (Case | Figure)[];
