export const TODO_STATUSES = ["open", "doing", "done", "blocked"] as const;
export type TodoStatus = (typeof TODO_STATUSES)[number];
export const TODO_SYMBOLS: Record<TodoStatus, string> = { open: "⬜", doing: "🟨", done: "✅", blocked: "🚫" };
/** The names of the priorities from 0. */
export const PRIORITIES = ["urgent", "high", "medium", "low"];

/** There may be thousands, so a draft replaces a todo where it would change any other record. */
export type Todo = Readonly<{
  id: string;
  /** Its folder: a project's id, or `inbox`. */
  project: string;
  title: string;
  status: TodoStatus;
  bot?: string;
  for?: "human";
  /** The lowest goes first. Left out, it is 2. */
  priority?: number;
  after: string[];
  /** Its number in the plan that it came from. */
  step?: number;
  /** How many bots' todos lie between it and a person. */
  depth: number;
  job?: string;
  attempts: number;
  setback?: string;
  /** What a person said when it was stuck. */
  advice?: string;
  branch?: string;
  /** The project that brings its file changes to a pull request. */
  delivery?: string;
  result?: string;
  /** What its job wrote besides, by its path in the project's folder. */
  report?: string;
  ended?: string;
  body: string;
}>;

export function todoKey({ project, id }: Pick<Todo, "project" | "id">): string {
  return `${project}/${id}`;
}
