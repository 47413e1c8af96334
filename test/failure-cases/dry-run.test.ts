import { expect } from "vitest";
import { hostedClone } from "../server/hosted-clone.ts";
import { APPROVAL, PLAN } from "../support/hosted.ts";
import { git, writeFiles } from "../support/scratch.ts";
import { projectFiles, test } from "./world.ts";

const LEDGERS = /\/control\.md$|\/archive\/events\//;

test("a dry run with a token changes nothing anywhere, and the real run does what it said", async ({ squad }) => {
  const repo = await squad({ nodes: { plan: PLAN, approval: APPROVAL }, files: projectFiles("menu") });
  const { github } = repo;
  const clone = await hostedClone(repo);
  writeFiles(clone.dir, { "README.md": "Staged.\n" });
  clone.git("add", "README.md");
  const standing = () => [
    clone.git("status", "--porcelain=2", "--ignored"),
    ...[clone.dir, github.gitDir].map((dir) => git(dir, "for-each-ref") + git(dir, "count-objects", "-v")),
  ];
  const before = standing();
  const { steps } = await clone.ok("dry-run", "--through", "--assume", "approval=reject");
  expect(standing()).toEqual(before);
  expect([github.requests.filter(({ method }) => method !== "GET"), repo.model.requests]).toEqual([[], []]);

  await clone.ok("run");
  const planned = steps.slice(0, steps.findIndex(({ kind }) => kind === "gate") + 1);
  const of = (kind) => planned.filter((step) => step.kind === kind);
  const commits = git(github.gitDir, "rev-list", "--reverse", "main").split("\n").slice(1);
  // A dry run cannot know what a job costs, nor the number, which the last commit records.
  const outline = (subject, paths) => [subject, ...new Set(paths.filter((path) => !LEDGERS.test(path)).sort())];
  const real = commits.slice(0, -1).map((commit) => {
    const shown = git(github.gitDir, "show", "--no-renames", "--name-only", "--format=%s", commit);
    const [subject, , ...paths] = shown.split("\n");
    return outline(subject, paths);
  });
  const promised = of("commit").map(({ message, diff }) =>
    outline(message.split("\n")[0], diff.match(/(?<=^(--- a|\+\+\+ b)\/).+/gm)),
  );
  expect([real.length, real]).toEqual([2, promised]);
  expect(repo.records()).toMatchObject(of("job").map(({ bot }) => ({ bot })));
  expect(github.threads()).toMatchObject(
    of("gate").map(({ gate, title, form }) => ({
      kind: form,
      title: expect.stringContaining(title),
      body: expect.stringContaining(gate),
    })),
  );
});
