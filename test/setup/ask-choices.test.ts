import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { askChoices } from "../../src/setup/ask-choices.ts";
import { newRepository } from "../support/scratch.ts";
import { initialised } from "./world.ts";

const NODE = { "package.json": '{"scripts":{"test":"vitest"}}', "package-lock.json": "{}" };
const [DOWN, CLEAR, CTRL_C] = ["\x1b[B", "\x15", "\x03"];

/** Types each answer once its question shows. */
function ask(root, answers, known = {}) {
  const terminal = { input: new PassThrough(), output: new PassThrough() };
  const left = Object.entries(answers);
  terminal.output.on("data", (shown) => {
    if (!`${shown}`.includes(left[0]?.[0])) return;
    const [, keys] = left.shift();
    setImmediate(() => terminal.input.write(keys));
  });
  return askChoices({ root, defaultBranch: "main", terminal, ...known });
}

test("four answers become the settings", async () => {
  const root = newRepository(NODE);
  const answers = { model: `${DOWN}${DOWN}\r`, protected: "y", prepares: `${CLEAR}\r`, tests: " -- --run\r" };
  const { read } = await initialised({ root, ...(await ask(root, answers)) });
  expect(parse(read("forgeline.yml"))).toEqual({
    model: expect.stringMatching(/^openai:/),
    state: { branch: "forgeline-state", path: "projects" },
    check: "npm test -- --run",
  });
});

test("Enter gives what --yes does", async () => {
  const root = newRepository(NODE);
  const choices = await ask(root, { model: "\r", protected: "\r", prepares: "\r", tests: "\r" });
  const [asked, silent] = [await initialised({ root, ...choices }), await initialised({}, NODE)];
  expect(asked.read("forgeline.yml")).toBe(silent.read("forgeline.yml"));
});

test("what is known is not asked, and Ctrl-C stops", async () => {
  const known = { model: "openai:gpt-5", protectedBranch: true };
  expect(await ask(newRepository(), { prepares: "\r", tests: "\r" }, known)).toEqual({ ...known, commands: {} });
  await expect(ask(newRepository(), { model: CTRL_C })).rejects.toThrow("Nothing was written");
});
