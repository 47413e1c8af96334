import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { FORMAT } from "../../src/core/records.ts";
import { SLACK_TOKEN, startSlack } from "../doubles/chat-services.ts";
import { startModelServer } from "../doubles/model-server.ts";
import { call, cliIn, finish, MODEL_KEY } from "../support/cli.ts";
import { git, scratch } from "../support/scratch.ts";
import { fixtureFile, onDay, readAll } from "./world.ts";

const CONTROL = "projects/_forgeline/control.md";
const FORMATS = Array.from({ length: FORMAT }, (_, index) => index + 1);

function restore(format: number) {
  const dir = scratch();
  git(dir, "init", "-q", "-b", "main");
  const input = readFileSync(fixtureFile(format, "repository.txt"));
  execFileSync("git", ["fast-import", "--quiet"], { cwd: dir, input });
  git(dir, "reset", "-q", "--hard");
  return dir;
}

test.for(FORMATS)("a repository of format %i opens whole", async (format) => {
  const cli = cliIn(restore(format), onDay(0.01));
  const [{ findings }, read] = await Promise.all([cli.ok("validate"), readAll(cli)]);
  expect(findings).toEqual([]);
  expect(read).toMatchObject(JSON.parse(readFileSync(fixtureFile(format, "read.json"), "utf8")));
});

test.for(FORMATS)("all that was under way in format %i is carried on, and no run raises it", async (format) => {
  const model = await startModelServer(({ prompt, turn }) => {
    if (!prompt.includes("# Your task (build)") || turn > 0) return finish({ report: "A report." });
    return call("writeFile", { path: prompt.includes("Get cut off") ? "cut.txt" : "planned.txt", content: "New\n" });
  });
  onTestFinished(model.close);
  const slack = await startSlack();
  const cli = cliIn(restore(format), { MODEL_KEY, SLACK_BOT_TOKEN: SLACK_TOKEN, ...onDay(0.99) });
  const settings = cli.read("forgeline.yml").replace(/http:[^"]+/, model.url);
  cli.commit({ "forgeline.yml": settings.replace("target: C1", `target: C1, base_url: "${slack.url}"`) });
  const stored = JSON.parse(readFileSync(fixtureFile(format, "read.json"), "utf8"));

  // By the stored ids, so a gate that this version replaced would refuse.
  for (const { id } of stored.gates) await cli.ok("approve", id, "Teal");
  await cli.ok("project", "resume", "held");
  await cli.ok("todo", "set", stored.todos.find((todo) => todo.for).id, "done");
  await cli.ok("flow", "advance", "--from-node", "polish", "--result", "Polished.");
  await cli.ok("run");
  for (const id of ["planned", "cut"]) await cli.ok("approve", id);

  const now = await readAll(cli);
  expect(now.gates).toEqual([]);
  expect(now.projects).toMatchObject(stored.projects.map(({ id }) => ({ id, status: "done" })));
  expect(now.jobs.filter(({ ended }) => !ended)).toEqual([]);
  expect(now.schedules).toMatchObject(stored.schedules.map(({ id, next }) => ({ id, slot: next, result: "done" })));
  expect(["greeting.txt", "planned.txt", "cut.txt"].map(cli.read)).toEqual(["Hello\n", "New\n", "New\n"]);
  expect(model.requests.filter(({ prompt }) => prompt.includes("Use the key"))).toHaveLength(1);
  const resumed = model.requests.find(({ tools }) => tools.includes("askHuman"));
  expect(JSON.stringify(resumed.body.messages)).toMatch(/Pick a colour.*Which colour.*Teal/);
  // The message that waited, and the next day's.
  expect(slack.posts).toHaveLength(2);
  expect(cli.read(CONTROL)).toContain(`format: ${format}\n`);
});

test("a newer format is refused, even where this version cannot read the rest", async () => {
  const cli = cliIn(restore(FORMAT), onDay(1));
  cli.commit({
    [CONTROL]: `---\nformat: ${FORMAT + 1}\npaused: { until: noon }\n---\n`,
    "forgeline.yml": "novel: 1\n",
  });
  const before = cli.git("for-each-ref");
  const lines = ["run", "status", "validate", "upgrade", "approve planned", "uninstall --yes"];
  for (const answer of await Promise.all(lines.map((line) => cli.json(...line.split(" "))))) {
    expect(answer).toMatchObject({ exit_code: 1, error: expect.stringMatching(/format \d+.*Upgrade Forgeline/) });
  }
  expect([cli.git("for-each-ref"), cli.git("status", "--porcelain")]).toEqual([before, ""]);
});
