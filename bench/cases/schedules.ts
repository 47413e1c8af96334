import { startGitHub } from "../../test/doubles/github/index.ts";
import { deliver } from "../../test/support/action-runner.ts";
import type { Bench, Comparison } from "../case.ts";
import { history, SMALL } from "../history.ts";
import { median } from "../median.mjs";
import { timeRun } from "../time-run.ts";

const SAMPLES = 11;
const ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Asia/Tokyo"];

/** Each has an expression of its own, for a day that is half a year away. */
function schedules(count: number): string {
  const month = ((new Date().getUTCMonth() + 6) % 12) + 1;
  const one = (_: unknown, index: number) =>
    `  - id: report-${index}\n    cron: "${index % 60} ${index % 23} ${(index % 28) + 1} ${month} *"\n    timezone: ${ZONES[index % 4]}\n    task: Report on area ${index}.\n`;
  return `schedules:\n${Array.from({ length: count }, one).join("")}`;
}

async function idleWith(bench: Bench, files: Record<string, string>) {
  const github = await startGitHub({ files });
  bench.onClose(github.close);
  github.cron();
  await deliver(github, { packageDir: bench.packageDir });
  return async () => {
    github.cron();
    return (await timeRun(bench, github, "")).ms;
  };
}

async function compare(bench: Bench) {
  const files = await history(bench, SMALL);
  const many = await idleWith(bench, { ...files, "forgeline.yml": `${files["forgeline.yml"]}\n${schedules(1000)}` });
  const none = await idleWith(bench, files);
  const [withMany, withNone]: [number[], number[]] = [[], []];
  for (let round = 0; round < SAMPLES; round++) {
    withMany.push(await many());
    withNone.push(await none());
  }
  const [ms, against] = [median(withMany), median(withNone)];
  return { ms, against, result: `${(ms / against).toFixed(2)} times`, isMet: ms <= 2 * against };
}

export default [
  { name: "Action, a tick with 1,000 schedules, none due, against an idle one", aim: "at most 2 times", compare },
] satisfies Comparison[];
