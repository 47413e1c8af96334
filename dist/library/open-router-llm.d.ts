import type { OpenRouterOptions } from "./types.ts";
/** Runs bots on OpenRouter, by ids such as `openai/gpt-5-mini`. */
export declare class OpenRouterLlm {
    readonly apiKey: string;
    readonly baseURL?: string;
    constructor({ apiKey, baseURL }: OpenRouterOptions);
}
