import { bytecodeCache } from "./bytecode-cache.ts";
import { chunkLoader } from "./load-chunks.ts";

/** From the bundler: a hash of all the chunks. */
declare const BUILD: string;

export function startCli(args: string[]): Promise<number> {
  const cache = bytecodeCache(BUILD);
  const { load, scripts } = chunkLoader(`${import.meta.dirname}/chunks`, cache);
  const { runCli } = load("./run-cli.js") as typeof import("../run-cli.ts");
  return runCli(args, (command) => process.once("exit", () => cache.keep(command, scripts)));
}
