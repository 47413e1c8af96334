import { join } from "node:path";
import { HARD_DEADLINE_GRACE_MS, LONGEST_TIMER_MS } from "../../core/deadlines.ts";
import type { EngineName, Settings } from "../../core/definitions.ts";
import { messageOf } from "../../core/failure.ts";
import type { CommandResult, Sandbox, SandboxCommand } from "../../sandbox/sandbox.ts";
import { Budget } from "../loop/budget.ts";
import { faultOf } from "../loop/fault-of.ts";
import { redactMessage } from "../loop/redact-message.ts";
import { untilAborted } from "../loop/until-aborted.ts";
import { withinDeadline } from "../loop/within-deadline.ts";
import type { ChosenModel } from "../models/choose-model.ts";
import { DEFAULT_CONTEXT_WINDOW, type Model } from "../models/model.ts";
import { modelFacts } from "../models/model-facts.ts";
import type { Session, SessionEnding, SessionResult } from "../session.ts";
import { type Launch, MCP_NAME } from "./coding-engine.ts";
import type { EngineRun } from "./engine-run.ts";
import { ENGINES } from "./engines.ts";
import { installEngine } from "./install-engine.ts";
import { startJobServer } from "./job-server.ts";
import { ModelProxy } from "./model-proxy.ts";
import { toolServer } from "./tool-server.ts";
import { Transcript, textOf } from "./transcript.ts";
import { upstreamOf } from "./upstream.ts";

export interface EngineOptions {
  engine: EngineName;
  model: ChosenModel;
  settings: Settings;
  /** The worktree. */
  dir: string;
  /** Where engines are installed, and kept between jobs. No sandbox may be able to write to it. */
  toolsDir: string;
  env: NodeJS.ProcessEnv;
  /** The bot's canonical tool names. Where the engine has its own tool for one, the session's is not served. */
  grants: string[];
  /** The caller closes the sandbox. */
  openSandbox(readable: string[]): Promise<Sandbox>;
}

type Facts = Partial<Pick<Model, "contextWindow" | "price">>;

/** Runs a bot on a maker's CLI until a tool ends the session or a limit does. It never throws. */
export async function runEngine<End>(options: EngineOptions, given: Session<End>): Promise<SessionResult<End>> {
  const { tools: own } = ENGINES[options.engine];
  const session = { ...given, tools: given.tools.filter(({ name }) => !Object.hasOwn(own, name)) };
  const facts: Facts = {};
  const budget = new Budget(facts, session.limits);
  const transcript = new Transcript();
  const ending = await withinDeadline(session, budget, async (outer) => {
    Object.assign(facts, await modelFacts(options.model, options.settings));
    for (const message of session.messages) transcript.messages.push(await redactMessage(message, session.redact));
    const stopper = new AbortController();
    let reached: SessionEnding<End> | undefined;
    const signal = AbortSignal.any([outer, stopper.signal]);
    const end = (ending: SessionEnding<End>) => {
      if (!signal.aborted) reached = ending;
      stopper.abort();
    };
    await drive(options, facts, { session, budget, transcript, signal, end }).catch((error) => {
      if (!reached) throw error;
    });
    if (!reached) throw outer.reason;
    return reached;
  });
  return { ending, spend: budget.spend, turns: budget.turns, messages: transcript.messages };
}

/** When it returns, the engine's processes are gone and all that it asked for is charged. */
async function drive<End>(options: EngineOptions, facts: Facts, run: EngineRun<End>): Promise<void> {
  const { engine: name, model, dir, env } = options;
  const { session, signal } = run;
  const engine = ENGINES[name];
  const folder = await untilAborted(signal, () => installEngine(name, options.toolsDir, env, signal));
  const sandbox = await options.openSandbox([folder]);

  const protocol = Object.hasOwn(engine.providers, model.provider) ? engine.providers[model.provider] : undefined;
  const spoken = { id: model.id, protocol: protocol ?? engine.protocol, contextWindow: facts.contextWindow };
  const upstream = upstreamOf(model, spoken.protocol, env);
  const proxy = new ModelProxy(
    run,
    {
      id: model.id,
      name: model.spec,
      keyVariable: model.keyVariable,
      price: facts.price,
      contextWindow: facts.contextWindow ?? DEFAULT_CONTEXT_WINDOW,
      reportsCost: model.provider === "openrouter",
    },
    upstream,
  );
  const tools = toolServer(run, proxy);
  const fail = (error: unknown) => run.end({ kind: "failed", error: messageOf(error) });
  const server = await startJobServer(
    { "/mcp": tools.handle, [`/v1${upstream.protocol.route}`]: (request, response) => proxy.handle(request, response) },
    fail,
  );
  try {
    const timeoutMs = Math.min(session.limits.timeoutMs + 2 * HARD_DEADLINE_GRACE_MS, LONGEST_TIMER_MS);
    const launch = engine.launch({
      dir,
      home: sandbox.home,
      system: `${await session.redact(session.system)}\n\n${aboutTools(session)}`,
      // The tags keep a task that starts with / or ! from being taken for a command.
      prompt: run.transcript.messages
        .map(({ role, content }) => `<${role}>\n${textOf(content)}\n</${role}>`)
        .join("\n"),
      model: spoken,
      proxy: { url: server.url, key: server.key },
      mcp: { url: `${server.url}/mcp`, headers: { Authorization: `Bearer ${server.key}` } },
      tools: [
        ...new Set(Object.entries(engine.tools).flatMap(([grant, own]) => (options.grants.includes(grant) ? own : []))),
      ],
      timeoutMs,
    });
    const program = [process.execPath, join(folder, "node_modules", engine.package, engine.launcher)];
    const result = await start(sandbox, program, launch, { timeoutMs, signal, loopback: [server.port] });
    await proxy.settled();
    run.end(await endingOnExit(name, result, proxy.last, session));
  } catch (error) {
    fail(error);
  } finally {
    server.close();
    await Promise.all([proxy.settled(), tools.close()]);
  }
}

function aboutTools({ tools }: Session<unknown>): string {
  const names = tools.map(({ name }) => name).join(", ");
  return `Forgeline's tools (${names}) are on the MCP server "${MCP_NAME}". For any other tool that is named here, use your own. Do not commit: Forgeline saves what you leave in the working folder.`;
}

async function start(
  sandbox: Sandbox,
  program: string[],
  { args, env, files, input }: Launch,
  { loopback, ...bounds }: Pick<SandboxCommand, "timeoutMs" | "signal" | "loopback">,
): Promise<CommandResult> {
  for (const [path, text] of Object.entries(files)) {
    const run = ["/bin/sh", "-c", 'mkdir -p "$(dirname "$1")" && cat >"$1"', "sh", path];
    const result = await sandbox.run({ ...bounds, run, input: text });
    if (result.ending.kind !== "exited" || result.ending.code !== 0) return result;
  }
  return sandbox.run({ ...bounds, run: [...program, ...args], env, input, loopback });
}

async function endingOnExit<End>(
  name: EngineName,
  { ending, output }: CommandResult,
  last: ModelProxy["last"],
  session: Session<End>,
): Promise<SessionEnding<End>> {
  if (last?.kind === "error") return { kind: "failed", error: last.error };
  const { text = "", calls = [], finishReason } = last?.heard ?? {};
  const isClean = ending.kind === "exited" && ending.code === 0;
  if (finishReason && calls.length === 0 && (isClean || finishReason !== "stop")) {
    if (finishReason === "stop" && text.trim() && session.acceptReply) {
      return { kind: "ended", value: session.acceptReply(text.trim()) };
    }
    return { kind: "failed", error: faultOf({ finishReason, text: text.trim() }, "").error };
  }
  const how = ending.kind === "exited" ? `exited with code ${ending.code}` : "was stopped";
  const tail = (await session.redact(output)).trim().slice(-1000);
  return { kind: "failed", error: `The engine ${name} ${how} before the job was finished. ${tail}`.trim() };
}
