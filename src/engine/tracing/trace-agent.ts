import { randomUUID } from "node:crypto";
import type { Call } from "../../agent/session.ts";
import { agentAttributes, runName, type Span, spendAttributes } from "../../core/audit/span.ts";
import { runSpan, type SpanPlace, spanBelow } from "../../core/audit/trace-context.ts";
import type { Agent, Desk } from "../agents/desk.ts";
import type { AgentResult } from "../agents/run-agent.ts";

/** Runs a bot inside its span. The span of a claimed job is sent by whoever lands its result. */
export async function traceAgent(
  { around: { tracer }, job }: Desk,
  agent: Agent,
  parent: Agent | undefined,
  run: () => Promise<AgentResult>,
): Promise<AgentResult> {
  if (!tracer) return run();
  if (job && !parent) {
    agent.span = runSpan(job);
    return run();
  }
  const [place, start] = [spanBelow(parent?.span, randomUUID()), Date.now()];
  agent.span = place;
  const result = await run();
  const { ending, spend, model } = result;
  const attributes = {
    ...agentAttributes(agent.id, agent.bot.id),
    ...spendAttributes(spend),
    "gen_ai.request.model": model,
  };
  const error = ending.kind === "ended" ? undefined : "error" in ending ? ending.error : "It was interrupted.";
  tracer.send({ name: runName(agent.bot.id), ...place, start, end: Date.now(), attributes, error });
  // A conversation's turn is part of no tick, and its reply must not wait for a collector.
  if (!parent) void tracer.flush();
  return result;
}

/** A call that has just ended. What was asked and answered stays out of it. */
export function callSpan(above: SpanPlace, call: Call): Span {
  const span = { ...spanBelow(above, randomUUID()), start: call.started, end: Date.now(), error: call.error };
  if (call.kind === "tool") {
    const attributes = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": call.name };
    return { ...span, name: `execute_tool ${call.name}`, attributes };
  }
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": call.name,
    ...spendAttributes(call.spend),
  };
  return { ...span, name: `chat ${call.name}`, attributes, isClient: true };
}
