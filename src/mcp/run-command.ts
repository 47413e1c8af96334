import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { EXIT, Failure } from "../core/failure.ts";

/** A client closes the connection on a message of 10 MB, and a result carries its document twice. */
const MOST_CHARACTERS = 1_000_000;

export interface CommandRun {
  cli: string;
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  onProgress(line: string): void;
}

/**
 * Runs the CLI and gives its JSON document. A process for each call keeps whatever a command or a tool module prints
 * out of the protocol, and lets a cancelled call stop as it does on Ctrl-C.
 */
export async function runCommand({ cli, argv, cwd, env, signal, onProgress }: CommandRun) {
  if (!existsSync(cwd) || !statSync(cwd).isDirectory())
    throw new Failure(`There is no folder ${cwd}. Give a repository's path as "dir".`);
  signal.throwIfAborted();
  const child = spawn(process.execPath, [cli, ...argv], { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  signal.addEventListener("abort", () => child.kill(), { once: true });
  let lastLine = "";
  createInterface({ input: child.stderr }).on("line", (line) => {
    if (!line) return;
    lastLine = line;
    onProgress(line);
  });
  const [stdout, [code, killedBy]] = await Promise.all([text(child.stdout), once(child, "close")]);

  const start = stdout.lastIndexOf("\n", stdout.length - 2) + 1;
  if (!stdout.startsWith('{"schema":', start) || !stdout.endsWith("}\n")) {
    throw new Failure(`The command ended (${killedBy ?? `exit code ${code}`}) with no answer. ${lastLine}`.trim(), {
      exit: EXIT.unknown,
      suggested: ["forgeline status"],
    });
  }
  const document: Record<string, unknown> = JSON.parse(stdout.slice(start));
  if (stdout.length - start <= MOST_CHARACTERS) return document;
  const { schema, ok, exit_code, error, suggested } = document;
  const omitted = `The data has over ${MOST_CHARACTERS} characters, so it is left out. Ask for less.`;
  return { schema, ok, exit_code, error, findings: [], suggested, omitted };
}
