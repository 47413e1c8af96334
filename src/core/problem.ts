/** Something wrong in a user's file. The message says what, and how to fix it. */
export interface Problem {
  file: string;
  line: number;
  severity: "error" | "warning";
  message: string;
}

/** What reading a file gives. There is no value when a problem is an error. */
export interface Parsed<T> {
  value?: T;
  problems: Problem[];
}

export function describeProblem({ file, line, severity, message }: Problem): string {
  return `${file}:${line}: ${severity === "warning" ? "warning: " : ""}${message}`;
}

export function isError({ severity }: Problem): boolean {
  return severity === "error";
}
