import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { parseExpenses } from "./expenses.js";
import { totalLine } from "./report.js";

try {
  const { positionals } = parseArgs({ allowPositionals: true });
  if (positionals.length !== 1) throw new Error("Usage: tally <file>");
  const expenses = parseExpenses(readFileSync(positionals[0], "utf8"));
  console.log(totalLine(expenses));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
