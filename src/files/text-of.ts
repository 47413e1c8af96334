import { reportRefusal } from "../core/report-limit.ts";

/** A file's text for a prompt, with no byte-order mark and with LF line ends. */
export function textOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

/** A report's text, or for one that is too large, the reason why it is left out. */
export function reportText(name: string, bytes: Uint8Array): string {
  return reportRefusal(name, bytes.length) ?? textOf(bytes);
}
