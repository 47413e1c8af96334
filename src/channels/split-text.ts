import type { Service } from "./service.ts";

/** Escaped parts that each fit, cut at a paragraph, a line or a word where one is near. */
export function splitText(text: string, service: Pick<Service, "longest" | "escape">): string[] {
  const parts: string[] = [];
  for (let rest = text; rest.trim();) {
    let length = Math.min(rest.length, service.longest);
    while (service.escape(rest.slice(0, length)).length > service.longest) length = Math.floor(length * 0.9);
    let part = rest.slice(0, length);
    if (length < rest.length) {
      const gap = ["\n\n", "\n", " "].map((mark) => part.lastIndexOf(mark) + mark.length).find((at) => at > length / 2);
      part = gap ? part.slice(0, gap) : part.replace(/[\ud800-\udbff]$/, "");
    }
    // The services refuse a message of white space alone.
    if (part.trim()) parts.push(service.escape(part.trimEnd()));
    rest = rest.slice(part.length);
  }
  return parts;
}
