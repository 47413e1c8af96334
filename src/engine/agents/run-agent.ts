import type { ModelMessage } from "ai";
import { openExtensions } from "../../agent/extensions/open-extensions.ts";
import type { ScriptedJob } from "../../agent/models/read-script.ts";
import type { Session, SessionEvent, SessionResult } from "../../agent/session.ts";
import type { Tool } from "../../agent/tool.ts";
import { type Demands, finishTool } from "../../agent/tools/finish.ts";
import { Failure, messageOf } from "../../core/failure.ts";
import { addSpend, NOTHING_SPENT } from "../../core/spend.ts";
import { outgrowsWriteList, toolsOf } from "../tools/tools-of.ts";
import { callSpan, traceAgent } from "../tracing/trace-agent.ts";
import type { Agent, Conclusion, Desk } from "./desk.ts";
import { doubtDone } from "./doubt-done.ts";
import { openBrain } from "./open-brain.ts";
import { carryMark } from "./outside-mark.ts";
import { systemPromptOf } from "./system-prompt-of.ts";

const WITHHELD = "(not stored)";

export interface Errand {
  /** `finish` must end it, `reply` makes a plain reply the result, and `either` takes both. */
  ending: "finish" | "reply" | "either";
  demands?: Demands;
  /** Of a sync child. */
  parent?: Agent;
  /** What was said so far. How much of a report fits depends on the model. */
  messages(contextWindow: number): Promise<ModelMessage[]>;
  /** Awaited before each model call. What it gives is said to the bot. */
  listen?(): Promise<string | undefined>;
  /** What a scripted model matches on. */
  place?: Partial<ScriptedJob>;
  onEvent(event: SessionEvent): void;
}

export interface AgentResult extends SessionResult<Conclusion> {
  model?: string;
  /** The names of its custom and MCP tools. */
  outside: Set<string>;
}

/** Runs one bot, on the built-in loop or a coding engine. It never throws. `spend` takes in its sync children's. */
export function runAgent(desk: Desk, agent: Agent, errand: Errand): Promise<AgentResult> {
  return traceAgent(desk, agent, errand.parent, () => runErrand(desk, agent, errand));
}

async function runErrand(desk: Desk, agent: Agent, given: Errand): Promise<AgentResult> {
  const { errand, marking } = carryMark(doubtDone(given));
  const unstarted = { spend: NOTHING_SPENT, turns: 0, messages: [], outside: new Set<string>() };
  try {
    // An engine has file tools of its own, which must never meet the user's checkout.
    if (agent.bot.engine && (desk.conversation || outgrowsWriteList(desk, agent)))
      throw new Failure(
        `${agent.bot.id} runs on a coding engine, which needs a job of its own. Spawn it in mode "async".`,
      );
    const brain = await openBrain(desk, agent, { bot: agent.bot.id, visit: 1, attempt: 1, ...errand.place });
    if (brain.kind === "unavailable") return { ...unstarted, ending: { kind: "halted", error: brain.reason } };
    const extensions = await extensionsOf(desk, agent);
    try {
      const granted = [...(await toolsOf(desk, agent)).map(marking), ...extensions.tools];
      const tools = [...((await desk.around.adaptTools?.(granted, desk, agent)) ?? granted), ...endingTools(errand)];
      const result = await brain.run(
        await sessionOf(desk, agent, errand, {
          tools,
          outside: extensions.outside,
          contextWindow: brain.contextWindow,
        }),
      );
      return {
        ...result,
        spend: addSpend(result.spend, agent.spentBelow),
        model: brain.name,
        outside: extensions.outside,
      };
    } finally {
      await extensions.close().catch(() => {});
    }
  } catch (error) {
    return {
      ...unstarted,
      ending: desk.signal.aborted ? { kind: "interrupted" } : { kind: "failed", error: messageOf(error) },
    };
  }
}

function extensionsOf({ around, snapshot, worktree, conversation, signal }: Desk, { bot }: Agent) {
  const { definitions, defined, readDefinition } = snapshot;
  const { env, definitionsFolder: root } = around;
  const warn = (text: string) => around.onProgress({ kind: "warning", text });
  const rootDir = root?.dir ?? worktree.dir;
  return openExtensions({
    bot,
    definitions,
    defined,
    readDefinition,
    root,
    rootDir,
    context: conversation?.context,
    env,
    signal,
    warn,
  });
}

function endingTools({ ending, demands = { branches: [] } }: Errand): Tool<Conclusion>[] {
  if (ending === "reply") return [];
  const finish = finishTool(demands);
  const execute: Tool<Conclusion>["execute"] = async (input, signal) => {
    const result = await finish.execute(input, signal);
    return result.kind === "end" ? { kind: "end", value: { kind: "finished", ...result.value } } : result;
  };
  return [{ ...finish, execute }];
}

async function sessionOf(
  { around, snapshot, signal }: Desk,
  agent: Agent,
  errand: Errand,
  { tools, outside, contextWindow }: { tools: Tool<Conclusion>[]; outside: Set<string>; contextWindow: number },
): Promise<Session<Conclusion>> {
  const { bot, role, limits } = agent;
  const { keepToolResults } = snapshot.definitions.settings;
  const isWithheld = (tool: string) => outside.has(tool) && !keepToolResults;
  const [system, messages] = await Promise.all([
    systemPromptOf(snapshot, { bot, role, tools, ending: errand.ending === "finish" ? "finish" : "reply" }),
    errand.messages(contextWindow),
  ]);
  return {
    system,
    messages,
    tools,
    temperature: bot.temperature,
    limits,
    ...around.loop,
    acceptReply: errand.ending === "finish" ? undefined : (summary) => ({ kind: "finished", outcome: "done", summary }),
    signal,
    redact: around.filter.redact,
    beforeTurn: errand.listen,
    onCall(call) {
      const error = call.error && call.kind === "tool" && isWithheld(call.name) ? WITHHELD : call.error;
      if (agent.span) around.tracer?.send(callSpan(agent.span, { ...call, error }));
    },
    onEvent(event) {
      if (event.kind === "turn") agent.spent = event.spend;
      if (event.kind === "tool" && event.error && isWithheld(event.name)) {
        // An error is a result too, so it is shown and not stored.
        around.onProgress({ kind: "job", job: agent.id, text: `${event.name}: ${event.error}` });
        errand.onEvent({ ...event, error: WITHHELD });
      } else errand.onEvent(event);
    },
  };
}
