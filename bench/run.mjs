// Prints how long Forgeline takes, as ratios to `node -e 0`. An argument keeps only the cases whose name holds it.
import { spawn } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { timeOf } from "./time-of.mjs";

const WARM_UPS = 2;
const SAMPLES = 15;
const TABLES = {
  prepare: "| Case | Time | `node -e 0` | Ratio | Aim | Each run |\n|---|--:|--:|--:|---|---|",
  compare: "| Comparison | Time | Against | Result | Aim |\n|---|--:|--:|---|---|",
};

const packageDir = resolve(process.env.FORGELINE_PACKAGE ?? join(import.meta.dirname, ".."));
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "forgeline-bench-")));
// Nothing else is passed on. NODE_EXTRA_CA_CERTS, for one, slows every start of Node and would flatter the ratios.
const env = { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch, GIT_CONFIG_NOSYSTEM: "1" };

/** Each file in cases/ default-exports a list of `Case`. They use the tests' doubles, so they are bundled first. */
async function loadCases() {
  const outdir = join(scratch, "cases");
  await build({
    entryPoints: [join(import.meta.dirname, "cases/*.ts")],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    format: "esm",
    platform: "node",
    banner: { js: 'import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);' },
  });
  const groups = await Promise.all(readdirSync(outdir).map((name) => import(pathToFileURL(join(outdir, name)).href)));
  return groups.flatMap((group) => group.default);
}

async function measure({ name, aim, prepare, compare }) {
  const closers = [];
  try {
    const dir = mkdtempSync(join(scratch, "case-"));
    const bench = { packageDir, dir, env, onClose: (close) => closers.push(close) };
    if (compare) {
      const { ms, against, result, isMet } = await compare(bench);
      return [name, `${ms.toFixed(0)} ms`, `${against.toFixed(0)} ms`, result, `${aim}${isMet ? "" : ", missed"}`];
    }
    const sample = await prepare(bench);
    const pairs = [];
    for (let round = -WARM_UPS; round < SAMPLES; round++) {
      const baseline = await timeOf(spawn(process.execPath, ["-e", "0"], { env }));
      const taken = await sample();
      if (round >= 0) pairs.push({ baseline, ...taken });
    }
    const median = (key) => pairs.map((pair) => pair[key]).sort((a, b) => a - b)[Math.floor(SAMPLES / 2)];
    const [ms, baseline] = [median("ms"), median("baseline")];
    const verdict = aim === undefined ? "" : `${aim}${ms / baseline > aim ? ", missed" : ""}`;
    const notes = [...new Set(pairs.map(({ note }) => note))].join("; ");
    return [name, `${ms.toFixed(0)} ms`, `${baseline.toFixed(0)} ms`, (ms / baseline).toFixed(2), verdict, notes];
  } finally {
    for (const close of closers) await close();
  }
}

try {
  const all = await loadCases();
  const cases = all.filter(({ name }) => name.toLowerCase().includes(process.argv[2]?.toLowerCase() ?? ""));
  if (cases.length === 0) {
    console.error(`No case has that in its name. The cases are:\n${all.map(({ name }) => name).join("\n")}`);
    process.exitCode = 1;
  } else {
    console.log(`Node ${process.version} on ${availableParallelism()} cores. A case is the median of ${SAMPLES} runs.`);
    for (const [kind, heading] of Object.entries(TABLES)) {
      const rows = cases.filter((each) => kind in each);
      if (rows.length > 0) console.log(`\n${heading}`);
      for (const each of rows) console.log(`| ${(await measure(each)).join(" | ")} |`);
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
