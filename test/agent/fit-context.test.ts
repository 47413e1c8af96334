import { expect, test } from "vitest";
import { fitContext } from "../../src/agent/loop/fit-context.ts";
import { estimateTokens } from "../../src/agent/loop/text-size.ts";

function turn(number) {
  const calls = ["a", "b", "c"].map((letter) => ({ toolCallId: `${letter}${number}`, toolName: "look" }));
  const output = { type: "text", value: "é🙂 ".repeat(number * 20) };
  return [
    { role: "assistant", content: calls.map((call) => ({ type: "tool-call", ...call, input: {} })) },
    { role: "tool", content: calls.map((call) => ({ type: "tool-result", ...call, output })) },
  ];
}

test("at every budget the task stays whole, the cut is marked, and each call keeps its result", () => {
  const task = { role: "user", content: "Do the task." };
  const messages = [task, ...[1, 2, 3, 4].flatMap(turn)];
  for (let room = 70; room < estimateTokens(messages); room++) {
    const fitted = fitContext(messages, new Set([task]), room);
    const idsOf = (role) =>
      fitted.flatMap((message) => (message.role === role ? message.content.map((part) => part.toolCallId) : []));
    expect(estimateTokens(fitted)).toBeLessThanOrEqual(room);
    expect(fitted.slice(0, 2)).toEqual([task, { role: "user", content: expect.stringContaining("cut") }]);
    expect(idsOf("tool")).toEqual(idsOf("assistant"));
    expect(JSON.stringify(fitted)).not.toContain("\\ud");
  }
});
