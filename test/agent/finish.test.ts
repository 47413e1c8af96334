import { expect, test } from "vitest";
import { datetimeTool } from "../../src/agent/tools/datetime.ts";
import { finishTool } from "../../src/agent/tools/finish.ts";

const judge = finishTool({ branches: ["it does", "it does not"], report: "verify.md" });
const done = { outcome: "done", summary: "Checked." };

test("finish lists all that the node still needs", async () => {
  for (const branch of [undefined, 0, 3]) {
    const { text } = await judge.execute({ ...done, branch, report: " " });
    expect(text).toMatch(/1 \(it does\), 2 \(it does not\).*\n.*verify\.md/);
  }
});

test("a quoted number is a number, and null is absent", async () => {
  expect((await judge.execute({ ...done, branch: "2", report: "7" })).value).toEqual({
    ...done,
    branch: 2,
    report: "7",
  });
  expect((await finishTool({ branches: [] }).execute({ ...done, branch: 1, report: null })).value).toEqual(done);
});

test("unmet checks refuse done and noop, but not blocked", async () => {
  const tool = finishTool({ branches: [], unmet: async () => ["Five todos are open."] });
  for (const outcome of ["done", "noop"])
    expect((await tool.execute({ ...done, outcome })).text).toContain("Five todos");
  for (const any of [tool, judge]) expect((await any.execute({ ...done, outcome: "blocked" })).kind).toBe("end");
});

test("a summary or report past its cap is refused", async () => {
  const { text } = await judge.execute({ outcome: "done", summary: "x".repeat(2001), report: "x".repeat(200_001) });
  expect(text).toMatch(/"summary".* 2000 .*\n"report".* 200000 /);
});

test("every node shows the model the same plain schema", () => {
  expect(JSON.stringify(judge)).toBe(JSON.stringify(finishTool({ branches: [] })));
  expect(judge.parameters).toMatchObject({
    required: ["outcome", "summary"],
    properties: { outcome: { type: "string", enum: ["done", "noop", "blocked"] }, branch: { type: "integer" } },
  });
});

test("getDatetime gives the time and the weekday", async () => {
  expect((await datetimeTool.execute({})).text).toMatch(/^\d{4}-.*Z \(\w+day\)$/);
});
