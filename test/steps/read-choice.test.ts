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
  "The tests did not pass so Branch: 2",
  "Branch: 2 because the tests do not pass",
  "Change rejected Branch: 2",
  "I would like more tests. Branch: 2 - they do not pass",
  "Coverage by line: 91%, by branch: 85%.\nBranch: 2",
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
  ["Branch: 1 (or 2)", "more than one"],
  ["Branch: 1 | 2", "more than one"],
  ["Branch: 1 is wrong", "in passing"],
  ["Branch: 1 doesn't apply", "in passing"],
  ["Branch: 1 would be wrong here.", "in passing"],
  ["Branch: 1 if the tests pass", "in passing"],
  ["If the tests pass, Branch: 1", "in passing"],
  ["Maybe Branch: 1", "in passing"],
  ["Branch: 1?", "in passing"],
  ["I rejected Branch: 1", "in passing"],
  ['The last run said "Branch: 1".', "in passing"],
  ["> Branch: 1", "in passing"],
  ["~~Branch: 1~~", "in passing"],
])("%j is refused", (result, why) => expect(() => readChoice(result, "Branch")).toThrow(why));

test("a result that names no branch picks none, however long it is", () => {
  expect(
    readChoice(`The subbranch: 2 and sub-branch: 3 are fine.${" ".repeat(900_000)}branch`, "Branch"),
  ).toBeUndefined();
});
