import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { APICallError } from "ai";
import type { Spend } from "../../core/spend.ts";
import { turnsInProcess } from "../../store/git/take-turns.ts";
import { MAX_SHRINKS } from "../loop/ask-model.ts";
import { outputRoom } from "../loop/history.ts";
import { type ProviderError, readProviderError } from "../loop/provider-error.ts";
import { retrier } from "../loop/retrier.ts";
import { BYTES_PER_TOKEN, estimateTokens } from "../loop/text-size.ts";
import { subjectOf } from "../loop/tool-runner.ts";
import { untilAborted } from "../loop/until-aborted.ts";
import { type Model, spendOf } from "../models/model.ts";
import { MCP_NAME } from "./coding-engine.ts";
import type { EngineRun } from "./engine-run.ts";
import { refuse } from "./job-server.ts";
import type { Heard, Json } from "./protocols/protocol.ts";
import { type Relayed, relayReply } from "./relay-reply.ts";
import { bodyRedactor, refusalOf } from "./screen-request.ts";
import type { Upstream } from "./upstream.ts";

type ProxiedModel = Omit<Model, "language"> & { id: string; reportsCost: boolean };

const NOTHING_HEARD: Relayed = { heard: { text: "", calls: [], tokens: {} }, outputBytes: 0 };

/** Stands between an engine and its provider, and holds the job to its limits. */
export class ModelProxy {
  /** The outcome of the latest request. */
  last: { kind: "reply"; heard: Heard } | { kind: "error"; error: string } | undefined;
  /** One request at a time, so that two cannot both spend what is left. */
  private readonly inTurn = turnsInProcess();
  private readonly run: EngineRun<unknown>;
  private readonly model: ProxiedModel;
  private readonly upstream: Upstream;
  private readonly redactBody: (body: Json) => Promise<Json>;
  private maxOutput: number;
  private sentAt = 0;

  constructor(run: EngineRun<unknown>, model: ProxiedModel, upstream: Upstream) {
    this.run = run;
    this.model = model;
    this.upstream = upstream;
    this.redactBody = bodyRedactor(run.session.redact);
    this.maxOutput = outputRoom(model.contextWindow);
  }

  get wasCutOff(): boolean {
    const reason = this.last?.kind === "reply" && this.last.heard.finishReason;
    return reason === "length" || reason === "content-filter";
  }

  /** Resolves once the requests so far are answered and charged. */
  settled(): Promise<void> {
    return this.inTurn(async () => {});
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const given = await json(request).catch(() => undefined);
    const refusal = refusalOf(given, this.model.id);
    if (refusal) {
      this.last = { kind: "error", error: `Forgeline refused a request. ${refusal}` };
      return refuse(response, 400, refusal);
    }
    await this.inTurn(async () => {
      const { session, transcript, signal } = this.run;
      if (response.destroyed) return;
      await untilAborted(signal, async () => session.beforeTurn?.());
      const body = await this.redactBody(given);
      transcript.addResults(this.upstream.protocol.results(body));
      await this.forward(body, request, response);
    });
  }

  private async forward(body: Json, { headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const { budget, signal, end } = this.run;
    const inputTokens = estimateTokens(body);
    const asked = Number(body.max_tokens ?? body.max_output_tokens ?? body.max_completion_tokens);
    const waitToRetry = retrier(this.run);
    for (let shrinks = 0; ;) {
      const allowance = budget.allow(inputTokens, asked >= 1 ? Math.min(asked, this.maxOutput) : this.maxOutput);
      if (allowance.kind === "capped") return end(allowance);
      signal.throwIfAborted();
      const sent = this.upstream.protocol.limit(body, allowance.outputTokens);
      this.sentAt = Date.now();
      const reply = await this.upstream.send(sent, headers, signal).catch((error: Error) => error);
      if (reply instanceof Response && reply.ok) {
        return this.record(await relayReply(reply, response, this.upstream.protocol), inputTokens);
      }
      // A provider does not bill a request that it refuses, but does bill one that its caller walks away from.
      if (signal.aborted) return this.tellCall(this.charge(NOTHING_HEARD, inputTokens), "It was stopped.");

      const cause = reply instanceof Response ? await errorOf(reply) : reply;
      const fault = await this.readFault(cause, false);
      this.tellCall(undefined, fault.error);
      if (fault.kind === "halted") return end({ kind: "halted", error: fault.error });
      if (fault.kind === "transient") {
        const ending = await waitToRetry(fault);
        if (ending) return end(ending);
      } else if (fault.kind === "output-too-long" && shrinks++ < MAX_SHRINKS) {
        this.maxOutput = Math.ceil(allowance.outputTokens / 2);
      } else if (APICallError.isInstance(cause) && Number(cause.statusCode) >= 400) {
        // An engine mends some refusals itself, by dropping a feature or by shortening its history.
        response.writeHead(Number(cause.statusCode), { "content-type": "application/json" });
        return void response.end(await this.redact(cause.responseBody ?? ""));
      } else return end({ kind: "failed", error: fault.error });
    }
  }

  private async record(relayed: Relayed, inputTokens: number): Promise<void> {
    const { session, budget, transcript, signal, end } = this.run;
    const { heard, error } = relayed;
    const fault = error && !signal.aborted ? await this.readFault(error, true) : undefined;
    // OpenAI reports an empty account inside the stream.
    this.tellCall(fault?.kind === "halted" ? undefined : this.charge(relayed, inputTokens), fault?.error);
    if (fault?.kind === "halted") return end({ kind: "halted", error: fault.error });
    if (signal.aborted) return;
    budget.turns++;
    session.onEvent({ kind: "turn", turn: budget.turns, spend: budget.spend });
    if (!fault) this.last = { kind: "reply", heard };
    if (heard.text.trim()) session.onEvent({ kind: "text", text: heard.text.trim() });
    // Calls to Forgeline's tools are reported when they have run.
    for (const { name, input } of transcript.addReply(heard)) {
      if (name?.includes(MCP_NAME)) continue;
      session.onCall?.({ kind: "tool", name, started: Date.now() });
      session.onEvent({ kind: "tool", name, subject: subjectOf(input) });
    }
  }

  private charge({ heard, outputBytes }: Relayed, inputTokens: number): Spend {
    const input = heard.tokens.input || inputTokens;
    const output = heard.tokens.output || Math.ceil(outputBytes / BYTES_PER_TOKEN);
    const reported = this.model.reportsCost ? heard.cost : undefined;
    const spend = spendOf({ ...heard.tokens, input, output }, this.model.price, reported);
    this.run.budget.charge(spend);
    return spend;
  }

  private tellCall(spend: Spend | undefined, error: string | undefined): void {
    this.run.session.onCall?.({ kind: "model", name: this.model.name, started: this.sentAt, spend, error });
  }

  private async readFault(cause: unknown, wasStreaming: boolean): Promise<ProviderError> {
    const fault = readProviderError(cause, this.model, wasStreaming);
    this.last = { kind: "error", error: await this.redact(fault.error) };
    return { ...fault, error: this.last.error };
  }

  private redact(text: string): Promise<string> {
    return this.run.session.redact(this.upstream.hideKey(text));
  }
}

async function errorOf(reply: Response): Promise<APICallError> {
  const responseBody = await reply.text().catch(() => "");
  const said: Json = await new Response(responseBody).json().catch(() => undefined);
  return new APICallError({
    message: String(said?.error?.message ?? ""),
    url: reply.url,
    requestBodyValues: undefined,
    statusCode: reply.status,
    responseHeaders: Object.fromEntries(reply.headers),
    responseBody,
  });
}
