import { loadModel } from "../../agent/models/load-model.ts";
import type { Model } from "../../agent/models/model.ts";
import type { ScriptedJob } from "../../agent/models/read-script.ts";
import { runSession } from "../../agent/run-session.ts";
import type { Session, SessionResult } from "../../agent/session.ts";
import type { Agent, Desk } from "./desk.ts";
import { modelFor } from "./model-for.ts";

/** An engine manages its own context, so this only sizes the first prompt. */
const ENGINE_WINDOW = 200_000;

export type Brain =
  | { kind: "unavailable"; reason: string }
  | {
      kind: "ready";
      name: string;
      contextWindow: number;
      run<End>(session: Session<End>): Promise<SessionResult<End>>;
    };

/** What thinks for a bot: a model in the built-in loop, or a coding engine. */
export async function openBrain(
  { around, snapshot, worktree, shell }: Desk,
  { bot }: Agent,
  job: ScriptedJob,
): Promise<Brain> {
  const { settings } = snapshot.definitions;
  const { env } = around;
  const inLoop = (model: Model): Brain => ({ kind: "ready", ...model, run: (session) => runSession(model, session) });
  const given = bot.engine ? undefined : await around.modelFor?.(bot);
  if (given) return inLoop(given);

  const model = modelFor(bot, settings, env);
  if (model.kind === "unavailable") return model;
  const { engine, tools: grants } = bot;
  if (!engine) return inLoop(await loadModel(model, { settings, readFile: snapshot.readDefinition, job }));

  const [{ runEngine }, { toolsDir }] = await Promise.all([
    import("../../agent/engines/run-engine.ts"),
    around.machine(),
  ]);
  const options = { engine, model, settings, dir: worktree.dir, toolsDir, env, grants, openSandbox: shell.sandbox };
  return {
    kind: "ready",
    name: `${engine} on ${model.spec}`,
    contextWindow: ENGINE_WINDOW,
    run: (session) => runEngine(options, session),
  };
}
