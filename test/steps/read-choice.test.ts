import { expect, test } from "vitest";
import { readChoice } from "../../src/core/steps/read-choice.ts";

test.each([
  "Branch: 2",
  "**Branch: 2**",
  "**Branch:** 2",
  "**Branch**: **2**",
  "__Branch: 2__",
  "- `Branch: 2`",
  "## BRANCH:2",
  "branch 2",
  "The tests do not pass. Branch: 2",
  "I pick Branch: 2 (the tests fail).",
  "Branch: 2, 3 tests fail",
  "Branch 2 fits best.\r\n\r\nBranch: 2\r\n",
  "Pushed to branch 123-fix-totals, from branch 1.5.\nBranch: 2",
])("%j picks branch 2", (result) => expect(readChoice(result, "Branch")).toBe(2));

test.each([
  ["Branch: 1\nBranch: 2", "more than one"],
  ["Branch: 1 or 2", "more than one"],
  ["Branch: 1, 2", "more than one"],
  ["Not branch 1.\nBranch: 2", "more than one"],
  ["do not take branch 1", "in passing"],
  ["Don't take **Branch: 1**", "in passing"],
  ["Branch 1 would be wrong here.", "in passing"],
])("%j is refused", (result, why) => expect(() => readChoice(result, "Branch")).toThrow(why));

test("a result that names no branch picks none, however long it is", () => {
  expect(readChoice(`The subbranch: 2 is fine.${" ".repeat(900_000)}branch`, "Branch")).toBeUndefined();
});
