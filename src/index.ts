import type { ForgeOptions, Leader, Squad, SquadOptions } from "./library/types.ts";

export { logger, readLogTail, resolveLogFiles } from "./library/log.ts";
export { OpenRouterLlm } from "./library/open-router-llm.ts";
export type * from "./library/types.ts";

/** The squad's leader, for a program to talk to. */
export async function forge(options: ForgeOptions = {}): Promise<Leader> {
  return (await import("./library/forge.ts")).forge(options);
}

/** The engine's operations. */
export async function openSquad(options: SquadOptions = {}): Promise<Squad> {
  return (await import("./library/open-squad.ts")).openSquad(options);
}
