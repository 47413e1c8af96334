import { closeSync, openSync, readlinkSync, readSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { BYTES, onDisk } from "../find-files.ts";

const CHUNK = 2 ** 20;

/** The files and links below `dir` whose name, content or target holds one of the texts. No link is followed. */
export async function searchFolder(dir: string, texts: string[]): Promise<string[]> {
  if (texts.length === 0) return [];
  const needles = texts.map((text) => Buffer.from(text));
  const overlap = Math.max(...needles.map(({ length }) => length));
  const buffer = Buffer.allocUnsafe(CHUNK + overlap);
  const holds = (bytes: Buffer) => needles.some((needle) => bytes.includes(needle));

  // Most files are tiny, and blocking calls read those several times faster.
  function fileHolds(file: Buffer): boolean {
    const descriptor = openSync(file, "r");
    try {
      for (let position = 0; ; position += CHUNK) {
        const size = readSync(descriptor, buffer, 0, buffer.length, position);
        if (holds(buffer.subarray(0, size))) return true;
        if (size < buffer.length) return false;
      }
    } finally {
      closeSync(descriptor);
    }
  }

  const found: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    for (const entry of await readdir(onDisk(dir, folder), { withFileTypes: true, encoding: BYTES })) {
      const path = folder + entry.name;
      const file = onDisk(dir, path);
      if (entry.isDirectory()) folders.push(`${path}/`);
      const inside = entry.isSymbolicLink() ? holds(readlinkSync(file, "buffer")) : entry.isFile() && fileHolds(file);
      if (inside || holds(Buffer.from(path, BYTES))) found.push(path);
    }
  }
  return found;
}
