import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { bareWorld, GATED } from "../steps/world.ts";
import { cliIn, finish, GREET, newSquad, ONE_JOB, originOf, SMALL_WORKFLOW } from "../support/cli.ts";
import { newRepository, writeFiles } from "../support/scratch.ts";

const storyOf = ({ steps }) => steps.flatMap(({ message }) => message ?? []).join("\n");
const promptsOf = ({ steps }) => steps.filter(({ prompt }) => prompt).map(({ system, prompt }) => ({ system, prompt }));

/** Every file, git's own included, but for Forgeline's cache. */
function contentsOf(dir: string) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== "parsed.json")
    .map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), "latin1")]);
}

test("it shows the next tick with no key and no origin to reach, and changes nothing", async () => {
  const squad = await newSquad({ files: GREET });
  const cli = originOf(squad.dir).clone({});
  cli.git("remote", "set-url", "origin", join(cli.dir, "gone"));
  const before = contentsOf(cli.dir);

  const { code, stdout } = await cli.run(["run", "--dry-run", "--prompts"]);
  expect(code).toBe(0);
  expect(stdout).toContain("+phase: plan");
  expect(stdout).toContain("# Your task (plan)");
  expect((await cli.ok("dry-run", "--through")).projects).toMatchObject([{ status: "done" }]);
  expect(contentsOf(cli.dir)).toEqual(before);
  expect(squad.model.requests).toEqual([]);
});

test("--through passes the gate of a run that follows its own copy of a workflow", async () => {
  const cli = bareWorld({ "gated.yaml": GATED });
  await cli.flow("start", "gated.yaml");
  await cli.flow("advance", "--result", "A plan.");
  expect((await cli.ok("dry-run", "--through")).projects).toMatchObject([{ phase: "build" }]);
});

test("--prompts prints what the model then gets, with and without a work branch", async () => {
  const cli = await newSquad({ files: { ...GREET, "AGENTS.md": "Use tabs.\n" } });
  async function compare() {
    const promised = promptsOf(await cli.ok("dry-run", "--prompts"));
    await cli.ok("run");
    const { system, prompt } = cli.jobsSeen().at(-1);
    expect(promised).toEqual([{ system, prompt }]);
  }
  await compare();
  await cli.ok("approve", "greet");
  await cli.ok("run");
  await cli.ok("changes", "greet", "Say it louder");
  await compare();
});

test("--through follows the assumed outcomes, on definitions that are not committed yet", async () => {
  const cli = await newSquad({ workflow: ONE_JOB, files: GREET });
  writeFiles(cli.dir, { "bots/workflows/project.yaml": SMALL_WORKFLOW });
  const walk = async (...assumed: string[]) => {
    const [{ trail, status }] = (await cli.ok("dry-run", "--through", ...assumed)).projects;
    return `${trail.map(({ node }) => node).join(" ")}: ${status}`;
  };
  expect(await walk("--assume", "approval=changes", "--assume", "ship=changes,reject")).toBe(
    "plan approval plan approval build ship build ship: cancelled",
  );
  expect(await walk("--assume", "build=noop")).toBe("plan approval build ship done: done");
});

test("it shows this repository's own example", async () => {
  const cli = cliIn(newRepository());
  for (const path of ["forgeline.yml", "bots", "projects"]) {
    cpSync(resolve(import.meta.dirname, "../..", path), join(cli.dir, path), { recursive: true });
  }
  cli.commit({});
  const { projects, findings } = await cli.ok("dry-run", "--through");
  expect(findings).toEqual([]);
  expect(new Set(projects.map(({ status }) => status))).toEqual(new Set(["done"]));
  expect(projects[0].trail.map(({ node }) => node)).toEqual(expect.arrayContaining(["plan_approval", "ship"]));
});

test("--at shows a claim expiring once its deadline has passed, and not before", async () => {
  const seen: string[] = [];
  const cli = await newSquad({
    workflow: ONE_JOB,
    files: GREET,
    async reply() {
      const [{ expires }] = (await cli.ok("status")).jobs;
      for (const at of [new Date(Date.parse(expires) - 1000).toISOString(), expires]) {
        seen.push(storyOf(await cli.ok("dry-run", "--at", at)));
      }
      return finish();
    },
  });
  await cli.ok("run");
  expect(seen).toEqual(["", expect.stringMatching(/build failed.*build queued \(attempt 2\)/)]);
});
