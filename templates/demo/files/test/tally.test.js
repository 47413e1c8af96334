import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { parseExpenses } from "../src/expenses.js";

test("reads amounts as whole cents", () => {
  assert.deepEqual(parseExpenses("2026-03-02,food,42.10\n"), [{ date: "2026-03-02", category: "food", cents: 4210 }]);
});

test("names the line that it cannot read", () => {
  assert.throws(() => parseExpenses("2026-03-02,food,42.10\nlunch\n"), /Line 2/);
});

test("prints the total of a file", () => {
  const output = execFileSync(process.execPath, ["src/cli.js", "expenses.csv"], { encoding: "utf8" });
  assert.equal(output, "Total: 1003.45\n");
});
