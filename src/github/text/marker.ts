export const LABEL = "forgeline";

/** A marker counts only at the very start of a body, where no quoted or model-written text can be. */
export function markerLine(kind: "gate" | "notice", id: string): string {
  return `<!-- forgeline:${kind}:${id} -->`;
}

export function markerIn(body: string, kind: "gate" | "notice"): string | undefined {
  const [, found, id] = /^<!-- forgeline:(gate|notice):([\w-]+) -->/.exec(body) ?? [];
  return found === kind ? id : undefined;
}
