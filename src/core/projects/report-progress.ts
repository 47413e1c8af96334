import { digest } from "../digest.ts";
import { type Draft, gatesOf } from "../draft.ts";
import { answerName, postNotice } from "../gates/notices.ts";
import { hasEnded } from "../records.ts";
import { describeSpend } from "../spend.ts";

/** Keeps one comment up to date on the issue that each project came from. */
export function reportProgress(draft: Draft): void {
  for (const project of draft.projects.values()) {
    const { home, trail, cost, request } = project.progress;
    if (!home) continue;
    const gate = gatesOf(draft, project)[0];
    const thread = gate?.pull ?? gate?.issue;
    const recent = trail.flatMap(({ node, number }) => (number === undefined ? node : []));
    const way = recent.length < trail.length ? ["…", ...recent] : recent;
    const lines = [
      `Project \`${project.id}\` is **${project.status}**${thread ? `, and needs an answer in #${thread}` : ""}.`,
      way.map((node, index) => (index === way.length - 1 && !hasEnded(project) ? `**${node}**` : node)).join(" → "),
      `Cost so far: ${describeSpend(cost)}`,
    ];
    if (home.told === digest(lines)) continue;
    home.told = digest(lines);
    const updates = answerName(request);
    for (const notice of draft.notices.values()) if (notice.updates === updates) draft.notices.delete(notice.id);
    postNotice(draft, home.thread, lines.join("\n\n")).updates = updates;
  }
}
