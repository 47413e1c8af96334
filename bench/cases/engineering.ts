import { equal } from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openSandbox } from "../../src/sandbox/open-sandbox.ts";
import { withSlot } from "../../src/sandbox/slots.ts";
import { bareRepository } from "../../test/doubles/github/bare-repository.ts";
import { startModelServer } from "../../test/doubles/model-server.ts";
import type { Bench, Comparison } from "../case.ts";
import { median } from "../median.mjs";
import { runCli } from "../run-cli.ts";
import { timeOf } from "../time-of.mjs";

const COMMANDS = 51;
const STEPS = 8;
const STEP_MS = 5000;

async function sandboxCost({ dir, env, onClose }: Bench) {
  const sandbox = await openSandbox({ settings: { kind: "isolated", hosts: [] }, dir, env, install: false });
  onClose(sandbox.close);
  const [bare, sandboxed]: [number[], number[]] = [[], []];
  for (let round = 0; round < COMMANDS; round++) {
    const before = performance.now();
    await timeOf(spawn("/bin/bash", ["--norc", "-c", "true"], { cwd: dir, env }));
    const between = performance.now();
    const { ending } = await withSlot({ label: "bench" }, () => sandbox.run({ run: "true", timeoutMs: 10_000 }));
    sandboxed.push(performance.now() - between);
    bare.push(between - before);
    equal(ending.kind === "exited" && ending.code, 0);
  }
  const [ms, against] = [median(sandboxed), median(bare)];
  return { ms, against, result: `${(ms - against).toFixed(0)} ms more`, isMet: ms - against <= 30 };
}

/** One `forgeline run` in a clone, from a plan to its steps' changes on the work branch. */
async function timeSteps(bench: Bench, parallelJobs: number): Promise<number> {
  const model = await startModelServer(async ({ prompt }: { prompt: string }) => {
    await sleep(STEP_MS);
    const write = {
      name: "writeFile",
      input: { path: `${/\(eight-(step-\d+)\)/.exec(prompt)?.[1]}.txt`, content: "" },
    };
    return { calls: [write, { name: "finish", input: { outcome: "done", summary: "Wrote it." } }] };
  });
  bench.onClose(model.close);
  const steps = Array.from({ length: STEPS }, (_, index) => `### ${index + 1}. Write a file\nAfter: none\n`);
  const files = {
    "forgeline.yml": `model: local:slow\nproviders: { local: { base_url: "${model.url}" } }\nlimits: { parallel_jobs: ${parallelJobs} }\n`,
    "bots/worker.md": "---\nname: Worker\ndescription: Writes files.\ntools: [writeFile]\n---\nDo the work.\n",
    "bots/workflows/project.yaml":
      "start: build\nnodes:\n  build: { bot: worker, task: Build., todos: plan.md, terminal: true }\n",
    "projects/eight/project.md": "Write eight files.\n",
    "projects/eight/plan.md": `## Steps\n\n${steps.join("\n")}`,
  };
  const dir = mkdtempSync(join(bench.dir, "steps-"));
  const origin = bareRepository(dir, "main");
  origin.run("update-ref", "refs/heads/main", origin.commitFiles("alice", undefined, files, "Start"));
  execFileSync("git", ["clone", "-q", origin.dir, join(dir, "clone")], { env: bench.env });

  const { ms } = await runCli(bench, join(dir, "clone"), "run");
  equal(origin.lines("diff", "--name-only", "main...forgeline/eight").length, STEPS);
  equal(model.requests.length, STEPS);
  return ms;
}

async function parallelGain(bench: Bench) {
  const [ms, against] = [await timeSteps(bench, 4), await timeSteps(bench, 1)];
  return { ms, against, result: `${(against / ms).toFixed(2)} times faster`, isMet: against / ms >= 3 };
}

export default [
  { name: "Sandboxed command, against a bare one", aim: "at most 30 ms more", compare: sandboxCost },
  { name: "Eight steps, `parallel_jobs` 4 against 1", aim: "3 times faster", compare: parallelGain },
] satisfies Comparison[];
