import { readFileSync } from "node:fs";
import { stringify } from "yaml";
import { cliIn } from "../support/cli.ts";
import { newRepository } from "../support/scratch.ts";

export const record = (keys: object, body = "") => `---\n${stringify(keys)}---\n${body}\n`;
export const ago = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();
export const cost = (usd: number) => ({ usd, tokens: Math.round(usd * 100_000), unpriced: 0 });

const BOTS = ["project-thinker", "project-evaluator", "project-worker"];
const TO_THE_PLAN = ["requirements", "spec", "plan", "plan_eval"];

/** A repository with the shipped lifecycle and these files, and the CLI in it. */
export function squadWith(files: Record<string, string>) {
  const shipped = ["bots/workflows/project.yaml", ...BOTS.map((bot) => `bots/${bot}.md`)];
  const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
  return cliIn(newRepository({ ...Object.fromEntries(shipped.map((path) => [path, read(path)])), ...files }));
}

export function project(id: string, title: string, status: string, nodes: string[], more: object = {}) {
  const phase = nodes.at(-1);
  const trail = nodes.map((node, index) => ({
    node,
    at: ago(9 * (nodes.length - index)),
    ...(index < nodes.length - 1 && { by: BOTS[0], result: `Finished ${node}.` }),
  }));
  return {
    [`projects/${id}/project.md`]: record({ title, phase, status }, `${title}, for the shop.`),
    [`projects/${id}/_progress.md`]: record({ serial: 9, phase, status, cost: cost(nodes.length / 4), trail, ...more }),
  };
}

export function job(id: string, keys: Record<string, unknown>, result = "") {
  const folder = keys.ended ? `archive/${`${keys.ended}`.slice(0, 10).replaceAll("-", "/")}/jobs` : "jobs";
  const usual = {
    status: keys.ended ? "completed" : "queued",
    bot: BOTS[2],
    cause: "spawn",
    attempt: 1,
    queued: ago(1),
  };
  return { [`projects/_forgeline/${folder}/${id}.md`]: record({ ...usual, ...keys }, result) };
}

export function running(minutesLeft: number) {
  const holder = { kind: "run", id: 7, attempt: 1 };
  return { status: "running", started: ago(4), claim: { nonce: "n", expires: ago(-minutesLeft), usd: 3, holder } };
}

export function gate(id: string, keys: object, summary = "") {
  const usual = { status: "open", reason: "approval", created: ago(9), digest: "d", marker: id, approvals: 1 };
  return { [`projects/_forgeline/gates/${id}.md`]: record({ ...usual, ...keys }, summary) };
}

export function todo(id: string, keys: object, body = "") {
  return { [`projects/inbox/todos/${id}.md`]: record(keys, body) };
}

/** One of everything. */
export function busyDay() {
  const today = { day: ago(0).slice(0, 10), cost: cost(4.5), extra_usd: 0, declined: false };
  const reports = [{ name: "plan.md", copy: "export/shown/9-plan.md" }];
  const steps = ["readFile src/cart.js", "editFile src/cart.js", "finish done"];
  return {
    "forgeline.yml": stringify({ schedules: [{ id: "digest", cron: "@daily", bot: BOTS[0], task: "Sum up the day" }] }),
    "projects/_forgeline/control.md": record({ format: 1, paused: false, today }),
    ...project("export", "Add a CSV export", "waiting", [...TO_THE_PLAN, "plan", "plan_eval", "plan_approval"]),
    "projects/export/shown/9-plan.md": "# Plan\n\nWrite the rows with a header.\n",
    ...gate(
      "export-9-plan_approval",
      { title: "Approve the plan", project: "export", node: "plan_approval", visit: 7, reports },
      "Three steps, each with a test.",
    ),
    ...project("search", "Search by tag", "active", [...TO_THE_PLAN, "plan_approval", "execute"]),
    ...job("search-9-execute", { ...running(30), cause: "phase", project: "search", node: "execute", visit: 6 }),
    ...project("cart", "Keep the cart between visits", "done", ["requirements", "done"], { ended: ago(9) }),
    ...job(
      "cart-1-execute",
      { project: "cart", started: ago(2890), ended: ago(2880), cost: cost(2), steps },
      "Kept it.",
    ),
    ...job("cart-2-verify", { project: "cart", bot: BOTS[1], ended: ago(2880), cost: cost(0.5) }, "It works."),
    ...job("audit", { status: "failed", ended: ago(7200), cost: cost(1.25), error: "It ran out of turns." }),
    ...job("long-ago", { ended: ago(60 * 1440), cost: cost(9) }),
    ...todo("bank", { title: "Call the bank", for: "human", priority: "high" }, "Ask about the fees."),
    ...todo("sign", { title: "Sign the form", for: "human", after: ["bank"] }),
    ...todo("keys", { title: "Rotate the keys", status: "blocked", setback: "The vault is locked." }),
    ...todo("logo", { title: "Draw a logo", status: "doing" }),
    ...todo("typo", { title: "Fix a typo", status: "done" }),
  };
}
