import type { Span } from "../../core/audit/span.ts";
import type { Transition } from "../../core/audit/transition.ts";
import { messageOf } from "../../core/failure.ts";
import { redactAll } from "../redact-all.ts";
import type { Surroundings } from "../runtime.ts";
import type { Exporter } from "./otlp-exporter.ts";
import { readCollector, wantsTracing } from "./read-collector.ts";

/** Nothing here throws, and only `flush` waits: a collector's trouble is never the work's. */
export interface Tracer {
  send(span: Span): void;
  /** Sends the spans that a commit has ended. */
  landed(transition: Transition): void;
  flush(): Promise<void>;
}

/** There is none unless the variables ask for one, and the SDK is loaded with the first span. */
export function openTracer(around: Pick<Surroundings, "env" | "filter" | "onProgress">): Tracer | undefined {
  const { env, filter, onProgress } = around;
  if (!wantsTracing(env)) return undefined;
  let exporter: Promise<Exporter> | undefined;
  let queue = Promise.resolve();
  let lastTrouble: string | undefined;

  function report(trouble: string | undefined): void {
    if (trouble !== undefined && trouble !== lastTrouble)
      onProgress({ kind: "warning", text: filter.mask(`Spans were not sent. ${trouble}`) });
    lastTrouble = trouble;
  }

  function add(spans: () => Promise<Span[]>): void {
    queue = queue
      .then(async () => {
        for (const span of await spans()) {
          exporter ??= import("./otlp-exporter.ts").then(({ otlpExporter }) =>
            otlpExporter(readCollector(env), report),
          );
          (await exporter).add(await redactAll(filter, span));
        }
      })
      .catch((error) => report(messageOf(error)));
  }

  return {
    send: (span) => add(async () => [span]),
    landed: (transition) => add(async () => (await import("../../core/audit/list-spans.ts")).listSpans(transition)),
    async flush() {
      await queue;
      // What went wrong has been reported.
      const flushed = exporter?.then((opened) => opened.flush()).catch(() => {});
      // A collector that is down would otherwise hold up each tick of a server or a conversation.
      if (lastTrouble === undefined) await flushed;
    },
  };
}
