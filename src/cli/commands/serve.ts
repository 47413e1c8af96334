import { once } from "node:events";
import { basename } from "node:path";
import { DAY } from "../../core/deadlines.ts";
import { EXIT, Failure, messageOf } from "../../core/failure.ts";
import { describeProblem } from "../../core/problem.ts";
import { tokenIn } from "../../server/access.ts";
import { startServer } from "../../server/start-server.ts";
import { startTicker, type Ticker } from "../../server/ticker.ts";
import { keepUp } from "../../store/git/keep-up.ts";
import { type Invocation, localFlag, type Run, textOption } from "../command.ts";
import { openWorker } from "../open/worker.ts";
import { note } from "../print.ts";
import { timeOption } from "../time-option.ts";

export const serve: Run = async (invocation) => {
  const token = tokenIn(invocation.env);
  // An empty host would mean every address.
  const host = textOption(invocation, "host") || "127.0.0.1";
  const port = portIn(invocation);
  const everyMs = timeOption(invocation, "every", "30s");
  if (everyMs < 1000) throw new Failure("--every must be at least 1s. For a tick at once, POST /tick.");
  // Docker kills a container ten seconds after SIGTERM.
  const graceMs = timeOption(invocation, "grace", "5s");
  if (Math.max(everyMs, graceMs) > DAY) throw new Failure("--every and --grace must be at most 24h.");

  const stopping = new AbortController();
  const told = once(stopping.signal, "abort");
  const worker = await openWorker(invocation, { wants: () => !stopping.signal.aborted });
  const { around, runtime, snapshot, stopJobs } = worker;
  const ticker = startTicker(worker, snapshot);
  const onSignal = () => {
    if (runtime.signal.aborted) process.exit(EXIT.failed);
    if (stopping.signal.aborted) stopJobs();
    stopping.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);

  const board = { name: basename(worker.checkout.root), flags: localFlag(invocation) };
  const server = await startServer({ host, port, token, everyMs, ticker, board, stopping: stopping.signal });
  note(`Listening on ${server.url}, and ticking every ${everyMs / 1000} s.`);
  if (!server.isLoopback) note("Other machines can reach it. The token travels as plain text, so put TLS in front.");
  if (around.onGitHub && !around.forge) note("GITHUB_TOKEN is not set, so gates are left to the Action.");
  // A log outlives a terminal, and has more readers.
  if (process.stderr.isTTY) note(`The board, by a link that is good for one use: ${server.newLink()}`);
  keepUp(worker.checkout.root, invocation.env);
  const complaints = complain(ticker, [worker.passedOver, worker.leftToOrigin], stopping.signal);

  await told;
  note(
    `Stopping. Jobs that are still running in ${graceMs / 1000} s keep their work and are freed for the next runner.`,
  );
  const deadline = setTimeout(stopJobs, graceMs);
  await ticker.idle();
  clearTimeout(deadline);
  const unlanded = await ticker.flush().then(() => "", messageOf);
  await Promise.all([server.close(), complaints]);
  if (!unlanded) return { text: "Stopped." };
  const error = `A result could not be pushed. It is kept, and the next run in this clone lands it.\n${unlanded}`;
  return { text: "", exit: EXIT.unknown, error: runtime.filter.mask(error) };
};

/** Says what holds work up when it first does, not on every tick. */
async function complain(ticker: Ticker, reasons: Set<string>[], until: AbortSignal): Promise<void> {
  for (let said = new Set<string>(); !until.aborted; await ticker.nextTick(until)) {
    const lines = new Set([...ticker.latest().problems.map(describeProblem), ...reasons.flatMap((set) => [...set])]);
    for (const line of lines) if (!said.has(line)) note(ticker.runtime.filter.mask(line));
    said = lines;
  }
}

function portIn(invocation: Invocation): number {
  const port = textOption(invocation, "port") ?? "4780";
  if (/^\d+$/.test(port) && Number(port) < 65_536) return Number(port);
  throw new Failure(`--port must be a number from 0 to 65535, not "${port}". With 0, a free one is picked.`);
}
