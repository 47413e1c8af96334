import { randomUUID } from "node:crypto";
import * as v from "valibot";
import type { Tool } from "../../agent/tool.ts";
import { defineTool } from "../../agent/tools/define-tool.ts";
import { Failure } from "../../core/failure.ts";
import { hasEnded, projectRequestedAs } from "../../core/records.ts";
import { describeSpend } from "../../core/spend.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Agent, Desk } from "../agents/desk.ts";
import { gateNamed, projectNamed } from "../operations/look-up.ts";
import { projectRequest } from "../operations/start-project.ts";

export function projectTools(desk: Desk, agent: Agent): Tool[] {
  const { around, job, conversation } = desk;
  return [
    defineTool({
      name: "startProject",
      description: "Starts a project from a goal.",
      input: v.object({ goal: v.string(), workflow: v.optional(v.string()), slug: v.optional(v.string()) }),
      async run(input) {
        if (job?.project || desk.spawns <= 0)
          throw new Failure("This job cannot start a project. Add a todo for a person.");
        desk.spawns -= 1;
        // A job that is tried again must not start its project again.
        const key = job ? `${job.id} ${agent.bot.id} ${desk.started++}` : randomUUID();
        const startedIn = ({ state }: Snapshot) => projectRequestedAs(state.projects, key);
        const before = await around.read({ fetch: true });
        const project =
          startedIn(before) ?? startedIn(await desk.submit([projectRequest(before, { ...input, key, by: desk.by })]));
        if (!project) throw new Failure("The project could not be started. Look at projectStatus for problems.");
        return `Project ${project.id} is ${project.status}, at ${project.phase}.`;
      },
    }),
    defineTool({
      name: "projectStatus",
      description: "Where projects stand, with their open gates. Name one for its history.",
      input: v.object({ project: v.optional(v.string()) }),
      async run({ project: name }) {
        const snapshot = await around.read({ fetch: true });
        const { projects, gates, jobs, control } = snapshot.state;
        const shown = name
          ? [projectNamed(snapshot, name)]
          : [...projects.values()].sort((a, b) => +hasEnded(a) - +hasEnded(b)).slice(0, 30);
        const isShown = ({ project }: { project?: string }) => !name || project === name;
        return JSON.stringify({
          paused: control.paused,
          workflows: [...snapshot.definitions.workflows.values()].map(({ id, description }) => ({ id, description })),
          projects: shown.map(({ id, title, status, phase, progress }) => ({
            id,
            title,
            status,
            phase,
            cost: describeSpend(progress.cost),
            ...(name && { history: progress.trail.slice(-20) }),
          })),
          gates: [...gates.values()].filter(isShown).map(({ id, project, title, url, summary }) => ({
            id,
            project,
            title,
            url,
            summary: summary.slice(0, 1500),
          })),
          jobs: [...jobs.values()].filter(isShown).map(({ id, status, bot }) => ({ id, status, bot })),
          problems: snapshot.problems.slice(0, 10),
        });
      },
    }),
    defineTool({
      name: "decideGate",
      description: "Passes on a person's decision about a gate. It takes effect only once they confirm it.",
      input: v.object({
        gate: v.string(),
        verdict: v.picklist(["approve", "changes", "reject"]),
        words: v.optional(v.string(), ""),
      }),
      async run({ gate: name, verdict, words }) {
        const gate = await gateNamed(around, await around.read({ fetch: true }), name);
        if (verdict === "changes" && !words.trim()) throw new Failure("Give what should change as words.");
        if (conversation?.decide) return conversation.decide(gate, verdict, words);
        const command = gate.url
          ? `comment \`${`/${verdict} ${words}`.trim()}\` on ${gate.url}`
          : `run \`forgeline ${verdict} ${gate.id}\`${words && ", followed by their words"}`;
        return `Nothing has changed yet. Tell the person that to confirm, they must ${verdict === "approve" && gate.offer && gate.url ? `merge ${gate.url}` : command}.`;
      },
    }),
  ];
}
