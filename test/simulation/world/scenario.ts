import type { Dice } from "../dice.ts";

/** A node goes on to the next in the list, and may go back to an earlier one. */
export interface Node {
  id: string;
  kind: "plan" | "build" | "steps" | "judge" | "test" | "issue" | "report" | "ship" | "done";
  back?: string;
  approvals: number;
  /** Whether a rejection goes back, where it would otherwise cancel. */
  forgives: boolean;
}

export type Scenario = ReturnType<typeof rollScenario>;

const inARow = (...kinds: Node["kind"][]) =>
  kinds.map((kind): Node => ({ id: kind, kind, approvals: 1, forgives: false }));
const DELIVER = inARow("build", "ship", "done");
const FOLLOW = inARow("plan", "done");

/** What people have defined, and how rough the world is. */
export function rollScenario(dice: Dice) {
  const project = rollNodes(dice);
  const limits = {
    parallel_jobs: dice.pick("limit", [4, 2, 1]),
    attempts: dice.pick("limit", [2, 1]),
    usd_per_job: 2,
    usd_per_project: dice.pick("limit", [50, 50, 5, 3]),
    usd_per_day: dice.pick("limit", [50, 50, 6, 4]),
  };
  const stateBranch = dice.chance("state branch", 20) ? "state" : "main";
  const start = Date.parse(dice.pick("start", ["2030-01-01T09:00Z", "2030-01-01T23:55Z"]));
  const schedule = dice.chance("schedule", 20) ? rollSchedule(dice, start) : undefined;
  const follower = dice.chance("event workflow", 15) ? rollFollower(dice) : undefined;
  const settings = {
    state: { branch: stateBranch },
    handoff: dice.pick("handoff", ["inline", "dispatch"]),
    limits,
    schedules: schedule && [schedule.keys],
    channels: schedule?.channel === "slack" ? { slack: { target: "C1", gates: true } } : undefined,
  };
  const bot = (tools: string) => `---\ndescription: A bot.\ntools: [${tools}]\n---\nDo the task.\n`;
  return {
    limits,
    stateBranch,
    workflows: { project, deliver: DELIVER, follow: FOLLOW } as Record<string, Node[]>,
    start,
    schedule,
    follower,
    /** How many things people do a month later, when what has finished is due for the archive. */
    laterActs: dice.chance("a month later", 15) ? 2 + dice.roll("later acts", 3) : 0,
    pullsAllowed: !dice.chance("pulls forbidden", 15),
    /** How many calls in a hundred go wrong. */
    roughness: dice.pick("roughness", [1, 3, 8]),
    acts: 3 + dice.roll("acts", 7),
    files: Object.entries({
      "forgeline.yml": JSON.stringify(settings),
      "bots/project-worker.md": bot("writeFile"),
      "bots/task-runner.md": bot("todos"),
      "bots/forge-chat.md": bot("readFile"),
      "bots/workflows/project.yaml": workflowFile(project, project[0]?.id),
      "bots/workflows/deliver.yaml": workflowFile(DELIVER, "ship"),
      ...(follower && { "bots/workflows/follow.yaml": workflowFile(FOLLOW, "plan", follower.keys) }),
    }),
  };
}

/** It has three slots, soon after the start, and then none for a year. */
function rollSchedule(dice: Dice, start: number) {
  const slots = [5, 8, 20].map((minutes) => new Date(start + minutes * 60_000));
  const [first = new Date()] = slots;
  const cron = `${slots.map((slot) => slot.getUTCMinutes())} ${first.getUTCHours()} ${first.getUTCDate()} 1 *`;
  const channel = dice.pick("channel", [undefined, "slack", "slack", "github"]);
  const work = !channel && dice.chance("scheduled project", 50) ? { workflow: "project" } : { bot: "project-worker" };
  const target = { channel, channel_target: channel === "github" ? "1" : undefined };
  return { slots: slots.map(Number), channel, keys: { id: "timer", cron, task: "Report", ...work, ...target } };
}

/** A workflow that starts on events. One that follows itself makes a chain. */
function rollFollower(dice: Dice) {
  const events = dice.pick("events", [["finished"], ["blocked"], ["finished", "cancelled", "blocked"]]);
  const sources = ["project", "deliver", ...(dice.chance("chain", 15) ? ["follow"] : [])];
  const single = dice.chance("single", 30);
  return { events, sources, single, keys: { single, on: Object.fromEntries(events.map((event) => [event, sources])) } };
}

function rollNodes(dice: Dice): Node[] {
  const first = dice.pick("node", ["plan", "plan", "build"] as const);
  const onPlan = first === "plan" ? (["issue", "issue", "report", "steps"] as const) : [];
  const later = [...onPlan, "build", "issue", "judge", "test", "ship", "ship"] as const;
  const kinds: Node["kind"][] = [first];
  if (dice.chance("early gate", 60)) kinds.push(first === "plan" ? "issue" : "ship");
  for (let left = 1 + dice.roll("nodes", 2); left > 0; left--) {
    const kind = dice.pick("node", later);
    if (kind !== "ship" || !kinds.includes(kind)) kinds.push(kind);
  }
  if (kinds.includes("ship") && !kinds.includes("build")) kinds.splice(kinds.indexOf("ship"), 0, "build");

  const nodes: Node[] = [];
  for (const [index, kind] of [...kinds, "done" as const].entries()) {
    const tasks = nodes.filter((node) => ["plan", "build", "steps"].includes(node.kind)).map(({ id }) => id);
    nodes.push({
      id: `${kind}${index}`,
      kind,
      back: dice.pick("back", tasks),
      approvals: kind === "issue" && dice.chance("two approvals", 15) ? 2 : 1,
      forgives: dice.chance("forgives", 25),
    });
  }
  return nodes;
}

function workflowFile(nodes: Node[], start: string | undefined, more = {}): string {
  const review = nodes[0]?.kind === "plan" ? ["plan.md"] : undefined;
  const entries = nodes.map(({ id, kind, back, approvals, forgives }, index) => {
    const next = nodes[index + 1]?.id;
    const task = { task: "Work", max_visits: 2 };
    const gate = { task: "Decide", next, on_changes: back, on_reject: forgives ? back : undefined };
    const keys = {
      plan: { ...task, output: "plan.md", next },
      build: { ...task, next },
      steps: { ...task, todos: "plan.md", next },
      judge: { ...task, branches: [next, back].map((next) => ({ condition: `to ${next}`, next })) },
      test: { run: "make", branches: [next, back].map((next, exit_code) => ({ exit_code, next })) },
      issue: { ...gate, gate: "issue", review, approvals },
      report: { ...gate, gate: "pr", review },
      ship: { ...gate, gate: "pr" },
      done: { terminal: true },
    };
    return [id, keys[kind]];
  });
  return JSON.stringify({ name: "Flow", start, ...more, nodes: Object.fromEntries(entries) });
}
