import { equal, match } from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Bench, Case, Figure } from "../case.ts";
import { BACKLOG, backlog, backlogCli, cloneWithTasks } from "../peers/backlog.ts";
import { cliOf, runCli, runProgram, runWell } from "../run-cli.ts";
import { cloneWithTodos } from "../todo-work.ts";

const WRITERS = 16;
const MOST_MB = 110;

const OURS = {
  list: () => ["todo", "list", "--json"],
  add: (round: number) => ["todo", "add", `Call the bank ${round}`, "--for", "human"],
  set: (round: number) => ["todo", "set", `todo-${3 * round + 3}`, "done"],
};
const THEIRS = {
  list: () => ["task", "list", "--json"],
  add: (round: number) => ["task", "create", `Call the bank ${round}`],
  set: (round: number) => ["task", "edit", `TASK-${3 * round + 3}`, "--status", "Done"],
};

const list = (count: number, cache: "warm" | "cold") => async (bench: Bench) => {
  const clone = await cloneWithTodos(bench, count);
  return async () => {
    if (cache === "cold") rmSync(join(clone, ".git/forgeline"), { recursive: true, force: true });
    const { ms, stdout } = await runCli(bench, clone, ...OURS.list());
    equal(JSON.parse(stdout).todos.length, count);
    return { ms };
  };
};

const write = (verb: "add" | "set", where: "Committed" | "Pushed") => async (bench: Bench) => {
  const clone = await cloneWithTodos(bench, 10_000);
  let round = 0;
  return async () => {
    const { ms, stdout } = await runCli(
      bench,
      clone,
      ...OURS[verb](round++),
      ...(where === "Pushed" ? [] : ["--local"]),
    );
    match(stdout, new RegExp(`${where} to`));
    return { ms };
  };
};

async function board(bench: Bench) {
  const clone = await cloneWithTodos(bench, 10_000);
  return async () => {
    const { ms, stdout } = await runCli(bench, clone, "board", "--json");
    const page = readFileSync(JSON.parse(stdout).file, "utf8");
    match(page, /Check the totals on page 9999/);
    return { ms, note: `a page of ${(page.length / 1e6).toFixed(1)} MB` };
  };
}

/** The largest process's, by GNU time. */
async function peakMemory(bench: Bench) {
  async function peak(cwd: string, cli: string[], args: string[]) {
    const { stderr } = await runWell(bench, cwd, ["/usr/bin/time", "-f", "%M", ...cli, ...args]);
    return Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024);
  }
  const clone = await cloneWithTodos(bench, 10_000);
  const ours = (args: string[]) => peak(clone, cliOf(bench), args);
  const [cold, warm, add] = [await ours(OURS.list()), await ours(OURS.list()), await ours(OURS.add(0))];
  const theirs = bench.withPeers && (await peak(cloneWithTasks(bench, 10_000), backlogCli(), THEIRS.list()));
  return {
    result: `list ${warm} MB, cold list ${cold} MB, add ${add} MB`,
    peer: theirs ? `${BACKLOG} list ${theirs} MB` : undefined,
    isMet: Math.max(cold, warm, add) <= MOST_MB,
  };
}

async function parallelAdds(bench: Bench) {
  async function race(cwd: string, folder: string, command: (round: number) => string[]) {
    const started = performance.now();
    await Promise.all(Array.from({ length: WRITERS }, (_, round) => runProgram(bench, cwd, command(round))));
    const seconds = (performance.now() - started) / 1000;
    const added = readdirSync(join(cwd, folder)).length - 1000;
    return { seconds, added, text: `${seconds.toFixed(1)} s, ${added} of ${WRITERS} added` };
  }
  const clone = await cloneWithTodos(bench, 1000);
  const ours = await race(clone, "projects/inbox/todos", (round) => [...cliOf(bench), ...OURS.add(round), "--local"]);
  if (!bench.withPeers) return { result: ours.text };
  const cli = backlogCli();
  const theirs = await race(cloneWithTasks(bench, 1000), "backlog/tasks", (round) => [...cli, ...THEIRS.add(round)]);
  const isMet = ours.added === WRITERS && ours.seconds * 10 <= theirs.seconds;
  return { result: ours.text, peer: `${BACKLOG} ${theirs.text}`, isMet };
}

const listed = (count: number) => backlog(count, THEIRS.list, new RegExp(`"TASK-${count}"`));

export default [
  { name: "`todo list --json`, 1,000, warm", aim: 3, prepare: list(1000, "warm"), peer: listed(1000) },
  { name: "`todo list --json`, 1,000, cold", prepare: list(1000, "cold") },
  { name: "`todo list --json`, 10,000, warm", aim: 8, prepare: list(10_000, "warm"), peer: listed(10_000) },
  { name: "`todo list --json`, 10,000, cold", aim: 22, prepare: list(10_000, "cold") },
  {
    name: "`todo add`, 10,000, committed",
    aim: 5,
    prepare: write("add", "Committed"),
    peer: backlog(10_000, THEIRS.add, /Created task/),
  },
  { name: "`todo add`, 10,000, pushed", aim: 8, prepare: write("add", "Pushed") },
  {
    name: "`todo set`, 10,000, committed",
    aim: 5,
    prepare: write("set", "Committed"),
    peer: backlog(10_000, THEIRS.set, /Updated task/),
  },
  { name: "`todo set`, 10,000, pushed", aim: 8, prepare: write("set", "Pushed") },
  { name: "`board`, 10,000 todos", prepare: board },
  { name: "Peak memory, 10,000 todos", aim: `${MOST_MB} MB`, measure: peakMemory },
  {
    name: `${WRITERS} \`todo add\` at once, 1,000 todos`,
    aim: "a tenth of the time, none lost",
    measure: parallelAdds,
  },
] satisfies (Case | Figure)[];
