import { execFile } from "node:child_process";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { promisify } from "node:util";
import { simpleGit } from "simple-git";
import type { Verdict } from "../../core/facts.ts";
import { Failure } from "../../core/failure.ts";
import { type Gate, hasEnded } from "../../core/records.ts";
import { answerGate } from "../../engine/operations/answer.ts";
import { projectNamed } from "../../engine/operations/look-up.ts";
import { startProject } from "../../engine/operations/start-project.ts";
import { tick } from "../../engine/tick.ts";
import { projectView } from "../../engine/views.ts";
import { needWholeInstall } from "../../setup/whole-install.ts";
import type { Invocation, Run } from "../command.ts";
import { openRuntime } from "../open/runtime.ts";
import { PACKAGE_DIR } from "../package-dir.ts";
import { note, section } from "../print.ts";

const TEMPLATE = join(PACKAGE_DIR, "templates/demo");
const SLUG = "demo";
const LABEL =
  "The model is scripted: its answers are written in advance, and nothing is sent or spent. Git, the files and the gates are real.";

export const demo: Run = async (invocation) => {
  const dir = await mkdtemp(join(tmpdir(), "forgeline-demo-"));
  try {
    await makeRepository(dir);
    const project = await walk(
      { ...invocation, cwd: dir },
      process.stdin.isTTY && process.stderr.isTTY && !invocation.options.yes,
    );
    const log = await simpleGit(dir).raw("log", "--reverse", "--first-parent", "--format=%h %s");
    const tests = project.status === "done" ? await runTests(dir) : undefined;
    const text = [
      ...section("git log", log.trimEnd()),
      `The project is ${project.status}.${tests ? ` On the merged code, ${tests} tests pass.` : ""}`,
      LABEL,
      ...(invocation.options.keep ? [`The repository is in ${dir}.`] : []),
    ];
    const data = {
      model: "scripted",
      project: projectView(project),
      tests_passed: tests,
      dir: invocation.options.keep ? dir : undefined,
    };
    return { text: text.join("\n\n"), data, suggested: ["forgeline init"] };
  } finally {
    if (!invocation.options.keep) await rm(dir, { recursive: true, force: true });
  }
};

async function makeRepository(dir: string): Promise<void> {
  needWholeInstall(PACKAGE_DIR);
  await cp(join(TEMPLATE, "files"), dir, { recursive: true });
  await cp(join(PACKAGE_DIR, "bots"), join(dir, "bots"), { recursive: true });
  await cp(join(TEMPLATE, "script.yaml"), join(dir, "script.yaml"));
  await writeFile(join(dir, "forgeline.yml"), "model: scripted:script.yaml\n");
  const git = simpleGit(dir, {
    allowConfig: ["commit.gpgsign"],
    config: ["user.name=Forgeline", "user.email=forgeline@users.noreply.github.com", "commit.gpgsign=false"],
  });
  await git.init(["--initial-branch=main"]);
  await git.add(["--force", "--verbose", "."]);
  await git.commit("A small program that tallies expenses", ["--no-verify"]);
}

async function walk(invocation: Invocation, asks: boolean) {
  const goal = await readFile(join(TEMPLATE, "goal.md"), "utf8");
  note(`${LABEL}\n\n${section("The goal", goal.trim())}\n`);
  const { runtime, around } = await openRuntime(invocation, { takes: "all" });
  const by = asks ? "you" : "the demo";
  let { outcome } = await startProject(runtime, { key: SLUG, slug: SLUG, goal, by });
  for (;;) {
    const project = projectNamed(outcome.snapshot, SLUG);
    if (hasEnded(project)) return project;
    const [gate] = outcome.snapshot.state.gates.values();
    if (gate?.reason !== "approval")
      throw new Failure(`The demo stopped: ${gate?.summary ?? outcome.failures.join("\n")}`);
    note(`\n${section(gate.title, await gateText(gate, invocation.cwd))}\n`);
    const answer = asks ? await ask(gate) : { verdict: "approve" as const, words: "" };
    await answerGate(runtime, around, { gate: gate.id, by, ...answer });
    outcome = await tick(runtime, { observe: false });
  }
}

async function gateText({ offer, reports, summary }: Gate, dir: string): Promise<string> {
  const [report] = reports;
  const shown = offer
    ? simpleGit(dir).diff(["--stat", `main...${offer.branch}`])
    : readFile(join(dir, "projects", report?.copy ?? ""), "utf8");
  return `${summary.replaceAll("**", "")}\n\n${(await shown).trimEnd()}`;
}

async function ask(gate: Gate): Promise<{ verdict: Verdict; words: string }> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const left = new AbortController();
  terminal.once("close", () => left.abort());
  try {
    for (;;) {
      const typed = await terminal.question(
        `Enter to ${gate.offer ? "merge" : "approve"}, "changes <what>" or "reject": `,
        { signal: left.signal },
      );
      const [, verdict = "approve", words = ""] = /^\/?(\w+)\s*(.*)$/.exec(typed.trim()) ?? [];
      if (verdict === "approve" || verdict === "reject" || (verdict === "changes" && words)) return { verdict, words };
    }
  } catch {
    throw new Failure("The demo was stopped.");
  } finally {
    terminal.close();
  }
}

/** The code is the script's, which ships with Forgeline, so it needs no sandbox. */
async function runTests(dir: string): Promise<number> {
  const { stdout } = await promisify(execFile)(process.execPath, ["--test", "--test-reporter=tap"], {
    cwd: dir,
    env: {},
  });
  return Number(/^# pass (\d+)/m.exec(stdout)?.[1]);
}
