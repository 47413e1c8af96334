import type { Bench } from "./case.ts";
import { cloneOf } from "./clone-of.ts";
import { history, SMALL } from "./history.ts";

/** The todos that each tool is given. */
export function todoWork(count: number) {
  return Array.from({ length: count }, (_, index) => ({
    number: index + 1,
    title: `Check the totals on page ${index + 1}`,
    body: `The totals on page ${index + 1} differ from the export. Find out which is right.`,
    isDone: index % 3 === 0,
    priority: ["high", "medium", "low"][index % 3],
    after: index % 10 === 1 ? [index] : [],
  }));
}

/** A clone of a small repository with that many todos, all in the inbox: one folder is the worst case for git. */
export async function cloneWithTodos(bench: Bench, count: number): Promise<string> {
  const files = await history(bench, SMALL);
  for (const path of Object.keys(files)) if (/^projects\/[^/]+\/todos\//.test(path)) delete files[path];
  for (const { number, title, body, isDone, priority, after } of todoWork(count)) {
    const keys = [`title: ${title}`, `status: ${isDone ? "done" : "open"}`, "for: human", `priority: ${priority}`];
    keys.push(...after.map((other) => `after: [todo-${other}]`));
    files[`projects/inbox/todos/todo-${number}.md`] = `---\n${keys.join("\n")}\n---\n${body}\n`;
  }
  return cloneOf(bench, files);
}
