import { cliIn } from "../support/cli.ts";
import { newRepository } from "../support/scratch.ts";

export const REVIEW = `name: review
start: read
nodes:
  read: { task: Read the change., next: judge }
  judge:
    task: Is it good?
    executor: subagent
    max_visits: 2
    branches:
      - { condition: it is, next: report }
      - { condition: it is not, next: read }
  report: { task: Write it up., terminal: true }
`;

export const GATED = `name: gated
start: plan
nodes:
  plan: { task: Write a plan., output: plan.md, next: approval }
  approval: { gate: issue, task: Approve the plan, review: [plan.md], next: build, on_changes: plan }
  build: { task: Build it., next: tests }
  tests:
    run: npm test
    branches: [{ exit_code: 0, next: ship }, { exit_code: failure, next: build }]
  ship: { gate: pr, task: Ship it, next: done }
  done: { terminal: true }
`;

/** A repository that has never seen `init`: no settings, no bots and no model. */
export function bareWorld(files: Record<string, string> = { "workflows/review.yaml": REVIEW }) {
  return withSteps(cliIn(newRepository({ "README.md": "# Shop\n", ...files })));
}

export function withSteps(cli: ReturnType<typeof cliIn>) {
  return {
    ...cli,
    /** The action after a flow command that has to succeed. */
    flow: async (...args: string[]) => (await cli.ok("flow", ...args)).action,
  };
}
