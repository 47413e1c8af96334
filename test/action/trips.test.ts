import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { BUILD, GOAL, test } from "../support/hosted.ts";
import { scratch } from "../support/scratch.ts";

test.for([
  { fetches: 4, reads: "no report", report: undefined },
  { fetches: 5, reads: "a report", report: "The first note is written." },
])("a handoff step that reads $reads takes 2 pushes and at most $fetches fetches", async (step, { host }) => {
  const writing = (text: string) => () => ({ write: { "note.txt": text }, report: step.report });
  const bots = { first: writing("Note 1\n"), second: writing("Note 2\n") };
  const repo = await host({ nodes: { first: BUILD, second: BUILD, third: BUILD }, bots });
  repo.alice.runWorkflow({ goal: GOAL });
  await repo.step();

  const bin = scratch();
  const git = execFileSync("which", ["git"], { encoding: "utf8" }).trim();
  writeFileSync(join(bin, "git"), `#!/bin/sh\necho "$1" >>'${bin}/calls'\nexec '${git}' "$@"\n`, { mode: 0o755 });
  const { code, log } = await repo.step({ bin });
  expect([code, repo.ran(), repo.github.dispatches.length], log).toEqual([0, ["first", "second"], 2]);
  expect(repo.github.file("forgeline/greet", "note.txt")).toBe("Note 2\n");

  const calls = readFileSync(join(bin, "calls"), "utf8");
  expect(calls.match(/^push$/gm)).toHaveLength(2);
  expect(calls.match(/^(fetch|ls-remote)$/gm)?.length).toBeLessThanOrEqual(step.fetches);
});
