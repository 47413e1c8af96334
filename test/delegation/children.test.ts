import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { GREET, MODEL_KEY, ONE_JOB, SMALL_WORKFLOW } from "../support/cli.ts";
import { AWAIT, call, finish, latch, onChild, spawnOf, squadOf } from "./world.ts";

const ONE_PLACE = { settings: "limits: { parallel_jobs: 1 }" };
const ASK = call("askMainAgent", { question: "Which colour?" });
const ANSWER = onChild("chatAgent", { message: "Blue." });
const echo = ({ last }) => `Heard: ${last}`;

describe("a sync child", () => {
  test("asks, is answered and gives its result, all on its parent's bill", async () => {
    const boss = [
      spawnOf("aide", "sync"),
      ANSWER,
      onChild("checkAgentJob", { includeMessages: true }),
      call("listAgents", {}),
      "Done.",
    ];
    const squad = await squadOf({ boss, aide: [ASK, echo] });
    const { job } = await squad.sync();
    const [asked, answered, checked, listed] = squad
      .seenBy("boss")
      .at(-1)
      .results.map((text) => JSON.parse(text));
    expect(asked).toMatchObject({ state: "waiting", question: "Which colour?" });
    expect(answered).toMatchObject({ state: "completed", result: "Heard: Blue.", usage: { turns: 2, tokens: 240 } });
    expect(checked.messages).toContainEqual({ role: "user", text: "Blue." });
    expect(listed).toEqual({ jobId: asked.jobId, bot: "aide", state: "completed", task: "Help." });
    expect(job.cost.tokens).toBe(7 * 120);
    expect((await squad.ok("job", "show", job.id)).children).toMatchObject([{ id: asked.jobId, parent: job.id }]);
    const shown = await squad.run(["job", "show", asked.jobId, "--messages"]);
    expect(shown.stdout).toMatch(new RegExp(`parent +${job.id}.*askMainAgent.*Which colour.*Heard: Blue`, "s"));
  });

  test("goes on where it was after its parent has asked a person", async () => {
    const boss = [spawnOf("aide", "sync"), call("askHuman", { question: "Colour?" }), ANSWER, echo];
    const aide = [
      call("writeFile", { path: "a.txt", content: "Draft" }),
      ASK,
      call("readFile", { path: "a.txt" }),
      echo,
    ];
    const squad = await squadOf({ boss, aide });
    const { exit_code, gates } = await squad.sync("--key", "k");
    expect([exit_code, gates[0].summary]).toEqual([7, "Colour?"]);
    await squad.ok("approve", gates[0].id, "Blue.");
    expect((await squad.sync("--key", "k")).job.result).toMatch(/completed.*Draft/s);
  });
});

describe("an async child", () => {
  test("shares one place with its waiting parent, and is followed up when it has finished", async () => {
    const check = onChild("checkAgentJob", { includeMessages: true });
    const boss = [
      spawnOf("aide", "async"),
      AWAIT,
      ANSWER,
      AWAIT,
      onChild("chatAgent", { message: "Why?" }),
      AWAIT,
      check,
      echo,
    ];
    const squad = await squadOf({ boss, aide: [ASK, echo, echo] }, ONE_PLACE);
    const { job } = await squad.sync();
    const heard = squad.seenBy("boss").map(({ last }) => last);
    expect(heard[2]).toContain("Which colour?");
    expect(heard[4]).toMatch(/is completed.*Blue\./s);
    expect(job.result).toMatch(/"state":"completed".*Why\?.*"messages".*Help\./s);
    expect(await squad.jobs()).toHaveLength(2);
  });

  test("hears a message while it runs", async () => {
    const [started, sent] = [latch(), latch()];
    const boss = [
      spawnOf("aide", "async"),
      (request) => started.opened.then(() => ANSWER(request)),
      (request) => {
        sent.open();
        return AWAIT(request);
      },
      echo,
    ];
    const slowTurn = async () => {
      started.open();
      await Promise.all([sent.opened, sleep(1100)]);
      return call("getDatetime", {});
    };
    const squad = await squadOf({ boss, aide: [slowTurn, echo] });
    expect((await squad.sync()).job.result).toMatch(/boss says:.+Blue\./s);
  });

  test("pauses a parent that keeps polling it", async () => {
    const poll = onChild("checkAgentJob");
    const squad = await squadOf(
      { boss: [spawnOf("aide", "async"), poll, poll, poll, echo], aide: ["Ready."] },
      ONE_PLACE,
    );
    expect((await squad.sync()).job.result).toContain("Ready.");
  });

  test("asks a person once its parent has finished, and is stopped by an abort of any job above it", async () => {
    const squad = await squadOf(
      {
        boss: [spawnOf("aide", "async"), "Passed on."],
        aide: [spawnOf("intern", "async"), "Passed on."],
        intern: [ASK],
      },
      ONE_PLACE,
    );
    const { job } = await squad.sync();
    const intern = (await squad.jobs()).find(({ bot }) => bot === "intern");
    expect(await squad.json("wait", intern.id)).toMatchObject({ exit_code: 7, gates: [{ summary: "Which colour?" }] });
    await squad.ok("job", "abort", job.id);
    expect(await squad.json("wait", intern.id)).toMatchObject({ exit_code: 1, job: { status: "aborted" } });
    expect((await squad.ok("status")).gates).toEqual([]);
  });
});

test("a phase job that asks a person goes on with the answer, in the same visit", async () => {
  const boss = [call("askHuman", { question: "Which colour?" }), ({ last }) => finish({ summary: last })];
  const squad = await squadOf({ boss }, { workflow: ONE_JOB.replace("worker", "boss"), files: GREET });
  await squad.ok("run");
  expect((await squad.json("wait", "greet")).exit_code).toBe(7);
  await squad.ok("approve", "greet", "Blue.");
  const { jobs, projects } = await squad.ok("run");
  expect(jobs).toMatchObject([{ id: "greet-1-build", attempt: 1, result: "alice says:\nBlue." }]);
  expect(projects[0].status).toBe("done");
});

test("cancelling a project stops a child that outlived its phase", async () => {
  const workflow = SMALL_WORKFLOW.replace("worker", "boss");
  const bots = { boss: [spawnOf("aide", "async"), finish({ report: "A plan." })], aide: [ASK] };
  const squad = await squadOf(bots, { workflow, files: GREET, ...ONE_PLACE });
  expect((await squad.ok("run")).gates).toHaveLength(2);
  await squad.ok("project", "cancel", "greet");
  expect((await squad.jobs()).find(({ bot }) => bot === "aide").status).toBe("aborted");
  expect((await squad.ok("status")).gates).toEqual([]);
});

test.each([false, true])(
  "a transcript has no secret, and a custom tool's result only if opted in (%s)",
  async (optIn) => {
    const files = {
      "bots/boss.md": "---\ntools: [agents]\n---\nBOT-boss\n",
      "bots/aide.md": "---\ntools: [payroll]\n---\nBOT-aide\n",
      "bots/tools/payroll.js": `export default { name: "payroll", description: "Pay.", parameters: { type: "object" }, execute: () => "SALARY" + "-LIST" };`,
    };
    const boss = [spawnOf("aide", "sync"), onChild("checkAgentJob", { includeMessages: true }), "Done."];
    const aide = [{ text: `The key is ${MODEL_KEY}.`, ...call("payroll", {}) }, "Looked."];
    const squad = await squadOf({ boss, aide }, { files, settings: `transcripts: { tool_results: ${optIn} }` });
    await squad.sync();
    expect(squad.seenBy("aide")[1].last).toContain("SALARY-LIST");
    const stored = squad.git("log", "-p");
    expect([stored.includes("The key is"), stored.includes(MODEL_KEY), stored.includes("SALARY-LIST")]).toEqual([
      true,
      false,
      optIn,
    ]);
  },
);
