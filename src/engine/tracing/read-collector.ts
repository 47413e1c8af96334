import { Failure } from "../../core/failure.ts";

const PROTOCOLS = ["http/protobuf", "http/json"] as const;
const DEFAULT_ENDPOINT = "http://localhost:4318";

export interface Collector {
  url: string;
  protocol: (typeof PROTOCOLS)[number];
}

/** The standard reads an empty variable as one that is not set, and so does a workflow for a secret that is missing. */
const read = (env: NodeJS.ProcessEnv, name: string) => env[`OTEL_${name}`]?.trim() || undefined;

export function wantsTracing(env: NodeJS.ProcessEnv): boolean {
  if (read(env, "SDK_DISABLED")?.toLowerCase() === "true") return false;
  const exporters = read(env, "TRACES_EXPORTER");
  if (exporters) return /\botlp\b/i.test(exporters);
  return (read(env, "EXPORTER_OTLP_TRACES_ENDPOINT") ?? read(env, "EXPORTER_OTLP_ENDPOINT")) !== undefined;
}

/** The SDK would pass over a bad address in silence, and send the spans and their headers to its default instead. */
export function readCollector(env: NodeJS.ProcessEnv): Collector {
  const typed = read(env, "EXPORTER_OTLP_TRACES_PROTOCOL") ?? read(env, "EXPORTER_OTLP_PROTOCOL") ?? PROTOCOLS[0];
  const protocol = PROTOCOLS.find((known) => known === typed.toLowerCase());
  if (!protocol)
    throw new Failure(
      `The OTLP protocol "${typed}" is not supported. Set OTEL_EXPORTER_OTLP_PROTOCOL to ${PROTOCOLS.join(" or ")}, and use the collector's HTTP port, usually 4318.`,
    );
  const own = read(env, "EXPORTER_OTLP_TRACES_ENDPOINT");
  const url = own ?? `${(read(env, "EXPORTER_OTLP_ENDPOINT") ?? DEFAULT_ENDPOINT).replace(/\/$/, "")}/v1/traces`;
  if (/^https?:\/\/[^/]/i.test(url) && URL.canParse(url)) return { url, protocol };
  throw new Failure(
    `OTEL_EXPORTER_OTLP_${own ? "TRACES_" : ""}ENDPOINT is not an http or https address, such as ${DEFAULT_ENDPOINT}.`,
  );
}
