import { equal } from "node:assert/strict";
import type { Bench, Case } from "../case.ts";
import { cloneOf } from "../clone-of.ts";
import { history, SMALL } from "../history.ts";
import { langGraphStep } from "../peers/langgraph.ts";
import { runCli } from "../run-cli.ts";

const LOOP = `start: write
nodes:
  write: { task: Write the next part., max_visits: 1000, next: check }
  check: { task: Check it., max_visits: 1000, next: write }
`;

const advance = (flags: string[]) => async (bench: Bench) => {
  const files = { ...(await history(bench, SMALL)), "bots/workflows/loop.yaml": LOOP };
  const clone = cloneOf(bench, files);
  await runCli(bench, clone, "flow", "start", "loop", ...flags);
  let node = "write";
  return async () => {
    const { ms, stdout } = await runCli(bench, clone, "flow", "advance", "--result", "That part is done.", ...flags);
    node = node === "write" ? "check" : "write";
    equal(JSON.parse(stdout).action.node, node);
    return { ms };
  };
};

export default [
  { name: "`flow advance`, committed", aim: 4, prepare: advance(["--local"]), peer: langGraphStep },
  { name: "`flow advance`, pushed", prepare: advance([]) },
] satisfies Case[];
