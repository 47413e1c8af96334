import { readdirSync, realpathSync } from "node:fs";

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** Undefined for what is not there, or not ours to see. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export function realPaths(paths: (string | undefined)[]): string[] {
  return [...new Set(paths.flatMap((path) => (path && realPath(path)) || []))];
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
