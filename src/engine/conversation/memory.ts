import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { ModelMessage } from "ai";
import { digest } from "../../core/digest.ts";
import type { Job } from "../../core/records.ts";
import { writeWhole } from "../../files/write-whole.ts";
import { type Turns, turnsAcrossProcesses } from "../../store/git/take-turns.ts";

/** All that a conversation keeps between its turns. */
export interface Memory {
  id: string;
  messages: ModelMessage[];
  /** By job. */
  follows: Record<string, Followed>;
  /** The children that ran within its turns, and can still be spoken to. */
  children: { job: Job; messages: ModelMessage[] }[];
  /** Turns since the person last spoke, and the jobs that were spawned since. */
  wakes: number;
  spawned: number;
}

export interface Followed {
  /** Whether more is to be heard of it. */
  open: boolean;
  since: string;
  /** The last of its states that the leader was told of. */
  told?: string;
}

/** One file for each conversation, which only its owner can read. */
export function memoriesIn(folder: string, warn: (text: string) => void) {
  const fileOf = (id: string) => join(folder, `${digest(id)}.json`);
  const queues = new Map<string, { turns: Turns; length: number }>();

  function read(file: string): Memory | undefined {
    if (!existsSync(file)) return undefined;
    const text = readFileSync(file, "utf8");
    try {
      return JSON.parse(text);
    } catch {
      renameSync(file, `${file}.damaged`);
      warn(`A conversation cannot be read, and starts anew. Its file is now ${file}.damaged.`);
      return undefined;
    }
  }

  return {
    load: (id: string): Memory =>
      read(fileOf(id)) ?? { id, messages: [], follows: {}, children: [], wakes: 0, spawned: 0 },
    all: (): Memory[] =>
      (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) =>
        name.endsWith(".json") ? (read(join(folder, name)) ?? []) : [],
      ),
    save(memory: Memory): void {
      mkdirSync(folder, { recursive: true });
      writeWhole(fileOf(memory.id), JSON.stringify(memory), { mode: 0o600 });
    },
    forget: (id: string) => rmSync(fileOf(id), { force: true }),
    /** One action at a time for each conversation, in whichever process. */
    async inTurn<T>(id: string, action: () => Promise<T>): Promise<T> {
      const queue = queues.get(id) ?? { turns: turnsAcrossProcesses(fileOf(id)), length: 0 };
      queues.set(id, queue);
      queue.length++;
      try {
        return await queue.turns(action);
      } finally {
        if (--queue.length === 0) queues.delete(id);
      }
    },
  };
}
