import type { Fact } from "../core/facts.ts";
import { projectOnThread } from "../core/records.ts";
import { mayAnswer } from "./authors.ts";
import type { Comment } from "./forge.ts";
import { readLateAnswer } from "./gates/between-gates.ts";
import type { Stage } from "./stage.ts";
import { readCommand } from "./text/read-command.ts";

/** A `/pause`, `/resume` or `/cancel` on any thread, or an answer that came between two gates. */
export async function readSteering(stage: Stage, comment: Comment): Promise<Fact[]> {
  const { id, thread, body, edited, author } = comment;
  const { control, projects } = stage.snapshot.state;
  const read = readCommand(body);
  if (edited || read?.kind !== "command") return [];
  const { name: command, words } = read;
  if (command === "changes" || command === "reject") return readLateAnswer(stage, comment, read);
  if (command !== "pause" && command !== "resume" && command !== "cancel") return [];

  const isAll = command !== "cancel" && /^all\b/i.test(words);
  const project = isAll ? undefined : projectOnThread(projects, thread);
  if (!isAll && !project) return [];
  if (id <= (project?.progress ?? control).last_command || !(await mayAnswer(stage, author))) return [];
  return [{ kind: "command", command, project: project?.id, by: `@${author.login}`, comment: { id, thread } }];
}
