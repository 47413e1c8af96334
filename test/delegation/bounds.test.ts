import { expect, test } from "vitest";
import { packTranscript } from "../../src/engine/agents/transcript.ts";
import { createSecretFilter } from "../../src/secrets/create-filter.ts";
import { AWAIT, call, latch, onChild, PRICED, spawnOf, squadOf } from "./world.ts";

test.each(["sync", "async"])("two bots that always hand off to each other stop (%s)", async (mode) => {
  const squad = await squadOf(
    { boss: [spawnOf("aide", mode), "Done."], aide: [spawnOf("boss", mode), "Done."] },
    { settings: "limits: { spawn_depth: 2 }" },
  );
  await squad.sync();
  expect((await squad.jobs()).map(({ depth }) => depth).sort()).toEqual([0, 1, 2]);
  expect(squad.model.requests.flatMap(({ results }) => results).join()).toContain("limits.spawn_depth");
});

test("spawns are counted across a pause and a retry", async () => {
  let hasFailed = false;
  const failOnce = () => {
    const answer = hasFailed ? spawnOf("aide", "sync") : { status: 400 };
    hasFailed = true;
    return answer;
  };
  const boss = [
    spawnOf("aide", "sync"),
    spawnOf("aide", "async"),
    AWAIT,
    spawnOf("aide", "sync"),
    failOnce,
    ({ last }) => last,
  ];
  const squad = await squadOf({ boss, aide: ["Done."] }, { settings: "limits: { spawns: 3, parallel_jobs: 1 }" });
  expect((await squad.sync()).job).toMatchObject({ attempt: 2, result: expect.stringContaining("limits.spawns") });
  expect(squad.seenBy("aide")).toHaveLength(3);
});

test("a tree of jobs that never stop spends no more than its root's budget", async () => {
  let spent = 0;
  const greedy = (child) => (request) => {
    const output = Math.min(500, request.body.max_tokens);
    spent += output / 1000;
    const turn = [spawnOf(child, "async"), spawnOf(child, "sync")][request.turn] ?? call("getDatetime", {});
    return { ...turn, usage: { output } };
  };
  const settings = `${PRICED}\nlimits: { usd_per_job: 10, spawn_depth: 2, parallel_jobs: 1 }`;
  const squad = await squadOf({ boss: greedy("aide"), aide: greedy("intern"), intern: greedy("boss") }, { settings });
  const { exit_code, error } = await squad.sync();
  expect([exit_code, error]).toEqual([1, expect.stringContaining("limits.usd_per_job")]);
  expect(squad.seenBy("intern").length).toBeGreaterThan(0);
  expect(spent).toBeGreaterThan(7);
  expect(spent).toBeLessThanOrEqual(10);
});

test("a parent gets back only what its aborted child did not spend", async () => {
  const [started, aborted] = [latch(), latch()];
  const boss = [
    spawnOf("aide", "async"),
    (request) => started.opened.then(() => onChild("abortAgent")(request)),
    () => {
      aborted.open();
      return call("askHuman", { question: "What now?" });
    },
  ];
  const costly = async () => {
    started.open();
    await aborted.opened;
    return { text: "Late.", usage: { output: 600 } };
  };
  const squad = await squadOf({ boss, aide: [costly] }, { settings: PRICED });
  expect((await squad.sync()).job.given).toBeCloseTo(0.6);
  expect((await squad.jobs()).find(({ bot }) => bot === "aide")).toMatchObject({ status: "aborted", result: "" });
});

test("a child that asks its parent for ever is brought to a person", async () => {
  const boss = (request) =>
    request.turn === 0
      ? spawnOf("aide", "async")
      : request.turn % 2
        ? AWAIT(request)
        : onChild("chatAgent", { message: "Yes." })(request);
  const squad = await squadOf(
    { boss, aide: call("askMainAgent", { question: "Sure?" }) },
    { settings: "limits: { spawns: 1, parallel_jobs: 1 }" },
  );
  const file = `projects/_forgeline/jobs/${(await squad.ok("spawn", "boss", "Do it.", "--key", "k")).job.id}.md`;
  squad.commit({ [file]: squad.read(file).replace("---\n", "---\nwaits: 19\n") });
  const circles = { summary: expect.stringMatching(/22 times.*circles/) };
  expect(await squad.sync("--key", "k")).toMatchObject({ exit_code: 7, gates: [circles] });
});

test("a long transcript is capped, and keeps the task, what the bot was told and its last turn", async () => {
  const turn = (id) => [
    { role: "assistant", content: [{ type: "tool-call", toolCallId: id, toolName: "readFile", input: {} }] },
    {
      role: "tool",
      content: [
        {
          type: "tool-result",
          toolCallId: id,
          toolName: "readFile",
          output: { type: "text", value: "x".repeat(2000) },
        },
      ],
    },
  ];
  const turns = Array.from({ length: 300 }, (_, index) => turn(`call-${index}`)).flat();
  const messages = [
    { role: "user", content: `Start${"y".repeat(90_000)}End` },
    ...turn("first"),
    { role: "user", content: "Blue." },
    ...turns,
  ];
  const text = await packTranscript(messages, new Set(), createSecretFilter({}));
  const kept = JSON.parse(text);
  expect(text.length).toBeLessThanOrEqual(200_000);
  expect(kept.slice(0, 3)).toMatchObject([
    { content: expect.stringMatching(/^Starty+\n\[cut\]\ny+End$/) },
    { content: "Blue." },
    { role: "assistant" },
  ]);
  expect(kept.at(-1).content[0].toolCallId).toBe("call-299");
});
