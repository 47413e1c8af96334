import { stripVTControlCharacters } from "node:util";
import type { CommandEnding, CommandResult } from "../../sandbox/sandbox.ts";

const NO_NETWORK = /EAI_AGAIN|ENETUNREACH|Could not resolve host|failure in name resolution|Network is unreachable/;

export const passed = (ending: CommandEnding) => ending.kind === "exited" && ending.code === 0;

export function describeEnding(ending: CommandEnding): string {
  if (ending.kind === "exited") return `exited with code ${ending.code}`;
  return ending.kind === "timed-out" ? "ran out of time" : "was stopped";
}

export const paragraphs = (...texts: (string | undefined)[]) =>
  texts.flatMap((text) => text?.trimEnd() || []).join("\n\n");

export function fewOf(names: string[]): string {
  const rest = names.length - 10;
  return names.slice(0, 10).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** The output as plain text, and what the sandbox kept the command from reaching. */
export function describeRun({ output, ending, blockedHosts }: CommandResult, isolated: boolean): string {
  const text = stripVTControlCharacters(output)
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
  if (blockedHosts.length > 0) {
    const setting = `sandbox: { hosts: ${JSON.stringify(blockedHosts)} }`;
    return paragraphs(
      text,
      `The sandbox blocked ${fewOf(blockedHosts)}. To allow that, add to forgeline.yml: ${setting}`,
    );
  }
  if (!isolated || passed(ending) || !NO_NETWORK.test(text)) return text;
  return paragraphs(
    text,
    "The sandbox has no network but the hosts under sandbox.hosts in forgeline.yml, by HTTP proxy.",
  );
}
