// Prints how long Forgeline takes, as ratios to `node -e 0`. An argument keeps only the cases whose name holds it.
import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { median } from "./median.mjs";
import { timeOf } from "./time-of.mjs";

const WARM_UPS = 2;
const SAMPLES = 15;
/** A case that takes longer than this in all stops at the fewest samples. */
const PATIENCE_MS = 20_000;
const FEWEST_SAMPLES = 3;

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "no-peers": { type: "boolean" } } });
const packageDir = resolve(process.env.FORGELINE_PACKAGE ?? join(import.meta.dirname, ".."));
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "forgeline-bench-")));
// Nothing else is passed on. NODE_EXTRA_CA_CERTS, for one, slows every start of Node and would flatter the ratios.
const env = { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch, GIT_CONFIG_NOSYSTEM: "1" };

/** Each file in cases/ default-exports a list of cases. */
async function loadCases() {
  const names = readdirSync(join(import.meta.dirname, "cases"));
  const groups = await Promise.all(names.map((name) => import(`./cases/${name}`)));
  return groups.flatMap((group) => group.default);
}

async function onBench(action) {
  const closers = [];
  const dir = mkdtempSync(join(scratch, "case-"));
  try {
    return await action({
      packageDir,
      dir,
      env,
      withPeers: !values["no-peers"],
      onClose: (close) => closers.push(close),
    });
  } finally {
    for (const close of closers) await close();
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function time(prepare, bench) {
  const sample = await prepare(bench);
  const started = performance.now();
  const pairs = [];
  for (let round = -WARM_UPS; round < SAMPLES; round++) {
    if (round >= FEWEST_SAMPLES && performance.now() - started > PATIENCE_MS) break;
    const baseline = await timeOf(spawn(process.execPath, ["-e", "0"], { env }));
    const taken = await sample();
    if (round >= 0) pairs.push({ baseline, ...taken });
  }
  const [ms, baseline] = ["ms", "baseline"].map((key) => median(pairs.map((pair) => pair[key])));
  return { ms, baseline, ratio: ms / baseline, notes: [...new Set(pairs.map(({ note }) => note))].join("; ") };
}

const inMs = (ms) => `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
const verdict = (aim, isMet) => (aim === undefined ? "" : `${aim}${isMet === false ? ", missed" : ""}`);

const TABLES = {
  prepare: {
    heading: "| Case | Time | `node -e 0` | Ratio | Aim | Peer | Each run |\n|---|--:|--:|--:|---|---|---|",
    async row({ aim, prepare, peer }) {
      const { ms, baseline, ratio, notes } = await onBench((bench) => time(prepare, bench));
      const other = peer && (await onBench((bench) => bench.withPeers && time(peer.prepare, bench)));
      const against = other ? `${peer.name} ${other.ratio.toFixed(1)}: ${(other.ms / ms).toFixed(1)} times ours` : "";
      return [inMs(ms), inMs(baseline), ratio.toFixed(2), verdict(aim, ratio <= aim), against, notes];
    },
  },
  measure: {
    heading: "| Figure | Result | Aim | Peer |\n|---|---|---|---|",
    async row({ aim, measure }) {
      const { result, peer, isMet } = await onBench(measure);
      return [result, verdict(aim, isMet), peer];
    },
  },
  compare: {
    heading: "| Comparison | Time | Against | Result | Aim |\n|---|--:|--:|---|---|",
    async row({ aim, compare }) {
      const { ms, against, result, isMet } = await onBench(compare);
      return [inMs(ms), inMs(against), result, verdict(aim, isMet)];
    },
  },
};

try {
  const all = await loadCases();
  const cases = all.filter(({ name }) => name.toLowerCase().includes(positionals[0]?.toLowerCase() ?? ""));
  if (cases.length === 0) {
    console.error(`No case has that in its name. The cases are:\n${all.map(({ name }) => name).join("\n")}`);
    process.exitCode = 1;
  } else {
    console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0]?.model}.`);
    for (const [kind, { heading, row }] of Object.entries(TABLES)) {
      const rows = cases.filter((each) => kind in each);
      if (rows.length > 0) console.log(`\n${heading}`);
      for (const each of rows) console.log(`| ${[each.name, ...(await row(each))].join(" | ")} |`);
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
