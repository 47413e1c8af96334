import { ROOT_CONTEXT, SpanKind, SpanStatusCode, TraceFlags, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BatchSpanProcessor, type SpanExporter, TracerProvider } from "@opentelemetry/sdk-trace";
import type { Span } from "../../core/audit/span.ts";
import type { Collector } from "./read-collector.ts";
import { samplerOf } from "./sampler-of.ts";

export interface Exporter {
  add(span: Span): void;
  flush(): Promise<void>;
}

/**
 * The SDK reads the other `OTEL_*` variables itself. Nothing is registered globally, so a program that embeds
 * Forgeline keeps its own tracing. `report` hears how each request went.
 */
export function otlpExporter({ url, protocol }: Collector, report: (trouble: string | undefined) => void): Exporter {
  const client = protocol === "http/json" ? new JsonExporter({ url }) : new ProtobufExporter({ url });
  const exporter: SpanExporter = {
    export: (spans, done) =>
      client.export(spans, (result) => {
        report(result.error && `The collector at ${new URL(url).origin} failed: ${reasonOf(result.error)}`);
        done(result);
      }),
    shutdown: () => client.shutdown(),
  };
  const batches = new BatchSpanProcessor({ exporter });
  let next = { trace: "", id: "" };
  const tracer = new TracerProvider({
    sampler: samplerOf(process.env),
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "forgeline" }))
      .merge(detectResources({ detectors: [envDetector] })),
    idGenerator: { generateTraceId: () => next.trace, generateSpanId: () => next.id },
    spanProcessors: [batches],
  }).getTracer("forgeline");

  return {
    add(span) {
      next = span;
      const { name, parent, attributes, error } = span;
      // A root is sent last, so the sampler is asked what it will say of it. A span that is never ended is never sent.
      if (!tracer.startSpan(name, {}, ROOT_CONTEXT).isRecording()) return;
      const above = { traceId: span.trace, spanId: parent ?? "", traceFlags: TraceFlags.SAMPLED };
      const made = tracer.startSpan(
        name,
        { kind: span.isClient ? SpanKind.CLIENT : SpanKind.INTERNAL, startTime: new Date(span.start), attributes },
        parent ? trace.setSpanContext(ROOT_CONTEXT, above) : ROOT_CONTEXT,
      );
      if (error !== undefined) made.setStatus({ code: SpanStatusCode.ERROR, message: error });
      // It may have begun by another machine's clock.
      made.end(new Date(Math.max(span.start, span.end)));
    },
    async flush() {
      // The second waits for a batch that was already on its way.
      await Promise.allSettled([batches.forceFlush(), client.forceFlush()]);
    },
  };
}

function reasonOf({ code, message }: Error & { code?: unknown }): string {
  return typeof code === "number" ? `${code} ${message}` : message || String(code);
}
