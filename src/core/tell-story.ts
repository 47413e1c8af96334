import type { StoryLine } from "./plan.ts";

/** One line for each subject, such as `quiz: plan_approval approved by @alice, execute queued`. */
export function tellStory(story: readonly StoryLine[]): string[] {
  return [...Map.groupBy(story, ({ subject }) => subject)].map(([subject, lines]) => {
    const texts = lines.map(({ text }) => text);
    const isStarted = (text: string) => texts.some((other) => other.startsWith(text.replace(/ queued$/, " started")));
    const told = texts.filter((text) => !(text.endsWith(" queued") && isStarted(text)));
    return `${subject}: ${[...new Set(told)].join(", ")}`.replace(/\p{Cc}/gu, " ");
  });
}

export function commitMessage(story: readonly StoryLine[], skipCi: boolean): string {
  const [first = "squad: state tidied", ...rest] = tellStory(story);
  const subject = rest.length > 0 ? `${first} (and ${rest.length} more)` : first;
  const runners = new Set(story.map((line) => (line.subject.startsWith("todo ") ? "Task Runner" : "Project Runner")));
  const decidedBy = `Decided-by: ${[...runners].join(", ") || "Project Runner"}`;
  return [subject, rest.join("\n"), skipCi && "[skip ci]", decidedBy].filter(Boolean).join("\n\n");
}
