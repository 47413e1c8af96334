// Makes the README's picture of the board from the demo. It needs Chromium on PATH. An argument names another dist/.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { startChromium } from "./start-chromium.mjs";

const cli = resolve(process.argv[2] ?? "dist", "cli.js");
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
const forgeline = (cwd, ...args) => JSON.parse(run(cwd, process.execPath, cli, ...args, "--json"));

const browser = await startChromium(run(".", "which", "chromium"));
const { dir } = forgeline(".", "demo", "--yes", "--keep");
try {
  run(dir, "git", "reset", "--hard", ":/waiting at plan_approval");
  forgeline(dir, "project", "new", "Export expenses as JSON", "--slug", "export");
  forgeline(dir, "project", "new", "Read dates in any locale", "--slug", "dates");
  forgeline(dir, "project", "pause", "dates");
  forgeline(dir, "todo", "add", "Choose a name for the npm package", "--for", "human");

  const page = await browser.newPage({ viewport: { width: 1200, height: 960 }, locale: "en-GB" });
  await page.goto(`${forgeline(dir, "board").url}#view=projects`);
  await page.screenshot({ path: ".github/board.png" });
} finally {
  await browser.close();
  rmSync(dir, { recursive: true });
}
