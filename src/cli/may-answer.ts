import { EXIT, Failure } from "../core/failure.ts";
import type { Todo } from "../core/records.ts";

/** Set for a caller that is an agent, which may do anything but what a gate keeps for a person. */
export const NO_APPROVE = "FORGELINE_NO_APPROVE";

export const mayAnswer = (env: NodeJS.ProcessEnv) => !env[NO_APPROVE];

export function leftToPerson(why: string): Failure {
  const remedy = `Ask a person to do it: ${NO_APPROVE} is set, as \`forgeline mcp\` sets it without --allow-approve.`;
  return new Failure(`${why} ${remedy}`, { exit: EXIT.refused });
}

/** Changing such a todo does what answering a gate would. */
export function whyKeptForPerson({ id, status, step, for: person }: Todo): string | undefined {
  if (step) return `${id} is a step of an approved plan.`;
  if (person) return `${id} is a person's todo.`;
  return status === "blocked" ? `${id} is blocked, and waits for a person.` : undefined;
}
