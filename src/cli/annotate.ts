import type { Problem } from "../core/problem.ts";

/** Marks the lines in GitHub's view of the files. The toolkit would write to standard output, which may be JSON. */
export function annotate(problems: Problem[]): void {
  const escaped = (text: string, signs: RegExp) => text.replace(signs, encodeURIComponent);
  for (const { file, line, severity, message } of problems) {
    const place = `file=${escaped(file, /[%:,\p{Cc}]/gu)},line=${line}`;
    process.stderr.write(`::${severity} ${place}::${escaped(message, /[%\p{Cc}]/gu)}\n`);
  }
}
