import type { ModelMessage } from "ai";
import { asData, shareRoom } from "../../agent/prompt/as-data.ts";
import { joinSections } from "../../agent/prompt/sections.ts";
import type { JobEnding } from "../../core/facts.ts";
import { Failure, messageOf } from "../../core/failure.ts";
import { patchFile } from "../../core/layout.ts";
import { isOurs, isWriter } from "../../github/authors.ts";
import { readConversation, type Said } from "../../github/chat/read-conversation.ts";
import { readFailures, readReviews } from "../../github/chat/read-review.ts";
import { whyReadOnly } from "../../github/chat/why-read-only.ts";
import type { Pull, Thread } from "../../github/forge.ts";
import type { Stage } from "../../github/stage.ts";
import { code } from "../../github/text/inert.ts";
import { markerIn } from "../../github/text/marker.ts";
import type { Worktree } from "../../workspace/workspaces.ts";
import { fromOutside } from "../agents/outside-mark.ts";
import { type Assignment, assignmentOf } from "./assignment.ts";
import type { Work } from "./work-job.ts";

/** Characters for the thread and its pull request together. A large window is no reason to pay for all of it. */
const MOST_ROOM = 200_000;
const MOST_FILES_NAMED = 20;

interface Chat {
  work: Work;
  stage: Stage;
  thread: Thread;
  /** An open one from this repository, whose branch the job sees. */
  pull?: Pull;
  readOnly?: string;
  /** Whether a writer or Forgeline opened the thread. */
  isTrusted: boolean;
}

/** A message on GitHub. All that the job knows of its thread is read when it starts. */
export async function chatAssignment(work: Work): Promise<Assignment> {
  const { around, job, snapshot } = work;
  const { forge, repository } = around;
  const thread = await forge?.thread(job.thread ?? 0);
  if (!forge || !thread) throw new Failure(`Issue or pull request ${job.thread} is gone.`);
  const stage = { forge, snapshot, defaultBranch: repository.defaultBranch };
  const found = thread.kind === "pull" ? await forge.pull(thread.number) : undefined;
  const pull = found?.state === "open" && !found.head.isFork ? found : undefined;
  const readOnly = found ? whyReadOnly(stage, found) : "This is an issue.";
  const isTrusted =
    (await isWriter(forge, thread.author)) || (!!markerIn(thread.body, "gate") && (await isOurs(forge, thread)));
  const chat = { work, stage, thread, pull, readOnly, isTrusted };

  const usual = assignmentOf(job, snapshot);
  const writes = usual.writes && !readOnly;
  return {
    ...usual,
    writes,
    branch: pull?.head.branch,
    pullInto: pull?.base,
    turns: (worktree, contextWindow) => turnsOf(chat, worktree, Math.min(contextWindow, MOST_ROOM)),
    land: async (ending, worktree) => (writes ? land(chat, ending, worktree) : ending),
  };
}

const nameOf = ({ kind, number }: Thread) => `${kind === "pull" ? "pull request" : "issue"} ${number}`;

async function turnsOf(
  { work: { job }, stage, thread, pull, readOnly, isTrusted }: Chat,
  worktree: Worktree,
  room: number,
) {
  const [said, ...material] = await Promise.all([
    readConversation(stage, thread.number, job),
    pull ? worktree.diff("branch") : "",
    pull ? readReviews(stage.forge, pull.number) : "",
    pull ? readFailures(stage.forge, pull) : "",
  ]);
  const [opening = "", diff, reviews, failures, ...texts] = shareRoom(
    [`${thread.title}\n\n${thread.body}`, ...material, ...said.map(({ text }) => text)],
    room,
  );
  const name = nameOf(thread);
  const files = pull ? "the pull request's branch" : "the default branch";
  const standing = readOnly
    ? `You cannot change files here. ${readOnly}`
    : "Whatever you write is committed to it, so write only if the message asks for a change.";
  const request = joinSections([
    ["The pull request's diff", diff && asData("the diff", diff)],
    ["Reviews", reviews && asData("the reviews", reviews)],
    ["Failing checks", failures && asData("the checks", failures)],
    ["Files", `You see ${files}. ${standing}`],
    ["The message to answer", `${job.by}: ${job.message}`],
  ]);
  return alternating([
    {
      role: "user",
      text: `This conversation is on GitHub, in ${isTrusted ? name : fromOutside(name)}.\n\n${asData(`${name}, by ${thread.author.login}`, opening)}`,
    },
    ...said.map(({ role }, index) => ({ role, text: texts[index] ?? "" })),
    { role: "user", text: request },
  ]);
}

/** Some providers refuse two turns in a row from one side. */
function alternating(said: Said[]): ModelMessage[] {
  const turns: { role: Said["role"]; content: string }[] = [];
  for (const { role, text } of said.filter(({ text }) => text)) {
    const last = turns.at(-1);
    if (last?.role === role) last.content += `\n\n${text}`;
    else turns.push({ role, content: text });
  }
  return turns;
}

/** Commits to the pull request, and says so in words that do not depend on the model's. */
async function land(chat: Chat, ending: JobEnding, worktree: Worktree): Promise<JobEnding> {
  const { around, job, snapshot, account } = chat.work;
  const told = (text: string): JobEnding => {
    if (ending.kind === "failed") return { ...ending, error: `${ending.error}\n${text}` };
    return ending.kind === "finished" ? { ...ending, summary: `${text}\n\n${ending.summary}` } : ending;
  };
  const message = `Make the changes asked for in #${chat.thread.number}\n\nAsked by: ${job.by?.slice(1)}\nJob: ${job.id}`;
  const update = await worktree.save(message, { runsCi: true });
  if (!update?.to) return job.work ? told(`Committed to ${code(job.work)} earlier in this turn.`) : ending;

  // Half a change must not reach a person's branch and their CI.
  const obstacle = ending.kind === "failed" ? "The work is unfinished." : await obstacleNow(chat);
  if (obstacle) {
    account.patch = await (await around.workspaces()).patch(update);
    const path = `${snapshot.root}/${patchFile(job.project, job.id)}`;
    return told(`Nothing was committed. ${obstacle} The changes are kept in ${code(path)}.`);
  }
  Object.assign(account, { update, onPull: true });
  const paths = (await worktree.changes("job")).map(({ path }) => code(path));
  const more = paths.length > MOST_FILES_NAMED ? ` and ${paths.length - MOST_FILES_NAMED} more` : "";
  const named = `${paths.slice(0, MOST_FILES_NAMED).join(", ")}${more}`;
  return told(`Committed ${update.to.slice(0, 7)} to ${code(update.branch)}: ${named}.`);
}

/** The pull request may have been merged, or its project sent back, while the job ran. */
async function obstacleNow({ work, stage, thread }: Chat): Promise<string | undefined> {
  try {
    const [snapshot, pull] = await Promise.all([work.around.read({ fetch: true }), stage.forge.pull(thread.number)]);
    return whyReadOnly({ ...stage, snapshot }, pull);
  } catch (error) {
    return messageOf(error);
  }
}
