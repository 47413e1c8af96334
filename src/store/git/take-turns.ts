import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { EXIT, Failure } from "../../core/failure.ts";

/** Runs one action at a time. An action must not wait for another turn of its own queue. */
export type Turns = <T>(action: (waitedForProcess: boolean) => Promise<T>) => Promise<T>;

const STALE_MS = 5000;
const LONGEST_WAIT_MINUTES = 10;

export function turnsInProcess(): Turns {
  let last: Promise<unknown> = Promise.resolve();
  return (action) => {
    const result = last.then(() => action(false));
    last = result.catch(() => {});
    return result;
  };
}

/** The holder keeps touching the lock, so that of a crashed one goes stale and is taken over. */
export function turnsAcrossProcesses(file: string): Turns {
  const inProcess = turnsInProcess();
  return (action) =>
    inProcess(async () => {
      const { release, waited } = await acquire(file);
      try {
        return await action(waited);
      } finally {
        await release().catch(() => {});
      }
    });
}

async function acquire(file: string): Promise<{ release(): Promise<void>; waited: boolean }> {
  const { default: lockfile } = await import("proper-lockfile");
  const deadline = Date.now() + LONGEST_WAIT_MINUTES * 60_000;
  for (let waited = false; Date.now() < deadline; waited = true) {
    mkdirSync(dirname(file), { recursive: true });
    try {
      // Losing the lock costs at most a race: every branch moves by compare-and-swap.
      const options = { realpath: false, stale: STALE_MS, update: 1000, onCompromised() {} };
      return { release: await lockfile.lock(file, options), waited };
    } catch (error) {
      // Of two that clear a stale lock at once, one may remove the other's new one as it is being made.
      if (!["ELOCKED", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      await sleep(5 + Math.random() * 20);
    }
  }
  throw new Failure(
    `Another forgeline process has held ${file}.lock for ${LONGEST_WAIT_MINUTES} minutes. Stop it, then try again.`,
    { exit: EXIT.held },
  );
}
