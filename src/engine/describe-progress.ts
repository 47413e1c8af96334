import type { Progress } from "./runtime.ts";

export function describeProgress(progress: Progress): string {
  switch (progress.kind) {
    case "commit":
      return progress.lines.join("\n");
    case "job":
    case "said":
      return `  ${progress.job}: ${progress.text}`;
    case "warning":
      return `warning: ${progress.text}`;
  }
}
