import { unescape as decode } from "node:querystring";

const HEADERS = /^OTEL_EXPORTER_OTLP_(\w+_)?HEADERS$/;
const ENDPOINT = /^OTEL_EXPORTER_OTLP_(\w+_)?ENDPOINT$/;
/** These say where spans are filed. Their values are words such as the repository's name, which must stay readable. */
const LABEL =
  /(^|[-_])(dataset|project|service|application|subsystem|stream|environment|orgid|tenant)([-_]?(name|id))?$/i;

/** The secrets within an OpenTelemetry variable: each header's value, and the password in an address. */
export function collectorSecrets(name: string, value: string): string[] {
  if (ENDPOINT.test(name)) return spellings(/\/\/[^/:]*:([^/]+)@/.exec(value)?.[1] ?? "");
  if (!HEADERS.test(name)) return [];
  return value.split(",").flatMap((pair) => {
    const split = pair.indexOf("=");
    return split > 0 && LABEL.test(pair.slice(0, split).trim()) ? [] : spellings(pair.slice(split + 1).trim());
  });
}

/** As typed, as sent, and without a scheme such as `Bearer`. */
function spellings(typed: string): string[] {
  const sent = decode(typed);
  return [typed, sent, sent.replace(/^[\w-]+ +/, "")];
}
