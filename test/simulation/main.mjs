import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { MUTANTS } from "./mutants.mjs";

const BATCH = 100;
const MOST_FAILURES = 20;
const USAGE = `Usage: npm run simulate -- [options]

  --from N       The first seed (default: 1)
  --to N         The last seed (default: 100000)
  --workers N    How many threads run seeds (default: one for each core)
  --seed N       Tell one seed's story, shrunk if it fails
  --mutant NAME  Break the product on purpose: ${Object.keys(MUTANTS).join(", ")}
  -h, --help     Show this`;

if (isMainThread) process.exitCode = await main();
else {
  const { runSeeds } = await import(workerData);
  parentPort.on("message", async (batch) => parentPort.postMessage(await runSeeds(batch)));
}

function readOptions() {
  const text = { type: "string" };
  const help = { type: "boolean", short: "h" };
  const { values } = parseArgs({ options: { from: text, to: text, workers: text, seed: text, mutant: text, help } });
  const number = (name, otherwise) => {
    const value = Number(values[name] ?? otherwise);
    if (!Number.isSafeInteger(value) || value < 1) throw new Error(`--${name} must be a whole number, from 1.`);
    return value;
  };
  const range = { from: number("seed", number("from", 1)), to: number("seed", number("to", 100_000)) };
  if (range.from > range.to) throw new Error("--from must not be above --to.");
  return { values, range, workers: number("workers", availableParallelism()) };
}

async function main() {
  let options;
  try {
    options = readOptions();
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    return 1;
  }
  const { values, range, workers } = options;
  if (values.help) {
    console.log(USAGE);
    return 0;
  }

  const folder = mkdtempSync(join(tmpdir(), "forgeline-simulation-"));
  try {
    const { bundleSimulation } = await import("./bundle.mjs");
    const bundle = pathToFileURL(await bundleSimulation(folder, values.mutant)).href;
    const mostFailures = values.mutant ? 1 : MOST_FAILURES;
    const { ran, counts, failures } = await runAll(bundle, { ...range, workers, mostFailures });
    const { user, system } = process.cpuUsage();
    const shown = values.seed ? range.from : failures[0]?.seed;
    if (!values.seed)
      for (const what of Object.keys(counts).sort()) console.log(String(counts[what]).padStart(9), what);
    if (shown) console.log(await (await import(bundle)).explain(shown));
    for (const { seed, guarantee, detail } of failures) console.log(`--seed ${seed}: ${guarantee}: ${detail}`);
    const cost = `${Math.round(process.uptime())} s, ${((user + system) / 1000 / ran).toFixed(1)} ms of CPU a seed`;
    console.log(`${ran - failures.length} of ${ran} seeds passed (${cost}).`);
    return failures.length > 0 ? 1 : 0;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function runAll(bundle, { from, to, workers, mostFailures }) {
  const all = { ran: 0, counts: {}, failures: [] };
  let next = from;
  async function work() {
    const worker = new Worker(new URL(import.meta.url), {
      workerData: bundle,
      resourceLimits: { maxYoungGenerationSizeMb: 192 },
    });
    while (next <= to && all.failures.length < mostFailures) {
      worker.postMessage({ from: next, to: Math.min(to, next + BATCH - 1), mostFailures });
      next += BATCH;
      const [{ ran, counts, failures }] = await once(worker, "message");
      all.ran += ran;
      all.failures.push(...failures);
      for (const [what, count] of Object.entries(counts)) all.counts[what] = (all.counts[what] ?? 0) + count;
      if (all.ran % 10_000 === 0) console.error(`${all.ran} seeds, ${all.failures.length} failed`);
    }
    await worker.terminate();
  }
  await Promise.all(Array.from({ length: workers }, work));
  return { ...all, failures: all.failures.sort((a, b) => a.seed - b.seed) };
}
