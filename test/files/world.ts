import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Parsed } from "../../src/core/problem.ts";

export const bytes = (text: string) => Buffer.from(text);

/** Each problem as `line: message`, with warnings marked. */
export const said = ({ problems }: Parsed<unknown>) =>
  problems.map(({ line, severity, message }) => `${line}: ${severity === "warning" ? "warning: " : ""}${message}`);

/** Other products' files are not ours to ship. They are read from this folder, where it exists. */
export const CORPUS = process.env.FORGELINE_CORPUS ?? join(import.meta.dirname, "../../../shared/corpus");

export function corpus(name: string) {
  const folder = join(CORPUS, name);
  return existsSync(folder)
    ? readdirSync(folder).map((file) => ({ file, content: readFileSync(join(folder, file)) }))
    : [];
}

const markdown = (front: string) => `---\n${front}\n---\n# Café 日本\n\nThe body.\n`;

/** A clean file of each kind that people write. */
export const SAMPLES = [
  {
    kind: "settings",
    path: "forgeline.yml",
    text: `check: npm test
approvers: [alice]
limits:
  timeout: 45m
providers:
  local: { base_url: "http://127.0.0.1:1/v1" }
schedules:
  - id: café
    cron: "0 9 * * 1-5"
    task: "Report: all"
`,
  },
  {
    kind: "workflow",
    path: "bots/workflows/project.yaml",
    text: `description: "Plan: then ask"
bot: café
start: plan
nodes:
  plan:
    task: |
      Plan the café.
    output: plan.md
    branches:
      - { condition: it is ready, next: ask }
  ask:
    gate: issue
    review: [plan.md]
    next: tests
  tests:
    run: npm test
    next: plan
`,
  },
  {
    kind: "bot",
    path: "bots/café.md",
    text: markdown(
      'description: "Use when: asked"\nargument-hint: "[a] [b]"\ntools: [readFile, bash]\nlimits:\n  turns: 5',
    ),
  },
  { kind: "skill", path: "bots/skills/日本/SKILL.md", text: markdown('name: "007"\ndescription: "Use when: asked"') },
  { kind: "project", path: "projects/日本/project.md", text: markdown('title: "no"\nphase: plan\nstatus: paused') },
  {
    kind: "todo",
    path: "projects/日本/todos/café.md",
    text: markdown('title: "Fix: the 日本 page"\nstatus: doing\npriority: high\nafter: []'),
  },
  {
    kind: "schedules",
    path: "projects/_forgeline/schedules/日本.md",
    text: markdown('cron: "*/5 * * * *"\ntimezone: Asia/Tokyo\nbot: café'),
  },
];
