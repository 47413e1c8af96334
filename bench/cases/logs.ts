import { equal } from "node:assert/strict";
import type { Bench, Case } from "../case.ts";
import { cloneOf } from "../clone-of.ts";
import { history, LARGE } from "../history.ts";
import { runCli } from "../run-cli.ts";

const DAYS = 100;
const JOBS_A_DAY = LARGE.jobs / DAYS;
const TYPES = ["project_phase", "job_queue", "job_dispatch", "job_start", "job_complete"];

/** Five events for each job of the large history, a file for each day. */
function eventFiles(): Record<string, string> {
  const dayFile = (_: unknown, age: number) => {
    const day = new Date(Date.now() - (age + 1) * 86_400_000).toISOString().slice(0, 10);
    const lines = Array.from({ length: JOBS_A_DAY }, (_, minute) => {
      const index = age * JOBS_A_DAY + minute;
      const at = new Date(Date.parse(day) + minute * 60_000).toISOString();
      const project = `past${index % LARGE.projects}`;
      const about = { project, node: "work", job: `${project}-${index}-work`, bot: "project-worker" };
      return TYPES.map((type) => JSON.stringify({ at, type, ...about }));
    });
    const path = `projects/_forgeline/archive/events/${day.slice(0, 7)}/${day.slice(8)}-all.md`;
    return [path, `\`\`\`jsonl\n${lines.flat().join("\n")}\n\`\`\`\n`];
  };
  return Object.fromEntries(Array.from({ length: DAYS }, dayFile));
}

const logs =
  (expected: number, ...args: string[]) =>
  async (bench: Bench) => {
    const files = { ...(await history(bench, LARGE)), ...eventFiles() };
    const clone = cloneOf(bench, files);
    return async () => {
      const { ms, stdout } = await runCli(bench, clone, "logs", "--json", ...args);
      equal(JSON.parse(stdout).events.length, expected);
      return { ms };
    };
  };

export default [
  { name: "`logs`, 50,000 events, the newest", prepare: logs(50) },
  { name: "`logs`, 50,000 events, all searched", prepare: logs(TYPES.length, "--job", "past999-9999-work") },
] satisfies Case[];
