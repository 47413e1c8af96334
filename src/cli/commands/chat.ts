import { EXIT, type ExitCode, Failure, messageOf } from "../../core/failure.ts";
import { openConversations } from "../../engine/conversation/open-conversations.ts";
import { type Answer, leaderOf, type Person } from "../../engine/conversation/take-turn.ts";
import { describeProgress } from "../../engine/describe-progress.ts";
import { openLocal } from "../../engine/open-local.ts";
import { gitIn } from "../../store/git/run-git.ts";
import { viewFiles } from "../../workspace/view-files.ts";
import { type Run, textOption } from "../command.ts";
import { confirmDecision } from "../confirm-decision.ts";
import { openTerminal } from "../open/terminal.ts";

export const chat: Run = async (invocation) => {
  const { cwd, env, args, options } = invocation;
  const session = textOption(invocation, "session") ?? "default";
  const stop = new AbortController();
  const interrupt = () => (stop.signal.aborted ? process.exit(EXIT.failed) : stop.abort());
  const terminal = openTerminal({ quiet: options.json === true, signal: stop.signal, interrupt });
  const squad = await openLocal({
    cwd,
    env,
    local: options.local === true,
    signal: stop.signal,
    role: { takes: "none" },
    onProgress(progress) {
      if (progress.kind !== "said") terminal.note(squad.around.filter.mask(describeProgress(progress)));
    },
  });
  const leader = leaderOf(await squad.around.read({ fetch: false }));

  const replies: Answer[] = [];
  const files: object[] = [];
  let failure: { exit: ExitCode; error: string } | undefined;
  const sendFile: Person["sendFile"] = async (file) => {
    files.push(file);
    terminal.print(`File: ${file.path}${file.caption ? ` (${file.caption})` : ""}`);
  };
  const deliver = async (answer: Answer) => {
    replies.push(answer);
    if (answer.text !== answer.error) terminal.print(answer.text);
    if (answer.error) fail(new Failure(answer.error));
  };
  function fail(cause: unknown): void {
    const error = squad.around.filter.mask(messageOf(cause));
    // A person who is there has read it, and goes on talking.
    if (args.length === 0 && terminal.isInteractive && !stop.signal.aborted) terminal.note(error);
    else failure ??= { exit: cause instanceof Failure ? cause.exit : EXIT.failed, error };
  }

  const talks = openConversations(squad, {
    owner: { channel: "terminal" },
    view: () => viewFiles(gitIn(squad.checkout.root)),
    reach: () => ({ sendFile, deliver }),
  });
  // Not `once`: the lock library ends the process on a signal for which it finds no other listener.
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  try {
    if (options.new) await talks.forget(session);
    talks.resume(session);
    talks.keepTime({
      // One message is answered without waiting for scheduled work.
      fires: args.length === 0 ? "own" : undefined,
      holds: (id) => id === session,
      tell: (_, text) => deliver({ text, timedOut: false }),
    });
    if (args.length === 0 && terminal.isInteractive) terminal.note(`Talking to ${leader.name}. Ctrl-D leaves.`);
    for await (const text of args.length > 0 ? [args.join(" ")] : terminal.lines()) {
      // A question that outlives its turn must not be answerable.
      const turn = new AbortController();
      const ask = (question: string) => terminal.ask(question, turn.signal);
      const decide = terminal.isInteractive ? confirmDecision(squad, ask) : undefined;
      await talks.say(session, text, { sendFile, decide }, deliver).catch(fail);
      turn.abort();
      if (failure || stop.signal.aborted) break;
    }
    terminal.close();
    if (terminal.isInteractive && !stop.signal.aborted && talks.awaited(session).length > 0)
      terminal.note("Finishing the jobs that run here. Ctrl-C leaves them for the next chat.");
    await talks.settle();
  } finally {
    terminal.close();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }

  const awaited = talks.awaited(session);
  if (awaited.length > 0)
    terminal.note(`Still to hear of: ${awaited.join(", ")}. The next \`forgeline chat\` goes on.`);
  return { text: "", data: { session, replies, files, awaited }, ...failure };
};
