import { expect, test } from "vitest";
import { finish, GREET, newSquad, ONE_JOB } from "../support/cli.ts";
import { writeFiles } from "../support/scratch.ts";

const FILE = "projects/greet/project.md";

function edit(cli, path: string, from: string | RegExp, to: string) {
  expect(cli.read(path)).toMatch(from);
  cli.commit({ [path]: cli.read(path).replace(from, to) });
}

test("setting the status answers no gate, and moving the phase past one is an override", async () => {
  const cli = await newSquad({ files: GREET });
  const [gate] = (await cli.ok("run")).gates;

  edit(cli, FILE, "status: waiting", "status: active");
  expect(await cli.ok("run")).toMatchObject({ jobs: [], gates: [gate], projects: [{ status: "waiting" }] });

  edit(cli, FILE, "phase: approval", "phase: build");
  expect((await cli.ok("run")).gates).toMatchObject([{ node: "ship" }]);
  expect(cli.log()).toContain(`an override of gate ${gate.id}`);
  expect(cli.log()).not.toContain("approved");
  expect(await cli.json("approve", gate.id)).toMatchObject({ exit_code: 3, error: expect.stringMatching(/withdrawn/) });
});

test("run says so when a project.md is not committed yet", async () => {
  const cli = await newSquad();
  writeFiles(cli.dir, GREET);
  const warning = { file: FILE, severity: "warning", message: expect.stringContaining("Commit it") };
  expect(await cli.ok("run")).toMatchObject({ jobs: [], findings: [warning] });
  cli.commit({});
  expect(await cli.ok("run")).toMatchObject({ jobs: [{ node: "plan" }], findings: [] });
});

test("a plan that is edited while it waits gets a new gate, and the old one cannot be approved", async () => {
  const cli = await newSquad({ files: GREET });
  const [gate] = (await cli.ok("run")).gates;
  edit(cli, "projects/greet/plan.md", "greeting.txt", "farewell.txt");

  expect(await cli.json("approve", gate.id)).toMatchObject({ exit_code: 3 });
  await cli.ok("approve", "greet");
  await cli.ok("run");
  expect(cli.jobsSeen("build")[0].prompt).toContain("Add farewell.txt.");
});

test("a rewrite keeps comments, unknown keys, CRLF and the body byte for byte", async () => {
  const file = (phase: string, status: string) =>
    [
      "---",
      "# Asked for by sales",
      "title: 'Greet'",
      `status: ${status}   # set by the engine`,
      "ticket: [ SHOP-7,  007 ]",
      `phase: ${phase}`,
      "workflow: project",
      "---",
      "",
      "Greet people.  ",
      "---",
      "No line end here",
    ].join("\r\n");
  const cli = await newSquad({ files: { [FILE]: file("plan", "active") } });
  await cli.ok("run");
  expect(cli.read(FILE)).toBe(file("approval", "waiting"));
});

test("a broken project is reported and left alone while the others run, and goes on once it is fixed", async () => {
  const broken = "---\ntitle: Broken\nphase: biuld\n---\nA goal.\n";
  const files = { ...GREET, "projects/broken/project.md": broken };
  const cli = await newSquad({ workflow: ONE_JOB, files, reply: () => finish() });
  expect(await cli.json("run")).toMatchObject({
    exit_code: 1,
    findings: [{ file: "projects/broken/project.md", line: 3 }],
    projects: [{ id: "greet", status: "done" }],
  });
  expect(cli.read("projects/broken/project.md")).toBe(broken);

  edit(cli, "projects/broken/project.md", "biuld", "build");
  expect((await cli.ok("run")).jobs).toMatchObject([{ project: "broken", status: "completed" }]);
});

test("a project is archived 30 days after its end, with a commit that happens anyway, and its ids still resolve", async () => {
  const cli = await newSquad({ workflow: ONE_JOB, files: GREET, reply: () => finish() });
  const [job] = (await cli.ok("run")).jobs;
  const endedAgo = (days: number) => {
    const ended = new Date(Date.now() - days * 86_400_000).toISOString();
    edit(cli, "projects/greet/_progress.md", /^ended: .*$/m, `ended: ${ended}`);
  };

  endedAgo(29);
  await cli.ok("pause");
  endedAgo(31);
  await cli.json("run");
  expect(cli.read(FILE)).toBeDefined();

  await cli.ok("resume");
  expect(cli.read(FILE)).toBeUndefined();
  expect(cli.git("ls-files", "projects/_forgeline/archive")).toContain("projects/greet/project.md");
  expect((await cli.ok("job", "show", job.id)).job).toEqual(job);
  expect((await cli.ok("status", "greet")).project).toMatchObject({ id: "greet", status: "done" });
});

test.each([
  ["lines that end in CR alone", "---\rtitle: Odd\r---\rA goal.\r"],
  ["a phase that another key refers to", "---\nphase: &first build\nbegan: *first\n---\nA goal.\n"],
])("a project.md with %s does not stop the others", async (_, text) => {
  const files = { ...GREET, "projects/odd/project.md": text };
  const cli = await newSquad({ workflow: ONE_JOB, files, reply: () => finish() });
  const { error, projects = [] } = await cli.json("run");
  expect(projects, error).toContainEqual(expect.objectContaining({ id: "greet", status: "done" }));
});
