import { clearLine, cursorTo } from "node:readline";
import { createInterface, type Interface } from "node:readline/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { note, printReply } from "../print.ts";

interface Options {
  /** Standard output belongs to a JSON document. */
  quiet: boolean;
  signal: AbortSignal;
  interrupt(): void;
}

/** Lines in, and text out that leaves what is being typed intact. */
export function openTerminal({ quiet, signal, interrupt }: Options) {
  const { stdin: input, stderr: output } = process;
  const isInteractive = Boolean(input.isTTY && output.isTTY);
  const closed = new AbortController();
  let reader: Interface | undefined;
  let isPrompting = false;

  function read(): Interface {
    reader ??= createInterface({ input, output: isInteractive ? output : undefined, prompt: "> ", signal })
      .on("SIGINT", interrupt)
      .on("close", () => closed.abort());
    return reader;
  }

  function abovePrompt(write: () => void): void {
    const isLive = isInteractive && !closed.signal.aborted;
    if (isLive) {
      clearLine(output, 0);
      cursorTo(output, 0);
    }
    write();
    if (isLive && isPrompting) reader?.prompt(true);
  }

  function prompt(): void {
    isPrompting = isInteractive && !closed.signal.aborted;
    if (isPrompting) reader?.prompt(true);
  }

  return {
    isInteractive,
    note: (text: string) => abovePrompt(() => note(text)),
    print(text: string): void {
      if (!quiet) abovePrompt(() => printReply({ text: isInteractive ? `\n${text}\n` : text }, { json: false }));
    },
    async *lines(): AsyncGenerator<string> {
      const lines = read()[Symbol.asyncIterator]();
      prompt();
      for await (const line of lines) {
        isPrompting = false;
        if (line.trim()) yield line;
        prompt();
      }
      if (isInteractive) note("");
    },
    /** Lines that were typed ahead are messages, and never its answer. An end of input answers nothing. */
    async ask(question: string, until: AbortSignal): Promise<string> {
      if (closed.signal.aborted) return "";
      const isFirstUse = !reader;
      read();
      // What was typed before anything read the terminal is still waiting there.
      if (isFirstUse) await sleep(50);
      isPrompting = true;
      const answer = await read()
        .question(question, { signal: AbortSignal.any([until, closed.signal]) })
        .catch(() => "");
      isPrompting = false;
      return answer;
    },
    close: () => reader?.close(),
  };
}
