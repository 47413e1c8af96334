import { jsonSchema, type ModelMessage, type ToolSet } from "ai";
import type { Session } from "../session.ts";
import type { Request } from "./call-model.ts";
import { fitContext } from "./fit-context.ts";
import { redactMessage } from "./redact-message.ts";
import { BYTES_PER_TOKEN, estimateTokens } from "./text-size.ts";
import { withoutReasoning } from "./without-reasoning.ts";

/** Enough for a file of some 3,000 lines. */
const MAX_OUTPUT_TOKENS = 32_000;
export const MAX_RESULT_CHARACTERS = 50_000;

export function outputRoom(contextWindow: number): number {
  return Math.min(MAX_OUTPUT_TOKENS, Math.floor(contextWindow / 4));
}

/** All that was said in a session, and the part of it that fits the model's window. */
export class History {
  readonly messages: ModelMessage[] = [];
  private shown: ModelMessage[] = [];
  private pinned = new Set<ModelMessage>();
  private system = "";
  private readonly tools: ToolSet = Object.create(null);
  /** Tokens for the system prompt and the tools. */
  private overhead = 0;
  private maxInput: number;
  private maxOutput: number;

  constructor(contextWindow: number) {
    this.maxOutput = outputRoom(contextWindow);
    this.maxInput = contextWindow - this.maxOutput;
  }

  async open({ system, tools, messages, redact }: Session<unknown>): Promise<void> {
    this.system = await redact(system);
    for (const { name, description, parameters } of tools) {
      this.tools[name] = { description: await redact(description), inputSchema: jsonSchema(parameters) };
    }
    this.overhead = estimateTokens([this.system, tools]);
    this.add(...(await Promise.all(messages.map((message) => redactMessage(message, redact)))));
    // The task, and the latest request of a conversation, are never cut.
    const asked = this.messages.filter(({ role }) => role === "user");
    this.pinned = new Set([...asked.slice(0, 1), ...asked.slice(-1)]);
  }

  add(...messages: ModelMessage[]): void {
    this.messages.push(...messages);
    this.shown = [...this.shown, ...messages];
  }

  get resultCharacters(): number {
    return Math.min(MAX_RESULT_CHARACTERS, Math.floor((this.maxInput * BYTES_PER_TOKEN) / 4));
  }

  /** The next request, or nothing when the instructions alone do not fit. */
  request(): Request | undefined {
    const messages = fitContext(this.shown, this.pinned, this.maxInput - this.overhead);
    if (!messages) return undefined;
    this.shown = messages;
    const inputTokens = this.overhead + estimateTokens(messages);
    return { system: this.system, tools: this.tools, messages, inputTokens, maxOutputTokens: this.maxOutput };
  }

  /** Claude ties its reasoning to all that came before it, which a cut, or a follow-up's new prompt, has changed. */
  dropReasoning(): void {
    this.shown = withoutReasoning(this.shown);
  }

  /** Learns from a refusal that the model takes less than was thought. */
  shrink(side: "input-too-long" | "output-too-long", refused: Request): void {
    this.maxOutput = Math.ceil(refused.maxOutputTokens / 2);
    if (side === "input-too-long") this.maxInput = Math.floor(refused.inputTokens * 0.75);
  }
}
