import { expect, test } from "vitest";
import { call, finish, GREET, MODEL_KEY, newSquad, ONE_JOB, smallModel } from "../support/cli.ts";

const JUDGED = `name: project
bot: worker
start: build
nodes:
  build: { task: Carry out the goal., max_visits: 2, next: judge }
  judge:
    task: Is it good?
    branches:
      - { condition: it is, next: done }
      - { condition: it is not, next: build }
  done: { terminal: true }
`;

const PRICED = "models:\n  local:small: { input_price: 1, output_price: 1 }\n";
const costing = (usd: number, answer: object) => ({ ...answer, usage: { input: usd * 1e6 - 20, output: 20 } });
const TWO = { ...GREET, "projects/other/project.md": "Other.\n" };
const nodesOf = ({ jobs }) => jobs.map(({ node }) => node).join(" ");

test("a bot's branch picks the next node, and max_visits stops a circle until a person allows more", async () => {
  let branch = 2;
  const reply = ({ node }) => finish(node === "judge" ? { branch } : {});
  const cli = await newSquad({ workflow: JUDGED, files: GREET, reply });
  const circled = await cli.ok("run");
  expect(nodesOf(circled)).toBe("build judge build judge");
  expect(circled).toMatchObject({ gates: [{ reason: "visits" }], projects: [{ status: "blocked" }] });

  branch = 1;
  await cli.ok("approve", "greet");
  expect(await cli.ok("run")).toMatchObject({ gates: [], projects: [{ status: "done" }] });
});

test("a blocked bot opens a gate with its question, and the retry gets the answer", async () => {
  const reply = ({ prompt }) =>
    prompt.includes("Use French") ? finish() : finish({ outcome: "blocked", summary: "Which language?" });
  const cli = await newSquad({ workflow: ONE_JOB, files: GREET, reply });
  expect((await cli.ok("run")).gates).toMatchObject([{ reason: "blocked", summary: "Which language?" }]);
  await cli.ok("approve", "greet", "Use French");
  expect((await cli.ok("run")).projects).toMatchObject([{ status: "done" }]);
});

test("prose is a failure, and the last attempt opens one gate", async () => {
  const reply = () => ({ text: "All done!" });
  const cli = await newSquad({ workflow: ONE_JOB, files: GREET, settings: "limits: { attempts: 2 }", reply });
  const { jobs, gates } = await cli.ok("run");
  expect(jobs).toMatchObject([1, 2].map((attempt) => ({ attempt, status: "failed" })));
  expect(gates).toMatchObject([{ title: "build keeps failing", summary: expect.stringContaining("limits.attempts") }]);
  expect(await cli.ok("run")).toMatchObject({ jobs: [], gates });
});

test("a job that reaches its cap keeps its changes, and the retry goes on from them", async () => {
  const cli = await newSquad({
    workflow: ONE_JOB,
    files: GREET,
    settings: "limits: { turns: 2 }",
    reply({ prompt, turn, results }) {
      if (!prompt.includes("# The previous attempt"))
        return call("writeFile", { path: `${turn}.txt`, content: "Half" });
      return turn === 0 ? call("readFile", { path: "0.txt" }) : finish({ summary: `Found ${results[0]}` });
    },
  });
  expect((await cli.ok("run")).jobs).toMatchObject([
    { status: "failed", fault: "capped" },
    { status: "completed", result: expect.stringContaining("Half") },
  ]);
  expect(cli.jobsSeen()[1].prompt).toContain("0.txt");
});

test("a project stops before the job that could pass its budget, and approving allows more", async () => {
  const cli = await newSquad({
    workflow: JUDGED,
    files: GREET,
    settings: `${PRICED}limits: { usd_per_job: 0.1, usd_per_project: 0.15 }`,
    reply: ({ node }) => costing(0.08, finish(node === "judge" ? { branch: 1 } : {})),
  });
  const stopped = await cli.ok("run");
  expect(nodesOf(stopped)).toBe("build");
  expect(stopped).toMatchObject({ cost: { usd: expect.closeTo(0.08) }, gates: [{ reason: "project-budget" }] });
  await cli.ok("approve", "greet");
  expect((await cli.ok("run")).projects).toMatchObject([{ status: "done", cost: { usd: expect.closeTo(0.16) } }]);
});

test("the day's budget stops the squad with one gate, until tomorrow or an approval", async () => {
  const cli = await newSquad({
    workflow: ONE_JOB,
    files: TWO,
    settings: `${PRICED}limits: { usd_per_job: 0.1, usd_per_day: 0.15 }`,
    reply: () => costing(0.08, finish()),
  });
  const { exit_code, jobs, gates } = await cli.json("run");
  expect([exit_code, jobs.length, gates]).toMatchObject([4, 1, [{ reason: "day-budget" }]]);

  const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
  expect((await cli.run(["dry-run", "--at", tomorrow])).stdout).toContain("build started");
  await cli.ok("approve", gates[0].id);
  expect((await cli.ok("run")).jobs).toMatchObject([{ status: "completed" }]);
});

test("a model with no known price is capped by tokens, and its failed job is counted", async () => {
  const cli = await newSquad({
    workflow: ONE_JOB,
    files: GREET,
    settings: "limits: { tokens_per_job: 25000, attempts: 1 }",
    reply: () => ({ ...call("readFile", { path: "README.md" }), usage: { input: 9_000, output: 1_000 } }),
  });
  const { jobs, projects } = await cli.ok("run");
  expect(jobs).toMatchObject([{ fault: "capped", error: expect.stringContaining("tokens") }]);
  expect(cli.model.requests.length).toBeLessThanOrEqual(3);
  expect(projects[0].cost).toMatchObject({ usd: 0, unpriced: cli.model.requests.length * 10_000 });
});

test("a bad key stops everything with one notice that does not repeat it, and costs no attempt", async () => {
  let isKeyGood = false;
  const refusal = { status: 401, body: { error: { message: `Incorrect API key provided: ${MODEL_KEY}` } } };
  const cli = await newSquad({ workflow: ONE_JOB, files: TWO, reply: () => (isKeyGood ? finish() : refusal) });
  const stopped = await cli.json("run");
  expect(stopped).toMatchObject({ exit_code: 4, gates: [{ reason: "model" }] });
  expect(JSON.stringify(stopped) + cli.git("log", "-p")).not.toContain(MODEL_KEY);
  expect(await cli.json("run")).toMatchObject({ exit_code: 4, jobs: [] });

  isKeyGood = true;
  await cli.ok("approve", stopped.gates[0].id);
  const done = { status: "completed", attempt: 1 };
  expect((await cli.ok("run")).jobs).toMatchObject([done, done]);
});

test("with no key, run names the variable and claims nothing", async () => {
  const cli = await newSquad({ files: GREET });
  const { code, stderr } = await cli.run(["run"], { env: { MODEL_KEY: undefined } });
  expect([code, stderr]).toEqual([1, expect.stringContaining("Set MODEL_KEY")]);
  expect(await cli.ok("status")).toMatchObject({ gates: [], jobs: [{ status: "queued" }] });
});

/** Runs until the job has written a file and asks the model again, and sends the signal then. */
async function stopMidJob(signal: string) {
  let stop: (() => void) | undefined;
  const cli = await newSquad({
    workflow: ONE_JOB,
    files: GREET,
    reply(request) {
      if (!stop) return finish();
      return request.turn === 0 ? smallModel(request) : new Promise(stop);
    },
  });
  const stopped = await cli.run(["run"], {
    onStart(child) {
      stop = () => child.kill(signal);
    },
  });
  stop = undefined;
  return { cli, stopped };
}

test("Ctrl-C keeps the work so far and frees the claim, and the next run goes on", async () => {
  const { cli, stopped } = await stopMidJob("SIGINT");
  expect(stopped).toMatchObject({ code: 1, stderr: expect.stringContaining("The next run goes on") });
  expect(cli.git("show", "forgeline/greet:greeting.txt")).toBe("Hello");

  expect(await cli.ok("run")).toMatchObject({ jobs: [{ attempt: 1 }], projects: [{ status: "done" }] });
  expect(cli.jobsSeen()[1].prompt).toContain("greeting.txt");
});

test("after a killed run, the next one charges the claim in full and tries again at once", async () => {
  const { cli } = await stopMidJob("SIGKILL");
  expect((await cli.ok("status")).jobs).toMatchObject([{ status: "running" }]);
  expect((await cli.ok("run")).jobs).toMatchObject([
    { status: "failed", cost: { usd: 3 } },
    { status: "completed", attempt: 2 },
  ]);
  expect(cli.git("status", "--porcelain")).toBe("");
});

test("a job that is aborted from another terminal lands no change, and a gate asks whether to go on", async () => {
  const cli = await newSquad({
    workflow: ONE_JOB,
    files: GREET,
    async reply(request) {
      if (request.turn === 1) await cli.ok("job", "abort", (await cli.ok("job", "list")).jobs[0].id);
      return smallModel(request);
    },
  });
  expect(await cli.ok("run")).toMatchObject({ jobs: [{ status: "aborted" }], gates: [{ title: "Go on with build?" }] });
  expect(cli.git("branch", "--list", "forgeline/*")).toBe("");
});
