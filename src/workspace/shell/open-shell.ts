import { turnsInProcess } from "../../store/git/take-turns.ts";
import type { OpenedShell } from "./job-shell.ts";
import type { Shell, ShellOptions } from "./shell.ts";

/** Costs nothing until it is first used. Its commands run one at a time. */
export function openShell(options: ShellOptions): Shell {
  const closing = new AbortController();
  const inTurn = turnsInProcess();
  const signals = [options.signal, closing.signal];
  let opened: OpenedShell | undefined;

  async function shell(signal: AbortSignal): Promise<OpenedShell> {
    signal.throwIfAborted();
    opened ??= (await import("./job-shell.ts")).jobShell(options);
    return opened;
  }

  return {
    sandbox(readable) {
      const signal = AbortSignal.any(signals);
      return inTurn(async () => (await shell(signal)).sandbox(readable, signal));
    },
    run(command, given) {
      const signal = AbortSignal.any([...signals, ...(given.signal ? [given.signal] : [])]);
      return inTurn(async () => (await shell(signal)).run(command, { ...given, signal })).catch((error) => {
        if (signal.aborted) return { ending: { kind: "aborted" }, output: "", remembered: false };
        throw error;
      });
    },
    close() {
      closing.abort();
      return inTurn(async () => opened?.close());
    },
  };
}
