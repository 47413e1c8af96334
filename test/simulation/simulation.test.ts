import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MUTANTS, mutated } from "./mutants.mjs";

function simulate(...args) {
  const command = [join(import.meta.dirname, "main.mjs"), "--workers=1", ...args];
  return spawnSync(process.execPath, command, { encoding: "utf8" });
}

/** A simulation in which nothing happens passes too. */
const MUST_OCCUR = [
  ...["crash before", "crash after", "request lost", "answer lost", "stall"].flatMap((fault) =>
    ["a push", "a read", "a write to a service"].map((call) => `${fault}: ${call}`),
  ),
  ...["dropped", "repeated", "delayed"].map((fault) => `event ${fault}`),
  ...["phase", "step", "command", "todo", "route", "spawn", "schedule", "chat"].map((cause) => `jobs: ${cause}`),
  "list lags",
  "clock skewed",
  "pushes that lost a race",
  "claims expired under a live runner",
  "claims taken from a dead runner",
  "a person edits what was shown, and then approves",
  "a person answers with no write access",
  "gates passed by approval",
  "gates passed by a merge",
  "gates: day-budget",
  "gates: project-budget",
  "chat messages sent",
  "projects done",
  "races of callers with one winner",
  "projects started by an event",
  "projects archived",
  "todos archived",
  "archived ids looked up",
];

test("300 seeds keep every guarantee, and meet every kind of fault and job", () => {
  const { stdout, stderr, status } = simulate("--to=300");
  expect(stdout + stderr).toContain("300 of 300 seeds passed");
  expect(status).toBe(0);
  expect(MUST_OCCUR.filter((what) => !stdout.includes(` ${what}\n`))).toEqual([]);
});

// Few seeds need an issue adopted, so that search starts close to one that does.
test.each([
  ["claim", 1],
  ["digest", 1],
  ["adoption", 810],
])("without the %s check, a seed fails and is shrunk", (name, from) => {
  const { stdout, status } = simulate(`--mutant=${name}`, `--from=${from}`, "--to=3000");
  expect(stdout).toContain(`Broken: ${MUTANTS[name].breaks}`);
  expect(status).toBe(1);
  const [, before, after] = /^Seed \d+, shrunk from (\d+) random choices to (\d+):$/m.exec(stdout);
  expect(Number(after)).toBeLessThan(before / 2);
});

test("a seed tells the same story every time", () => {
  const [first, second] = [1, 2].map(() => simulate("--seed=137").stdout.split("Seed 137 passes.")[0]);
  expect(first).toContain("commits:");
  expect(second).toBe(first);
});

test("--help lists the options, and so does a wrong one", () => {
  const help = simulate("--help");
  expect(help.status).toBe(0);
  for (const name of ["--from", "--to", "--workers", "--seed", "--mutant", "claim"])
    expect(help.stdout).toContain(name);
  const wrong = simulate("--seeds=3");
  expect(wrong.status).toBe(1);
  expect(wrong.stderr).toBe(`Unknown option '--seeds'\n\n${help.stdout}`);
});

test("every mutant still fits the product's source", () => {
  for (const mutant of Object.values(MUTANTS)) expect(() => mutated(mutant)).not.toThrow();
});
