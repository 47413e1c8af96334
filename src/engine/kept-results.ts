import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../core/digest.ts";
import type { JobEnded } from "../core/facts.ts";
import { writeWhole } from "../files/write-whole.ts";

/** Results on this machine that have not landed yet. Landing one twice does nothing, since its claim is gone. */
export function keptResults(folder: string | undefined) {
  const fileOf = ({ job, nonce }: JobEnded) => join(folder ?? "", `${digest(job, nonce)}.json`);
  return {
    all(): JobEnded[] {
      if (!folder || !existsSync(folder)) return [];
      const names = readdirSync(folder).filter((name) => name.endsWith(".json"));
      return names.flatMap((name) => readResult(join(folder, name)) ?? []);
    },
    keep(result: JobEnded): void {
      if (!folder) return;
      mkdirSync(folder, { recursive: true });
      writeWhole(fileOf(result), JSON.stringify(result));
    },
    drop(result: JobEnded, { keepCopy = false }): void {
      if (folder && keepCopy) writeFileSync(`${fileOf(result)}.refused`, JSON.stringify(result));
      if (folder) rmSync(fileOf(result), { force: true });
    },
  };
}

/** Another process in this clone may have landed it since the folder was listed. */
function readResult(file: string): JobEnded | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
