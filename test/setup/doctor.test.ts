import { execSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readSettings } from "../../src/files/settings.ts";
import { passedKeys } from "../../src/setup/model-keys.ts";
import { workflowFiles } from "../../src/setup/workflow-files.ts";
import { startGitHub } from "../doubles/github/index.ts";
import { startModelList } from "../doubles/model-list-server.ts";
import { cliIn, MODEL_KEY, ONE_JOB } from "../support/cli.ts";
import { newRepository, scratch, writeFiles } from "../support/scratch.ts";
import { cloneOf } from "./on-github.ts";
import { ADDRESS, MAIN } from "./world.ts";

const SWEEP = ".github/workflows/forgeline-sweep.yml";

async function squad(more = "") {
  const model = await startModelList({ key: MODEL_KEY, models: ["big", "small"] });
  const text = `model: own:big\nproviders:\n  own: { base_url: "${model.url}", api_key_env: MODEL_KEY }\n${more}\n`;
  const keys = passedKeys(readSettings("forgeline.yml", Buffer.from(text)).value);
  const source = { kind: "address", uses: ADDRESS };
  const files = {
    "forgeline.yml": text,
    "bots/worker.md": "---\nname: Worker\n---\nWork.\n",
    "bots/workflows/project.yaml": ONE_JOB,
    ...workflowFiles({ source, defaultBranch: "main", home: "bots", statePath: "projects", keys }),
  };
  return { model, files };
}

async function hosted({ settings, edit = () => ({}), login, ...given } = {}) {
  const { model, files } = await squad(settings);
  const github = await startGitHub({ secrets: ["MODEL_KEY"], ...given, files: { ...files, ...edit(files) } });
  onTestFinished(github.close);
  return { github, model, cli: await cloneOf(github, login, { MODEL_KEY }) };
}

const having = ({ checks }, status) =>
  checks.filter((check) => check.status === status).map(({ id, message, fix }) => `${id}: ${message} ${fix}`);
const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test("a sound repository passes, and doctor only reads", async () => {
  const { cli, github, model } = await hosted({ secrets: [], organizationSecrets: ["MODEL_KEY"] });
  const result = await cli.ok("doctor");
  expect(new Set(result.checks.filter(({ status }) => status === "ok").map(({ id }) => id))).toEqual(
    new Set("files model key github workflows permissions protection pull-requests issues schedule".split(" ")),
  );
  expect(having(result, "warning")).toEqual(like(/loopback address/));
  expect(model.requests).toEqual(["GET /v1/models"]);
  expect([github.requests.filter(({ method }) => method !== "GET"), github.pushes]).toEqual([[], []]);
});

test("each fault on GitHub is reported at once, with its fix", async () => {
  const { cli } = await hosted({
    settings: "approvers: [mallory]",
    secrets: [],
    actionsEnabled: false,
    pullsAllowed: false,
    issuesEnabled: false,
    protectedBranches: ["main"],
    workflowStates: { [SWEEP]: "disabled_inactivity" },
    edit: (files) => ({ [MAIN]: files[MAIN].replace(/ +issues: write.*\n/, "").replace(/ +actions: read.*\n/, "") }),
  });
  const result = await cli.json("doctor");
  expect(result.exit_code).toBe(1);
  expect(having(result, "failed")).toEqual(
    like(
      /^key: .*gh secret set MODEL_KEY/,
      /^github: Actions are turned off/,
      /^permissions: .*`issues: write`/,
      /^protection: main is protected.*init --protected/,
      /^pull-requests: .*Allow GitHub Actions to create/,
      /^issues: .*turned off/,
      /^approvers: mallory/,
      /^schedule: .*60 days.*gh workflow enable forgeline-sweep.yml/,
    ),
  );
  expect(having(result, "warning")).toEqual(like(/`actions: read`/));
});

test("what the token may not see is unknown, and never a pass", async () => {
  const { cli } = await hosted({ login: "alice" });
  const topics = (result) => [...new Set(having(result, "unknown").map((line) => line.split(":")[0]))];
  const asWriter = await cli.json("doctor");
  expect([asWriter.exit_code, topics(asWriter)]).toEqual([2, ["key", "github", "pull-requests"]]);

  const { code, stdout } = await cli.run(["doctor", "--json"], { env: { GH_TOKEN: "", MODEL_KEY: "" } });
  expect([code, topics(JSON.parse(stdout))]).toEqual([
    2,
    ["model", "key", "github", "workflows", "protection", "pull-requests", "issues", "schedule"],
  ]);
});

test("a channel's credential must be a secret, and each workflow must pass what setup needs", async () => {
  const { cli } = await hosted({
    settings: "setup: { run: make, secrets: [NPM_TOKEN] }\nchannels: { slack: { target: C1 } }",
    secrets: ["MODEL_KEY", "NPM_TOKEN"],
    edit: (files) => ({ [SWEEP]: files[SWEEP].replace(/ +NPM_TOKEN.*\n/, "") }),
  });
  expect(having(await cli.json("doctor"), "failed")).toEqual(
    like(
      /^secrets: .*setup needs it. Add `NPM_TOKEN: .*sweep/,
      /^secrets: .*channel slack.*gh secret set SLACK_BOT_TOKEN/,
    ),
  );
});

test("a schedule that is finer than the workflow's cron gets a warning", async () => {
  const schedule = (id, cron, more = "") => `  - { id: ${id}, cron: "${cron}", bot: worker, task: Look${more} }`;
  const schedules = [
    schedule("often", "*/10 * * * *"),
    schedule("hourly", "@hourly"),
    schedule("off", "@every 5m", ", enabled: false"),
  ];
  const { cli } = await hosted({ settings: `schedules:\n${schedules.join("\n")}` });
  expect(having(await cli.ok("doctor"), "warning")).toEqual(
    like(/loopback/, /often comes due 10 min apart.*every 60 min/),
  );
});

test("workflows that were never pushed are a fault", async () => {
  const { files } = await squad();
  const github = await startGitHub({ secrets: ["MODEL_KEY"] });
  onTestFinished(github.close);
  const cli = await cloneOf(github, "carol", { MODEL_KEY });
  writeFiles(cli.dir, files);
  expect(having(await cli.json("doctor"), "failed")).toEqual(like(/origin\/main has no Forgeline workflow. Commit/));
});

test("with no GitHub, the shell's key and the model are tried, and the key is never shown", async () => {
  const { files } = await squad();
  const cli = cliIn(newRepository(files));
  expect(having(await cli.json("doctor"), "failed")).toEqual(like(/^key: .*Export MODEL_KEY/));

  const wrong = await cli.run(["doctor"], { env: { MODEL_KEY: "dummy-stale-key" } });
  expect(wrong.stdout).toMatch(/FAILED +model +own refuses the key in MODEL_KEY/);
  expect(wrong.stdout + wrong.stderr).not.toContain("dummy-stale-key");

  writeFiles(cli.dir, { "forgeline.yml": files["forgeline.yml"].replace("own:big", "own:bog") });
  expect((await cli.run(["doctor"], { env: { MODEL_KEY } })).stdout).toContain('Did you mean "big"?');
  writeFiles(cli.dir, { "forgeline.yml": "modle: x" });
  expect(await cli.json("doctor")).toMatchObject({ exit_code: 1, findings: [{ file: "forgeline.yml", line: 1 }] });
});

test("the settings of another branch do not decide where the key goes", async () => {
  const [ours, theirs] = [await squad(), await squad()];
  const cli = cliIn(newRepository(ours.files), { MODEL_KEY });
  cli.git("switch", "-qc", "their-change");
  cli.commit(theirs.files);
  await cli.ok("doctor");
  expect([ours.model.requests.length, theirs.model.requests.length]).toEqual([1, 0]);
});

test.skipIf(process.platform !== "linux")("commands with no sandbox to run in are a fault", async () => {
  const { files } = await squad("check: make test");
  const PATH = scratch();
  symlinkSync(execSync("command -v git", { encoding: "utf8" }).trim(), join(PATH, "git"));
  const cli = cliIn(newRepository(files), { MODEL_KEY, PATH });
  expect(having(await cli.json("doctor"), "failed")).toEqual(like(/^sandbox: .*apt-get install bubblewrap/));
});
