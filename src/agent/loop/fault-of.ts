import type { Reply } from "./call-model.ts";
import { clip } from "./text-size.ts";

/** What is wrong with a reply that does not end the job, and what to tell the model if another try may help. */
export function faultOf(
  { finishReason, text }: Pick<Reply, "finishReason" | "text">,
  howToEnd: string,
): { error: string; nudge?: string } {
  if (finishReason === "content-filter") return { error: "The provider's content filter stopped the reply." };
  if (finishReason === "length") {
    return {
      error: "The model's reply was cut off at its output limit.",
      nudge: "Your reply was cut off at the output limit, and none of it took effect. Do the work in smaller pieces.",
    };
  }
  return {
    error: text
      ? `The model answered in prose and did not call finish: ${clip(text, 500)}`
      : "The model's reply was empty.",
    nudge: `That reply does not end the job. Go on with the tools, or ${howToEnd}.`,
  };
}
