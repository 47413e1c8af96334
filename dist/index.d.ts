import type { ForgeOptions, Leader, Squad, SquadOptions } from "./library/types.ts";
export { logger, readLogTail, resolveLogFiles } from "./library/log.ts";
export { OpenRouterLlm } from "./library/open-router-llm.ts";
export type * from "./library/types.ts";
/** The squad's leader, for a program to talk to. */
export declare function forge(options?: ForgeOptions): Promise<Leader>;
/** The engine's operations. */
export declare function openSquad(options?: SquadOptions): Promise<Squad>;
