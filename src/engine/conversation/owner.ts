import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../core/digest.ts";

/** Whose conversations they are. Each owner has its own, whatever their ids. */
export interface Owner {
  channel: "library" | "terminal";
  /** Tells apart the programs of one clone. */
  program?: string;
  /** The user chose that name, so it means the same program in every clone. */
  isNamed?: boolean;
}

/** The folder in `home` that keeps the owner's conversations, and how their addresses in the repository begin. */
export function placeOf({ channel, program, isNamed }: Owner, home: string, isTrial: boolean) {
  const own = program === undefined ? "" : digest(program, isNamed).slice(0, 12);
  return {
    // A trial's jobs are not origin's, so neither are its conversations.
    folder: join(home, isTrial ? `${channel}-trial` : channel, own),
    prefix: `${isNamed ? own : digest(cloneId(home), own).slice(0, 12)}/`,
  };
}

/** It is kept with the conversations, and so outlasts a change of host name or folder just as they do. */
function cloneId(home: string): string {
  const file = join(home, "clone", "id");
  if (!existsSync(file)) {
    const id = randomUUID();
    const draft = join(home, id);
    mkdirSync(draft, { recursive: true });
    writeFileSync(join(draft, "id"), id);
    try {
      // Unlike a file, a full folder is not replaced, so the process that was first keeps its id.
      renameSync(draft, join(home, "clone"));
    } catch (error) {
      rmSync(draft, { recursive: true });
      if (!existsSync(file)) throw error;
    }
  }
  return readFileSync(file, "utf8");
}
