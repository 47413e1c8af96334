import { askModel, type Run } from "./loop/ask-model.ts";
import { Budget } from "./loop/budget.ts";
import { faultOf } from "./loop/fault-of.ts";
import { History } from "./loop/history.ts";
import { notRun, toolRunner } from "./loop/tool-runner.ts";
import { untilAborted } from "./loop/until-aborted.ts";
import { withinDeadline } from "./loop/within-deadline.ts";
import type { Model } from "./models/model.ts";
import type { Session, SessionEnding, SessionResult } from "./session.ts";

/** Runs a bot until a tool ends the session or a limit does. It never throws. */
export async function runSession<End>(model: Model, session: Session<End>): Promise<SessionResult<End>> {
  const history = new History(model.contextWindow);
  const budget = new Budget(model, session.limits, session.wrapUpMs);
  const ending = await withinDeadline(session, budget, (signal) =>
    takeTurns({ model, session, history, budget, signal }),
  );
  return { ending, spend: budget.spend, turns: budget.turns, messages: history.messages };
}

async function takeTurns<End>(run: Run<End>): Promise<SessionEnding<End>> {
  const { session, history, budget, signal } = run;
  await history.open(session);
  const runCalls = toolRunner(run);
  const howToEnd = session.acceptReply ? "give your answer" : "call finish";
  let warned = false;
  let nudged = false;

  for (;;) {
    const heard = await untilAborted(signal, async () => session.beforeTurn?.());
    if (typeof heard === "string") history.add({ role: "user", content: await session.redact(heard) });
    const shortage = warned ? undefined : budget.shortage(history.request()?.inputTokens ?? 0);
    if (shortage) {
      warned = true;
      history.add({
        role: "user",
        content: `${shortage} Wrap up. If the work is complete, ${howToEnd} now. If it is not, leave it so that it can be picked up, and do not report it as done.`,
      });
    }

    const reply = await askModel(run);
    if (reply.kind !== "reply") return reply;
    budget.turns++;
    history.add(...reply.messages);
    const isCutOff = reply.finishReason === "length" || reply.finishReason === "content-filter";
    if (isCutOff && reply.calls.length > 0) history.add(notRun(reply.calls, "the reply was cut off"));
    session.onEvent({ kind: "turn", turn: budget.turns, spend: budget.spend });
    if (reply.text) session.onEvent({ kind: "text", text: reply.text });

    if (!isCutOff && reply.calls.length > 0) {
      nudged = false;
      const ending = await runCalls(reply.calls);
      if (ending) return ending;
    } else if (!isCutOff && reply.text && session.acceptReply) {
      return { kind: "ended", value: session.acceptReply(reply.text) };
    } else {
      const { error, nudge } = faultOf(reply, howToEnd);
      if (nudged || !nudge) return { kind: "failed", error };
      nudged = true;
      history.add({ role: "user", content: nudge });
    }
  }
}
