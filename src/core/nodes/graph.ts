import { end } from "./graph/end.ts";
import { gate } from "./graph/gate.ts";
import { run } from "./graph/run.ts";
import { task } from "./graph/task.ts";

/** `WorkflowNode` is made from it, so the compiler asks the other two tables for each kind that is here. */
export const GRAPH = { task, gate, run, end };
