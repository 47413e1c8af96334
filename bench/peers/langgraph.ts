import { equal } from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Case } from "../case.ts";
import { runWell } from "../run-cli.ts";
import { install } from "./install.ts";

/** Two nodes in a loop, each of which waits for its caller's result. One process resumes it once, from SQLite. */
const PROGRAM = `
import { Annotation, Command, interrupt, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
const wait = (node) => () => ({ result: interrupt(node) });
const graph = new StateGraph(Annotation.Root({ result: Annotation() }))
  .addNode("write", wait("write")).addNode("check", wait("check"))
  .addEdge(START, "write").addEdge("write", "check").addEdge("check", "write")
  .compile({ checkpointer: SqliteSaver.fromConnString("runs.db") });
const resume = process.argv[2];
const state = await graph.invoke(resume ? new Command({ resume }) : { result: "" }, { configurable: { thread_id: "loop" } });
console.log(state.__interrupt__[0].value);
`;

export const langGraphStep: Case["peer"] = {
  name: "LangGraph",
  async prepare(bench) {
    symlinkSync(join(install("langgraph"), "node_modules"), join(bench.dir, "node_modules"));
    writeFileSync(join(bench.dir, "step.mjs"), PROGRAM);
    const step = (...args: string[]) => runWell(bench, bench.dir, [process.execPath, "step.mjs", ...args]);
    let node = (await step()).stdout.trim();
    return async () => {
      const { ms, stdout } = await step("That part is done.");
      node = node === "write" ? "check" : "write";
      equal(stdout.trim(), node);
      return { ms };
    };
  },
};
