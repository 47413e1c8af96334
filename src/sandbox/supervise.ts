import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { LONGEST_TIMER_MS } from "../core/deadlines.ts";
import { cappedText } from "./capped-text.ts";
import type { CommandEnding, CommandResult, SandboxCommand } from "./sandbox.ts";

/** A program to start outside the sandbox. */
export interface Launch {
  argv: string[];
  env: Record<string, string>;
  /** What it reads from DATA_FD. */
  data?: string;
  /** Gets what it sends over Node's channel, on CHANNEL_FD. */
  onMessage?(message: unknown, handle: unknown): void;
}

const LIFELINE_FD = 3;
export const DATA_FD = 4;
export const CHANNEL_FD = 5;

export const DEFAULT_MAX_OUTPUT = 100_000;
const DRAIN_MS = 2000;

/**
 * Runs its arguments as a process group, and kills the group when they end or the lifeline closes. The kernel closes
 * the lifeline however this process dies. The `cat`s turn Node's sockets into pipes, without which /dev/stdout and
 * its like cannot be opened. Descriptors that this process itself inherited are closed first.
 */
const SUPERVISOR = `
for fd in /dev/fd/*; do fd=\${fd##*/}; ((fd > ${CHANNEL_FD})) && eval "exec $fd>&-"; done
exec < <(command -p cat) > >(command -p cat) 2> >(command -p cat >&2)
set -m
"$@" ${LIFELINE_FD}<&- &
job=$!
set +m
exec &>/dev/null </dev/null
{ read -r -u ${LIFELINE_FD}; kill -KILL -- -$job; } &
watcher=$!
wait $job
code=$?
kill -KILL -- -$job $watcher
exit $code`;

export async function supervise(
  launch: Launch,
  cwd: string,
  command: SandboxCommand,
): Promise<Omit<CommandResult, "blockedHosts">> {
  if (command.signal?.aborted) return { ending: { kind: "aborted" }, output: "", stdout: "" };
  // The flags keep bash from reading start-up files, which an earlier command may have written. A session of its own
  // keeps the command off the user's terminal.
  const child = spawn("/bin/bash", ["--norc", "-p", "-c", SUPERVISOR, "bash", ...launch.argv], {
    cwd,
    env: launch.env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe", launch.data ? "pipe" : "ignore", launch.onMessage ? "ipc" : "ignore"],
  });
  await once(child, "spawn");
  if (launch.onMessage) child.on("message", launch.onMessage);
  feed(child.stdin, command.input);
  feed(child.stdio[DATA_FD] as Writable | null, launch.data);

  let stopped: CommandEnding | undefined;
  const stop = (ending: CommandEnding) => {
    stopped ??= ending;
    child.stdio[LIFELINE_FD]?.destroy();
  };
  const abort = () => stop({ kind: "aborted" });
  const timer = setTimeout(stop, Math.min(command.timeoutMs, LONGEST_TIMER_MS), { kind: "timed-out" });
  command.signal?.addEventListener("abort", abort);

  const output = cappedText(command.maxOutput ?? DEFAULT_MAX_OUTPUT);
  const stdout = cappedText(command.maxOutput ?? DEFAULT_MAX_OUTPUT);
  const listenerErrors: unknown[] = [];
  const drained = (["stdout", "stderr"] as const).map((name) => {
    const stream = (child[name] as Readable).setEncoding("utf8").on("data", (chunk: string) => {
      output.add(chunk);
      if (name === "stdout") stdout.add(chunk);
      try {
        if (listenerErrors.length === 0) command.onOutput?.(chunk, name);
      } catch (error) {
        listenerErrors.push(error);
        abort();
      }
    });
    return new Promise((resolve) => stream.on("close", resolve));
  });

  const [code] = (await once(child, "exit")) as [number | null];
  clearTimeout(timer);
  command.signal?.removeEventListener("abort", abort);
  child.stdio[LIFELINE_FD]?.destroy();
  // Without a process namespace, a daemon that left the group can hold the pipes open for ever.
  const patience = setTimeout(killGroup, DRAIN_MS, child);
  await Promise.all(drained);
  clearTimeout(patience);
  for (const stream of child.stdio) stream?.destroy();
  if (listenerErrors.length > 0) throw listenerErrors[0];
  return { ending: stopped ?? { kind: "exited", code: code ?? 137 }, output: output.text(), stdout: stdout.text() };
}

function feed(stream: Writable | null, text = ""): void {
  // A program may end without reading its input.
  stream?.on("error", () => {}).end(text);
}

function killGroup(child: ChildProcess): void {
  try {
    process.kill(-(child.pid as number), "SIGKILL");
  } catch {
    // The group is already empty.
  }
}
