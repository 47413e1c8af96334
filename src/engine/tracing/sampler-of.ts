import {
  AlwaysOffSampler,
  AlwaysOnSampler,
  ParentBasedSampler,
  type Sampler,
  TraceIdRatioBasedSampler,
} from "@opentelemetry/sdk-trace";

/** The sampler that the standard's variables name. It has an unknown name or a bad ratio keep every trace. */
export function samplerOf(env: NodeJS.ProcessEnv): Sampler {
  const name = env.OTEL_TRACES_SAMPLER?.trim().toLowerCase() ?? "";
  const ratio = Number(env.OTEL_TRACES_SAMPLER_ARG?.trim() || 1);
  const root = name.endsWith("always_off")
    ? new AlwaysOffSampler()
    : name.endsWith("traceidratio") && ratio >= 0
      ? new TraceIdRatioBasedSampler(ratio)
      : new AlwaysOnSampler();
  return new ParentBasedSampler({ root });
}
