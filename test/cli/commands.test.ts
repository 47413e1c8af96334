import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readCommandLine } from "../../src/cli/read-command-line.ts";
import { COMMANDS } from "../../src/cli/tables/all-commands.ts";
import { cliIn, finish, GREET, newSquad, ONE_JOB } from "../support/cli.ts";
import { wordsOf } from "../support/command-line.ts";
import { PACKAGE, scratch, writeFiles } from "../support/scratch.ts";

test("each command's help has an example of that command, which parses", () => {
  for (const command of COMMANDS) {
    const help = readCommandLine([...command.name.split(" "), "--help"]);
    expect(help).toMatchObject({ kind: "help", text: expect.stringContaining(command.example) });
    expect(readCommandLine(wordsOf(command.example))).toMatchObject({ kind: "command", command });
  }
});

test("following the first suggestion each time takes a project to its end, and the others parse", async () => {
  const cli = await newSquad({
    files: { "projects/it's new/project.md": "---\nstatus: paused\n---\nGreet people.\n" },
  });
  await cli.ok("pause");
  const followed: string[] = [];
  let { suggested } = await cli.ok("status");
  while (!suggested[0].includes("project new") && followed.length < 12) {
    for (const line of suggested) expect(readCommandLine(wordsOf(line)).kind).toBe("command");
    const words = wordsOf(suggested[0]);
    followed.push(words[0]);
    ({ suggested } = await cli.ok(...words));
    if (suggested.length === 0) ({ suggested } = await cli.ok("status"));
  }
  expect(followed).toEqual(["resume", "project", "run", "approve", "run", "approve"]);
  expect(cli.read("greeting.txt")).toBe("Hello\n");
  expect(readCommandLine(wordsOf(suggested[0])).kind).toBe("command");
});

test("a mistake gets one JSON document with the remedy, and changes nothing", async () => {
  const cli = await newSquad({ files: GREET });
  const mistakes: [string[], number, string][] = [
    [["stauts"], 1, 'Did you mean "status"?'],
    [["project"], 1, "needs a second word"],
    [["status", "--fech"], 1, 'Did you mean "--fetch"?'],
    [["status", "gret"], 1, 'Did you mean "greet"?'],
    [["changes", "greet"], 1, "<what> is missing"],
    [["project", "new", " "], 1, "The goal is empty"],
    [["project", "new", "Hi", "--slug"], 1, "--slug needs a value"],
    [["project", "new", "Hi", "--slug", "../up"], 1, "cannot be a slug"],
    [["project", "new", "Hi", "--slug", "greet"], 3, "is taken"],
    [["project", "new", "Hi", "--workflow", "projet"], 1, 'Did you mean "project"?'],
    [["project", "pause", "nothing"], 1, 'There is no project "nothing"'],
    [["approve", "greet"], 3, "has no open gate"],
    [["job", "show", "nothing"], 1, 'There is no job "nothing"'],
    [["job", "list", "--limit", "many"], 1, "must be a whole number"],
    [["dry-run", "--at", "tomorrow"], 1, "Write a time such as"],
    [["dry-run", "--assume", "approval=maybe"], 1, "Use one of: approve, changes, reject"],
  ];
  for (const [args, code, remedy] of mistakes) {
    const { exit_code, error, suggested } = await cli.json(...args);
    expect([exit_code, error], args.join(" ")).toEqual([code, expect.stringContaining(remedy)]);
    for (const line of suggested) expect(() => readCommandLine(wordsOf(line))).not.toThrow();
  }
  expect(cli.log()).toBe("Start");
});

test("outside a repository, help and the version work, and an error goes to standard error alone", async () => {
  const cli = cliIn(scratch());
  expect((await cli.run(["--version"])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect((await cli.run(["--help"])).stdout).toContain("project new <goal>");
  expect(await cli.run(["status"])).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("git init") });
});

test("status, project list and the job commands show the same records", async () => {
  const cli = await newSquad({ files: GREET });
  const { jobs, gates, projects } = await cli.ok("run");
  expect(jobs).toMatchObject([{ status: "completed", bot: "worker", turns: 1, cost: { tokens: 120 } }]);

  expect(await cli.ok("status")).toMatchObject({ source: "the working tree", projects, gates, jobs: [] });
  expect((await cli.ok("status", "greet")).project).toMatchObject({ id: "greet", status: "waiting" });
  expect((await cli.ok("project", "list")).projects).toEqual(projects);
  expect((await cli.ok("job", "list", "--project", "greet")).jobs).toEqual(jobs);
  expect((await cli.ok("job", "show", jobs[0].id)).job).toEqual(jobs[0]);
  expect((await cli.run(["job", "show", jobs[0].id])).stdout).toContain("Planned a greeting.");
  expect((await cli.run(["status"])).stdout).toMatch(/Needs you\n.*Approve the plan\n.*projects\/greet\/plan\.md/);
});

test("a paused squad or project starts no job until it is resumed, and a cancelled project never does", async () => {
  const files = { ...GREET, "projects/other/project.md": "Other.\n", "projects/third/project.md": "Third.\n" };
  const cli = await newSquad({ workflow: ONE_JOB, files, reply: () => finish() });
  expect(await cli.ok("pause")).toMatchObject({ paused: true });
  expect(await cli.json("run")).toMatchObject({ exit_code: 4, jobs: [], suggested: ["forgeline resume"] });

  await cli.ok("project", "pause", "other");
  await cli.ok("project", "cancel", "third");
  await cli.ok("resume");
  expect((await cli.ok("run")).jobs).toMatchObject([{ project: "greet" }]);
  await cli.ok("project", "resume", "other");
  expect((await cli.ok("run")).jobs).toMatchObject([{ project: "other" }]);
  expect(await cli.json("project", "resume", "third")).toMatchObject({ exit_code: 3 });
  expect(cli.model.requests).toHaveLength(2);
});

test("a model's words cannot drive the terminal", async () => {
  const reply = () => finish({ outcome: "blocked", summary: "Stuck\u001b[2J\u0007 here" });
  const cli = await newSquad({ workflow: ONE_JOB, files: GREET, reply });
  const { stdout, stderr } = await cli.run(["run"]);
  expect(stdout).toContain("Stuck");
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
});

test("with a warm cache, status loads no parser, Octokit, Actions toolkit, model SDK or board", async () => {
  const cli = await newSquad({ files: GREET });
  await cli.ok("run");
  await cli.ok("status");
  // V8's coverage report lists every script that the process loaded.
  const report = scratch();
  expect((await cli.run(["status"], { env: { NODE_V8_COVERAGE: report } })).stdout).toContain("Approve the plan");
  const filesIn = (dir: string) => readdirSync(dir).map((name) => readFileSync(join(dir, name), "utf8"));
  const loaded = filesIn(report)
    .flatMap((text) => JSON.parse(text).result)
    .flatMap(({ url }) => (url.startsWith("file:") ? readFileSync(new URL(url), "utf8") : []))
    .join();
  const bundle = filesIn(join(PACKAGE, "dist/chunks")).join() + readFileSync(join(PACKAGE, "dist/action.js"));

  expect(loaded).toContain("Needs you");
  for (const mark of [
    "tag:yaml.org",
    "octokit-core.js",
    "GITHUB_STEP_SUMMARY",
    "vercel.ai.error",
    "ZodError",
    "ranksep",
    "default-src",
  ]) {
    expect([mark, bundle.includes(mark), loaded.includes(mark)]).toEqual([mark, true, false]);
  }
});

test("validate names the file, the line and the remedy of each mistake, committed or not", async () => {
  const cli = await newSquad({ workflow: ONE_JOB });
  writeFiles(cli.dir, {
    "bots/helper.md": "---\nname: Helper\nmodel: antropic:claude\n---\nHelp.\n",
    "bots/workflows/other.yaml": ONE_JOB.replace("name: project", "name: other").replace("next: done", "next: dnoe"),
    "projects/a/project.md": "---\ntitle: A\nphase: biuld\n---\nA goal.\n",
    "projects/b/project.md": "---\ntitle: B\nworkflow: project\nstatus: pasued\n---\nA goal.\n",
  });
  const finding = (file: string, line: number, remedy: string) => ({
    file,
    line,
    severity: "error",
    message: expect.stringContaining(remedy),
  });
  expect(await cli.json("validate")).toMatchObject({
    exit_code: 1,
    findings: [
      finding("bots/helper.md", 3, '"anthropic"'),
      finding("bots/workflows/other.yaml", 5, '"done"'),
      finding("projects/a/project.md", 3, '"build"'),
      finding("projects/b/project.md", 4, "paused"),
    ],
  });
  expect((await cli.run(["validate"])).stderr).toMatch(/^projects\/a\/project\.md:3: .*Did you mean "build"\?$/m);

  writeFiles(cli.dir, { "forgeline.yml": "handoff: inline\nlimits:\n  turns: lots\n" });
  expect((await cli.json("validate")).findings).toContainEqual(finding("forgeline.yml", 3, "number"));
});
