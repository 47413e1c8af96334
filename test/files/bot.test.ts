import { expect, test } from "vitest";
import { readBot } from "../../src/files/bot.ts";
import { bytes, corpus, said } from "./world.ts";

const read = (front: string) => readBot("bots/a.md", "a", bytes(`---\n${front}\n---\n\nBe brief.\n`));

test("a file with only a prompt is a bot that can only read", () => {
  expect(readBot("bots/a.md", "a", bytes("Be brief.\n")).value).toStrictEqual({
    id: "a",
    file: "bots/a.md",
    name: "a",
    description: "",
    prompt: "Be brief.",
    include: [],
    tools: ["readFile", "listFiles", "searchFiles", "diff"],
    limits: {},
  });
});

test("every key is read, and other products' keys are ignored", () => {
  const parsed = read(`name: A
description: Use it: often
model: openai:m
engine: Codex
temperature: 0.2
write: src/*.{ts,js}, test/**
limits: { turns: 5, timeout: 2m, usd_per_job: 1, tokens_per_job: 9 }
color: red
hooks: {}`);
  expect(parsed.problems).toEqual([]);
  expect(parsed.value).toMatchObject({
    name: "A",
    description: "Use it: often",
    model: "openai:m",
    engine: "codex",
    temperature: 0.2,
    write: ["src/*.{ts,js}", "test/**"],
    limits: { turns: 5, timeoutMs: 120_000, usdPerJob: 1, tokensPerJob: 9 },
  });
});

test.each([
  ["tools: READ_FILE, Read, Grep, my_tool", ["readFile", "searchFiles", "my_tool"]],
  ["tools: [People, subagent_start, constructor]", ["askHuman", "sendFile", "spawnAgent", "constructor"]],
  ["tools: []", []],
  ["allowed_tools: [subagent_start]", ["spawnAgent"]],
  ["tools: Read, Bash\ndisallowedTools: Bash(rm:*)", ["readFile"]],
])("%j grants what it says", (front, tools) => {
  expect(read(front)).toMatchObject({ value: { tools }, problems: [] });
});

test("a restricted grant gives nothing, and says so", () => {
  const parsed = read("tools: Read, Bash(git:*, bash, npm:*)");
  expect(parsed.value.tools).toEqual(["readFile"]);
  expect(said(parsed)).toEqual([expect.stringMatching(/^2: warning: .*grants nothing/)]);
});

test("another product's model is dropped with a warning", () => {
  const parsed = read("model: sonnet");
  expect(parsed.value).not.toHaveProperty("model");
  expect(said(parsed)).toEqual([expect.stringMatching(/^2: warning: .*provider:model/)]);
});

test.each(["tool: Read", "writes: [a]", "limit: { turns: 1 }", "limits: { turn: 1 }", "write:"])(
  "%j is an error, since a restriction would be lost",
  (front) => {
    expect(read(front)).toEqual({ problems: [expect.objectContaining({ line: 2, severity: "error" })] });
  },
);

const agents = [...corpus("agents"), ...corpus("squadforge/agents")];
test.skipIf(agents.length === 0)("other products' agent files load", () => {
  expect(
    agents.filter(({ file, content }) => !readBot(file, "a", content).value?.prompt).map(({ file }) => file),
  ).toEqual([]);
});

test("a slip in a key that steers the bot is pointed out, and another tool's key is not", () => {
  const { value, problems } = readBot("bots/a.md", "a", Buffer.from("---\nmode: agent\nmodle: openai:m\n---\nWork.\n"));
  expect(problems).toMatchObject([{ line: 3, severity: "warning", message: expect.stringContaining('"model"?') }]);
  expect(value?.prompt).toBe("Work.");
});
