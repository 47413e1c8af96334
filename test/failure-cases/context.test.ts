import { expect } from "vitest";
import { fitContext } from "../../src/agent/loop/fit-context.ts";
import { estimateTokens } from "../../src/agent/loop/text-size.ts";
import { trim } from "../../src/engine/conversation/trim.ts";
import { ENDED, FINISH, modelAt, play } from "../agent/world.ts";
import { startModelServer } from "../doubles/model-server.ts";
import { botWith, call, finish, projectFiles, test, together } from "./world.ts";

const SMALL = { models: { "local:double": { context_window: 8000 } }, limits: { attempts: 1 } };
const TASK = "Say why the nightly build failed.";

test("a project with 2,000 finished todos and a huge log fits a window of 8,000 tokens", async ({ squad }) => {
  const log = "A line of the build's output.\n".repeat(34_000);
  const finished = Array.from({ length: 2000 }, (_, n) => [
    `projects/old/todos/t${n}.md`,
    `---\nstatus: done\nresult: It went well, as number ${n} should.\n---\nChore ${n}.\n`,
  ]);
  const look = together(call("findTodoItems", { status: "done" }), call("readFile", { path: "build.log" }));
  const repo = await squad({
    nodes: { explain: { bot: "hand", task: TASK, inputs: ["plan.md"] } },
    settings: SMALL,
    files: {
      ...projectFiles("old"),
      ...Object.fromEntries(finished),
      "projects/old/plan.md": log,
      "build.log": log,
      "bots/hand.md": botWith("readFile, findTodoItems"),
    },
    bots: { explain: ({ turn }) => (turn === 0 ? look : finish()) },
  });
  await repo.tick();
  expect([repo.project("old").status, repo.model.requests.length]).toEqual(["done", 2]);
  for (const { system, prompt, body } of repo.model.requests) {
    expect(JSON.stringify([body.messages, body.tools]).length / 3 + body.max_tokens).toBeLessThanOrEqual(8000);
    expect(system).toContain("You lend a hand.");
    expect(prompt).toMatch(/Do old\..*characters cut.*Say why the nightly build failed\./s);
  }
  expect(repo.model.requests[1].results).toEqual(Array(2).fill(expect.stringMatching(/characters cut/)));
});

test("the provider accepts a history of parallel calls wherever it is cut", async ({ onTestFinished }) => {
  const server = await startModelServer(() => ({ calls: [FINISH] }));
  onTestFinished(server.close);
  const task = { role: "user", content: TASK };
  const turns = [2, 3, 2].flatMap((count, turn) => {
    const calls = Array.from({ length: count }, (_, n) => ({ toolCallId: `c${turn}${n}`, toolName: "look" }));
    const output = { type: "text", value: "seen ".repeat(30) };
    return [
      { role: "assistant", content: calls.map((call) => ({ type: "tool-call", ...call, input: { path: "a" } })) },
      { role: "tool", content: calls.map((call) => ({ type: "tool-result", ...call, output })) },
    ];
  });
  const history = [task, ...turns];
  const upTo = (most: number) => Array.from({ length: most }, (_, index) => index + 1);
  const cuts = [
    ...upTo(estimateTokens(history)).map((room) => fitContext(history, new Set([task]), room)),
    ...upTo(history.length).map((most) => trim(history, most)),
  ];
  const distinct = new Set(cuts.filter(Boolean).map((messages) => JSON.stringify(messages)));
  expect(distinct.size).toBeGreaterThan(5);
  const model = await modelAt(server.url);
  for (const cut of distinct) expect((await play(model, { messages: JSON.parse(cut) })).ending).toEqual(ENDED);
});
