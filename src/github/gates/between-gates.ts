import type { Fact } from "../../core/facts.ts";
import { lastOffer } from "../../core/gates/end-pull.ts";
import { hasEnded, type Project, projectOnThread } from "../../core/records.ts";
import { mayAnswer } from "../authors.ts";
import type { Comment } from "../forge.ts";
import type { Stage } from "../stage.ts";
import { pullEnded } from "./watch-threads.ts";

/** An answer on one of a project's threads that has no open gate. */
export async function readLateAnswer(
  stage: Stage,
  { id, thread, author }: Comment,
  { name, words }: { name: string; words: string },
): Promise<Fact[]> {
  const { state, definitions } = stage.snapshot;
  const project = projectOnThread(state.projects, thread);
  const isOpen = state.gates.values().some((gate) => gate.issue === thread || gate.pull === thread);
  if (!project || isOpen || hasEnded(project)) return [];
  const { pull, last_answer = 0, last_command } = project.progress;
  const [by, comment] = [`@${author.login}`, { id, thread }];
  if (id <= Math.max(last_answer, name === "reject" ? last_command : 0)) return [];

  // Changes that are asked for on the work's pull request are taken by its next gate. A rejection should not wait.
  const node = pull?.number === thread ? definitions.workflows.get(project.workflow)?.nodes.get(pull.node) : undefined;
  const cancels = name === "reject" && node?.kind === "gate" && !node.onReject;
  const adds = name === "changes" && words !== "" && !node;
  if (!(cancels || adds) || !(await mayAnswer(stage, author))) return [];
  return [
    cancels
      ? { kind: "command", command: "cancel", project: project.id, by, comment }
      : { kind: "late-words", project: project.id, by, words, comment },
  ];
}

/** Once work was offered by a link, a person may open its pull request and merge it while another round runs. */
export async function watchUnknownMerge({ forge, snapshot, defaultBranch }: Stage, project: Project): Promise<Fact[]> {
  const offered = lastOffer(snapshot.definitions, project);
  const { branch, threads } = project.progress;
  if (!offered || !branch || snapshot.state.gates.values().some(({ offer }) => offer?.branch === branch)) return [];
  const [number] = await forge.pullsFrom(branch, defaultBranch);
  const pull = number && !threads.includes(number) ? await forge.pull(number) : undefined;
  if (pull?.state !== "merged" || pull.head.isFork || pull.createdAt.slice(0, 19) < offered.at.slice(0, 19)) return [];
  return [pullEnded(project, pull, "merged", pull.mergedBy)];
}
