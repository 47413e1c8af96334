import { renameSync, type WriteFileOptions, writeFileSync } from "node:fs";

/** No reader sees half of the file, even if this process dies. It must be the file's only writer. */
export function writeWhole(file: string, text: string, options?: WriteFileOptions): void {
  writeFileSync(`${file}.part`, text, options);
  renameSync(`${file}.part`, file);
}
