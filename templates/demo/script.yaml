# The demo's scripted model. Every turn is written here in advance; the tools that it calls are the real ones.
# A job plays the first entry that matches it, so the entries without `visit` serve all later rounds.
jobs:
  - node: requirements
    turns:
      - { tool: listFiles, input: {} }
      - { tool: readFile, input: { path: src/cli.js } }
      - { tool: readFile, input: { path: src/expenses.js } }
      - tool: finish
        input:
          outcome: done
          summary: Four requirements for a --by-category flag. I assume that "Food" and "food" are different categories.
          report: |
            # Requirements

            Today `tally <file>` prints one line, the total. Each expense already has a category, which nothing uses.

            - **R1** With `--by-category`, each category gets one line with its sum, above the total.
            - **R2** The largest sum comes first. Equal sums are in alphabetical order.
            - **R3** A file with no expenses gives no category lines.
            - **R4** Without the flag, the output is unchanged.

            Out of scope: date ranges, percentages and other output formats.

            Assumption: categories are compared as written, so `Food` and `food` are two.

  - node: spec
    turns:
      - { tool: readFile, input: { path: src/report.js } }
      - tool: finish
        input:
          outcome: done
          summary: One new pure function in src/report.js and one flag in src/cli.js. The file format stays as it is.
          report: |
            # Spec

                $ node src/cli.js expenses.csv --by-category
                rent: 850.00
                food: 103.55
                books: 30.00
                travel: 19.90
                Total: 1003.45

            - `src/report.js` gains `categoryLines(expenses)`, which returns the sorted lines (R1 to R3). It sums whole
              cents in a `Map`, so a category may have any name, even `constructor`.
            - `src/cli.js` gains a boolean option, off by default (R4), and names it in the usage line.
            - A bad line still stops the program before anything is printed.

  - node: plan
    visit: 1
    turns:
      - { tool: readFile, input: { path: test/tally.test.js } }
      - tool: finish
        input:
          outcome: done
          summary: >-
            Add --by-category in three steps: a function that sums and sorts, the flag, and tests. Output without the
            flag does not change. "Food" and "food" count as two categories.
          report: &plan |
            # Plan

            Add `--by-category`, which lists each category's sum above the total. Two source files change, and no
            dependency is added.

            1. In `src/report.js`, add `categoryLines(expenses)`: sum the cents by category, sort by sum and then by
               name, and format with the existing `money` (R1 to R3).
            2. In `src/cli.js`, accept `--by-category` and print those lines before the total (R1, R4).
            3. In a new `test/by-category.test.js`, test the command on `expenses.csv`, a tie and an empty list. The
               existing test of the plain total covers R4.

            Check with `node --test`.

            Risk: a file that mixes `Food` and `food` shows two lines.

  - node: plan
    turns:
      - tool: finish
        input:
          outcome: done
          summary: >-
            I am the demo's script and cannot act on your words, so the plan is unchanged. A real model would have
            revised it here.
          report: *plan

  - node: plan_eval
    turns:
      - { tool: readFile, input: { path: src/report.js } }
      - tool: finish
        input:
          outcome: done
          branch: 1
          summary: The plan meets all four requirements, tests each, and fits the code as it is.
          report: |
            # Plan evaluation

            **Pass**, on the goal as first written. This script cannot weigh a reviewer's words.

            - `money` exists in `src/report.js`, and `src/cli.js` already uses `parseArgs`.
            - Step 3 tests R1 to R3, and `test/tally.test.js` tests R4.
            - Sums stay in cents and printing stays in `src/cli.js`, as AGENTS.md asks.

  - node: execute
    visit: 1
    turns:
      - { tool: readFile, input: { path: src/report.js } }
      - tool: writeFile
        input:
          path: src/report.js
          content: |
            const money = (cents) => (cents / 100).toFixed(2);

            export function totalLine(expenses) {
              return `Total: ${money(expenses.reduce((sum, { cents }) => sum + cents, 0))}`;
            }

            export function categoryLines(expenses) {
              const sums = new Map();
              for (const { category, cents } of expenses) sums.set(category, (sums.get(category) ?? 0) + cents);
              return [...sums]
                .sort(([nameA, sumA], [nameB, sumB]) => sumB - sumA || nameA.localeCompare(nameB, "en"))
                .map(([category, cents]) => `${category}: ${money(cents)}`);
            }
      - { tool: readFile, input: { path: src/cli.js } }
      - tool: editFile
        input:
          path: src/cli.js
          oldText: import { totalLine }
          newText: import { categoryLines, totalLine }
      - tool: editFile
        input:
          path: src/cli.js
          oldText: |
            try {
              const { positionals } = parseArgs({ allowPositionals: true });
              if (positionals.length !== 1) throw new Error("Usage: tally <file>");
              const expenses = parseExpenses(readFileSync(positionals[0], "utf8"));
          newText: |
            try {
              const options = { "by-category": { type: "boolean" } };
              const { values, positionals } = parseArgs({ options, allowPositionals: true });
              if (positionals.length !== 1) throw new Error("Usage: tally <file> [--by-category]");
              const expenses = parseExpenses(readFileSync(positionals[0], "utf8"));
              if (values["by-category"]) for (const line of categoryLines(expenses)) console.log(line);
      - tool: writeFile
        input:
          path: test/by-category.test.js
          content: |
            import assert from "node:assert/strict";
            import { execFileSync } from "node:child_process";
            import { test } from "node:test";
            import { categoryLines } from "../src/report.js";

            test("lists each category's sum above the total, largest first", () => {
              const output = execFileSync(process.execPath, ["src/cli.js", "expenses.csv", "--by-category"], { encoding: "utf8" });
              assert.equal(output, "rent: 850.00\nfood: 103.55\nbooks: 30.00\ntravel: 19.90\nTotal: 1003.45\n");
            });

            test("puts equal sums in alphabetical order", () => {
              const expenses = [
                { category: "tea", cents: 500 },
                { category: "cake", cents: 500 },
              ];
              assert.deepEqual(categoryLines(expenses), ["cake: 5.00", "tea: 5.00"]);
            });

            test("lists nothing when there are no expenses", () => {
              assert.deepEqual(categoryLines([]), []);
            });
      - { tool: diff, input: {} }
      - tool: finish
        input:
          outcome: done
          summary: Added --by-category and three tests, as planned. I did not run the tests.

  - node: execute
    turns:
      - tool: finish
        input:
          outcome: noop
          summary: >-
            I am the demo's script and cannot act on your words, so the code is unchanged. A real model would have
            edited the branch here.

  - node: execute_eval
    turns:
      - { tool: diff, input: {} }
      - tool: finish
        input:
          outcome: done
          branch: 1
          summary: The diff carries out all three steps of the plan, and weakens no existing test.
          report: |
            # Review

            **Pass**, on the plan as approved. This script cannot weigh a reviewer's words.

            - `categoryLines` sums whole cents and breaks ties by name.
            - The file is parsed before anything is printed, so a bad line leaves no partial output.
            - The new tests import `categoryLines`, so they fail without the change. I read them and did not run them.

  - node: verify
    turns:
      - { tool: readFile, input: { path: src/cli.js } }
      - { tool: readFile, input: { path: test/by-category.test.js } }
      - tool: finish
        input:
          outcome: done
          branch: 1
          summary: All four requirements are met, and each has a test. I checked by reading.
          report: |
            # Verification

            | Requirement | Verdict | Evidence |
            |---|---|---|
            | R1 a line for each category | met | `src/cli.js`; test "lists each category's sum above the total" |
            | R2 largest first, ties by name | met | the sort in `categoryLines`; test "puts equal sums in alphabetical order" |
            | R3 no expenses | met | test "lists nothing when there are no expenses" |
            | R4 unchanged without the flag | met | test "prints the total of a file", untouched |

            I did not run the tests. To try it: `node src/cli.js expenses.csv --by-category`.

  - node: extract
    visit: 1
    turns:
      - { tool: readFile, input: { path: README.md } }
      - tool: editFile
        input:
          path: README.md
          oldText: |-
            Total: 1003.45

            Run the tests
          newText: |-
            Total: 1003.45

            `--by-category` also lists each category, largest first.

                $ node src/cli.js expenses.csv --by-category
                rent: 850.00
                food: 103.55
                books: 30.00
                travel: 19.90
                Total: 1003.45

            Run the tests
      - tool: finish
        input:
          outcome: done
          summary: >-
            tally --by-category lists what was spent in each category, largest first, above the total. It comes with
            three tests and an example in the README. The bots checked it by reading.
          report: &lessons |
            # Lessons

            - Two tests and the README quote the sums in `expenses.csv`, so a change to that file must update all three.
            - `parseExpenses` keeps a category as written. If `Food` and `food` should be one, that is the place.

  - node: extract
    turns:
      - tool: finish
        input:
          outcome: done
          summary: >-
            I am the demo's script and cannot act on your words, so the change is the same as before: tally
            --by-category, with three tests and an example in the README.
          report: *lessons
