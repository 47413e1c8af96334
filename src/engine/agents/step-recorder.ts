import type { SessionEvent } from "../../agent/session.ts";
import { writeStep } from "../../core/audit/step.ts";
import { titleOf } from "../../core/title.ts";
import type { Surroundings } from "../runtime.ts";

/** Turns what a bot does into progress, and into the steps of its job's record. */
export function stepRecorder(
  { onProgress, filter }: Surroundings,
  job: string,
  steps: string[],
): (event: SessionEvent) => void {
  return (event) => {
    if (event.kind === "turn") return;
    if (event.kind === "text") return onProgress({ kind: "said", job, text: event.text });
    const text = titleOf(filter.mask(writeStep(event)).replace(/\s+/g, " "), 300);
    steps.push(text);
    onProgress({ kind: "job", job, text });
  };
}
