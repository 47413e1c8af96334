import {
  type FinishReason,
  type LanguageModelUsage,
  type ModelMessage,
  type ProviderMetadata,
  streamText,
  type ToolSet,
} from "ai";
import { NOTHING_SPENT, type Spend } from "../../core/spend.ts";
import { type Model, spendOf } from "../models/model.ts";
import { type ProviderError, readProviderError } from "./provider-error.ts";
import { BYTES_PER_TOKEN } from "./text-size.ts";
import { untilAborted } from "./until-aborted.ts";

// The SDK's own logger writes to standard output, which belongs to --json and to workflow commands.
globalThis.AI_SDK_LOG_WARNINGS ??= false;

export interface Request {
  system: string;
  messages: ModelMessage[];
  tools: ToolSet;
  temperature?: number;
  maxOutputTokens: number;
  /** An estimate, which is charged when the provider reports no usage. */
  inputTokens: number;
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
  /** The tool is unknown, or the input is not JSON. */
  invalid: boolean;
}

export interface Reply {
  kind: "reply";
  /** The reply as the history keeps it, with its reasoning and signatures. An empty reply has no message. */
  messages: ModelMessage[];
  text: string;
  calls: ToolCall[];
  finishReason: FinishReason;
}

/** What a stream has shown so far, which is all there is to charge by if it breaks. */
interface Meter {
  started: boolean;
  outputBytes: number;
  usage?: LanguageModelUsage;
  metadata?: ProviderMetadata;
}

/** One streamed call, with no retry. It runs no tool. */
export async function callModel(
  model: Model,
  request: Request,
  signal: AbortSignal,
): Promise<{ outcome: Reply | ProviderError; spend: Spend }> {
  const meter: Meter = { started: false, outputBytes: 0 };
  const outcome = await untilAborted(signal, () => stream(model, request, meter, signal)).catch((cause) =>
    readProviderError(cause, model, meter.started),
  );
  // A provider does not bill a request that it refuses, but does bill one that its caller walks away from.
  return { outcome, spend: meter.started || signal.aborted ? charge(model, request, meter) : NOTHING_SPENT };
}

async function stream(model: Model, request: Request, meter: Meter, abortSignal: AbortSignal): Promise<Reply> {
  const { system, messages, tools, temperature, maxOutputTokens } = request;
  const result = streamText({
    model: model.language,
    instructions: system || undefined,
    messages,
    tools,
    temperature,
    maxOutputTokens,
    abortSignal,
    maxRetries: 0,
    // What an embedding program has registered for its own calls would get every prompt and reply.
    telemetry: { isEnabled: false },
    // The default prints the error, which also arrives as a part of the stream.
    onError: () => {},
  });

  const errors: unknown[] = [];
  for await (const part of result.stream) {
    if (part.type === "start-step") meter.started = true;
    else if (part.type === "text-delta" || part.type === "reasoning-delta")
      meter.outputBytes += Buffer.byteLength(part.text);
    else if (part.type === "tool-input-delta") meter.outputBytes += Buffer.byteLength(part.delta);
    else if (part.type === "finish-step") Object.assign(meter, { usage: part.usage, metadata: part.providerMetadata });
    else if (part.type === "error") errors.push(part.error);
  }
  if (errors.length > 0) throw errors[0];

  const [step] = await result.steps;
  if (!step || step.finishReason === "error" || (step.finishReason === "other" && !step.rawFinishReason)) {
    throw new Error(`The reply broke off (${step?.rawFinishReason ?? "no reason given"}).`);
  }
  return {
    kind: "reply",
    messages: step.response.messages.filter(({ role }) => role === "assistant"),
    text: step.text.trim(),
    calls: step.toolCalls.map(({ toolCallId: id, toolName: name, input, invalid = false }) => ({
      id,
      name,
      input,
      invalid,
    })),
    finishReason: step.finishReason,
  };
}

function charge(model: Model, request: Request, { usage, outputBytes, metadata }: Meter): Spend {
  const input = usage?.inputTokens || request.inputTokens;
  const output = (usage?.outputTokens || Math.ceil(outputBytes / BYTES_PER_TOKEN)) + uncountedReasoning(usage);
  const { cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = usage?.inputTokenDetails ?? {};
  return spendOf({ input, output, cacheRead, cacheWrite }, model.price, reportedCost(metadata, usage));
}

/** A model of the SDK's second specification may leave reasoning out of its output, and count it only in its total. */
function uncountedReasoning(usage?: LanguageModelUsage): number {
  const rest = Number(usage?.raw?.totalTokens) - (usage?.totalTokens ?? 0);
  return rest > 0 ? Math.min(rest, usage?.outputTokenDetails.reasoningTokens ?? 0) : 0;
}

/** With the user's own upstream key, OpenRouter's `cost` is only its fee. */
function reportedCost(metadata?: ProviderMetadata, usage?: LanguageModelUsage): number | undefined {
  const { cost, costDetails } = Object(metadata?.openrouter?.usage);
  if (typeof cost !== "number") return undefined;
  return cost + (usage?.raw?.is_byok ? (costDetails?.upstreamInferenceCost ?? 0) : 0);
}
