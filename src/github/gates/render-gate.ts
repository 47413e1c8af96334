import { structuredPatch } from "diff";
import type { Workflow } from "../../core/definitions.ts";
import { reportFile } from "../../core/layout.ts";
import type { Gate, Offer, Project } from "../../core/records.ts";
import { describeSpend } from "../../core/spend.ts";
import { titleOf } from "../../core/title.ts";
import { drawWorkflow } from "../text/draw-workflow.ts";
import { code, defuse, fenced, inert } from "../text/inert.ts";
import { markerLine } from "../text/marker.ts";

/** GitHub refuses a body over 65,536 characters. The reports share what the rest leaves. */
const MOST_BODY = 60_000;

const STOPS: Partial<Record<Gate["reason"], string>> = {
  model: "pause all work",
  "day-budget": "wait for tomorrow",
  question: "stop the job",
  todo: "leave it blocked",
  spawn: "leave it",
  message: "drop the messages",
};

export interface GateView {
  gate: Gate;
  project?: Project;
  workflow?: Workflow;
  /** The reports' texts, by their path in the state folder. */
  texts: ReadonlyMap<string, string>;
  linkTo(path: string): string;
  /** Set when the gate is a pull request that a person has to open. */
  byHand?: { compareUrl: string; settingsUrl: string };
}

/** Made to be answered from a phone: the decision, the summary, the cost and how to answer, then the rest folded. */
export function renderGate(view: GateView): { title: string; body: string } {
  const { gate, project, workflow, byHand } = view;
  const question = project ? `${gate.title}: ${project.title}` : `Forgeline: ${gate.title}`;
  // A pull request's title becomes the subject of its squashed commit.
  const title = defuse(titleOf(project && gate.offer?.kind === "work" && !byHand ? project.title : question, 110));
  const about = project ? ` for ${code(project.id)}` : "";
  const top = [
    `${markerLine("gate", gate.marker)}\n### ${inert(gate.title)}${about}`,
    inert(gate.summary.slice(0, 8000)),
    project && gate.offer?.kind === "work" && testResult(project, gate.offer, view),
    project && `**Cost so far:** ${describeSpend(project.progress.cost)}`,
    byHand ? openByHand(byHand) : howToAnswer(gate),
    gate.offer?.kind === "work" && workDetails(gate.offer, view),
    project && workflow && folded("Where the project is", drawWorkflow(workflow, project)),
  ].filter(Boolean);

  const footer = `<sub>Gate ${code(gate.id)}. ${project ? "`/pause`, `/resume` and `/cancel` steer the project." : ""}</sub>`;
  const sections = reportSections(view);
  const room = (MOST_BODY - top.join("\n\n").length - 1000) / Math.max(1, sections.length);
  return { title, body: [...top, ...sections.map((section) => section(room)), footer].join("\n\n") };
}

function testResult(
  { id, progress: { check } }: Project,
  { cautions }: Extract<Offer, { kind: "work" }>,
  { linkTo }: GateView,
): string {
  const outcome = check?.exit_code === 0 ? "passed" : `**failed** with code ${check?.exit_code}`;
  const result = check
    ? `${code(check.command.slice(0, 200))} ${outcome}${check.stale ? ", before the latest changes" : ""} ([output](${linkTo(reportFile(id, check.report))})).`
    : "no tests ran. Set `check` in forgeline.yml to have them run.";
  const warning =
    cautions.length > 0
      ? [
          "> [!WARNING]",
          "> This change touches the tests themselves:",
          ...cautions.map((line) => `> - ${code(line.slice(0, 200))}`),
        ].join("\n")
      : "";
  return `**Tests:** ${result}\n\n${warning}`.trim();
}

function howToAnswer({ offer, reason, approvals, project }: Gate): string {
  if (offer) {
    return "- **Merge** to approve\n- `/changes <what>`, or a review that requests changes, for another round\n- **Close** to reject";
  }
  if (reason === "approval") {
    const needed = approvals > 1 ? ` (${approvals} people must)` : "";
    return `Answer with a comment:\n- \`/approve\` to go on${needed}\n- \`/changes <what>\` for another round\n- \`/reject\`, or close this issue, to reject`;
  }
  const stop = project ? "cancel the project" : (STOPS[reason] ?? "stop");
  const words = !["model", "day-budget", "message"].includes(reason) ? ", with your answer or advice after it" : "";
  return `Answer with a comment:\n- \`/approve\` to go on${words}\n- \`/reject\`, or close this issue, to ${stop}`;
}

function openByHand({ compareUrl, settingsUrl }: NonNullable<GateView["byHand"]>): string {
  return [
    `**[Open the pull request](${compareUrl})**, then merge it to approve. This repository does not let Forgeline open it.`,
    `To have it opened for you next time, turn on "Allow GitHub Actions to create and approve pull requests" in [the settings](${settingsUrl}).`,
    "Or comment `/changes <what>` for another round, or `/reject`.",
  ].join("\n\n");
}

function workDetails(offer: Extract<Offer, { kind: "work" }>, { project, linkTo }: GateView): string {
  const files = offer.files.map(({ path, change }) => `- ${code(path.slice(-150))} ${change}`);
  if (offer.more_files > 0) files.push(`- and ${offer.more_files} more`);
  const reports = project?.progress.reports.map((name) => `[${code(name)}](${linkTo(reportFile(project.id, name))})`);
  return [
    folded(`Changed files (${offer.files.length + offer.more_files})`, files.join("\n")),
    reports?.length && folded(`Reports (${reports.length})`, reports.map((link) => `- ${link}`).join("\n")),
    offer.skips_ci &&
      "**Squash, and take the skip-CI marks out of the message**, or CI may skip the merged commit. Forgeline removes them itself where `forgeline/**` branches allow force pushes.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

function reportSections({ gate, texts, linkTo, byHand }: GateView): ((room: number) => string)[] {
  const changes = gate.reports.flatMap(({ name, copy, previous }) => {
    const [before, after] = [texts.get(previous ?? ""), texts.get(copy) ?? ""];
    if (before === undefined || before === after) return [];
    const hunks = structuredPatch(name, name, before, after, "", "", { context: 1, timeout: 1000 })?.hunks;
    const lines = hunks?.map((hunk) => hunk.lines.join("\n")).join("\n...\n") ?? "Nearly all of it.";
    const heading = `What changed in ${name} since the last round`;
    return [
      (room: number) =>
        folded(
          heading,
          fitted(lines, room, linkTo(copy), (text) => fenced(text, "diff")),
          true,
        ),
    ];
  });
  // A pull request on a report already shows it, as its diff.
  const reports = (gate.offer && !byHand ? [] : gate.reports).map(({ name, copy }) => (room: number) => {
    const text = fitted(texts.get(copy) ?? "", room, linkTo(copy), inert);
    return folded(name, `[Open ${code(name)}](${linkTo(copy)})\n\n${text}`);
  });
  return [...changes, ...reports];
}

function fitted(text: string, room: number, link: string, render: (text: string) => string): string {
  const most = room - 200 - 2 * link.length;
  let length = Math.max(0, Math.min(text.length, most));
  while (length > 0 && render(text.slice(0, length)).length > most) length = Math.floor(length * 0.9);
  const shown = render(text.slice(0, length).toWellFormed());
  return length < text.length ? `${shown}\n\n**Cut short. [Read the rest](${link}) before you answer.**` : shown;
}

function folded(heading: string, content: string, open = false): string {
  const plain = heading.replace(/[<>&]/g, "");
  return `<details${open ? " open" : ""}><summary>${plain}</summary>\n\n${content}\n\n</details>`;
}
