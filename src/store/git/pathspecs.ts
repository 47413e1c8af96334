/** Keeps a command line within every platform's limit. */
const LONGEST_LIST = 24_000;

/** The paths as data: no character in them is special. */
export function literally(paths: string[]): string[] {
  return paths.map((path) => `:(literal)${path || "."}`);
}

/** Narrows a command to these paths if they fit on a command line. The caller filters the output in any case. */
export function narrowedTo(paths: string[]): string[] {
  const specs = literally(paths);
  return specs.join(" ").length > LONGEST_LIST ? [] : ["--", ...specs];
}

export function excluding(paths: string[] = []): string[] {
  return paths.map((path) => `:(exclude,literal)${path}`);
}
