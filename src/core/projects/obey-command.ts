import { type Draft, say } from "../draft.ts";
import type { CommandGiven } from "../facts.ts";
import { postNotice } from "../gates/notices.ts";
import { hasEnded } from "../records.ts";
import { endProject, setStatus } from "./move-project.ts";

export function obeyCommand(draft: Draft, { command, project: id, by, comment }: CommandGiven): void {
  const project = id === undefined ? undefined : draft.projects.get(id);
  if (id !== undefined && !project) return;
  const target = project?.progress ?? draft.control;
  if (comment) {
    if (comment.id <= target.last_command) return;
    target.last_command = comment.id;
  }

  const done = { pause: "paused", resume: "resumed", cancel: "cancelled" }[command];
  const reply = (text: string) => comment && postNotice(draft, comment.thread, text);
  const isPaused = project ? project.status === "paused" : draft.control.paused;
  const standing = project && hasEnded(project) ? project.status : isPaused ? "paused" : "not paused";
  const name = project ? "This project" : "The squad";
  if ((project && hasEnded(project)) || (command !== "cancel" && isPaused === (command === "pause"))) {
    if (reply(`${name} is ${standing}, so nothing changed.`)) say(draft, id, `already ${standing}`);
    return;
  }

  const resume = project ? "/resume" : "/resume all";
  reply(command === "pause" ? `${name} is paused: no new job starts until \`${resume}\`.` : `${name} is ${done}.`);
  if (project && command === "cancel") endProject(draft, project, "cancelled", `cancelled by ${by}`);
  else {
    say(draft, id, `${done} by ${by}`);
    if (project) setStatus(project, command === "pause" ? "paused" : "active");
    else draft.control.paused = command === "pause";
  }
}
