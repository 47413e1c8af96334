import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Bench } from "./case.ts";
import { runCli } from "./run-cli.ts";

export interface Size {
  projects: number;
  jobs: number;
  sources: number;
}

export const SMALL: Size = { projects: 3, jobs: 25, sources: 0 };
export const LARGE: Size = { projects: 1000, jobs: 10_000, sources: 50_000 };

const JOBS_A_DAY = 100;

/** A repository's files after that many finished projects and jobs. They are copies of what the demo leaves behind. */
export async function history(bench: Bench, { projects, jobs, sources }: Size): Promise<Record<string, string>> {
  const { dir } = JSON.parse((await runCli(bench, bench.dir, "demo", "--keep", "--json")).stdout);
  const paths = execFileSync("git", ["ls-files"], { cwd: dir, env: bench.env, encoding: "utf8" }).trim().split("\n");
  const demo = paths.map((path) => ({ path, text: readFileSync(join(dir, path), "utf8") }));

  const files = demo.filter(({ path }) => !path.startsWith("projects/"));
  for (let index = 0; index < projects; index++) {
    // They end over the same days as the jobs.
    const ended = new Date(Date.now() - Math.floor((index * jobs) / projects / JOBS_A_DAY) * 86_400_000).toISOString();
    for (const { path, text } of demo.filter(({ path }) => path.startsWith("projects/demo/"))) {
      const dated = text.replace(/^ended: .*$/m, `ended: ${ended}`);
      // Files that are alike would be one blob to git.
      files.push({ path: path.replace("demo", `past${index}`), text: `${dated}\nNumber ${index}.\n` });
    }
  }
  const records = demo.filter(({ path }) => path.includes("/jobs/"));
  for (let index = 0; index < jobs; index++) {
    const day = new Date(Date.now() - Math.floor(index / JOBS_A_DAY) * 86_400_000).toISOString().slice(0, 10);
    const project = `past${index % projects}`;
    files.push({
      path: `projects/_forgeline/archive/${day.replaceAll("-", "/")}/jobs/${project}-${index}-work.md`,
      text: `${records[index % records.length].text.replace("project: demo", `project: ${project}`)}\nNumber ${index}.\n`,
    });
  }
  for (let index = 0; index < sources; index++) {
    const path = `packages/p${index % 50}/src/part${index % 2000}/file${index}.js`;
    files.push({ path, text: `export const number = ${index};\n` });
  }
  return Object.fromEntries(files.map(({ path, text }) => [path, text]));
}
