import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { inspect } from "node:util";
import { makeIgnoredFolder, PRIVATE_FOLDER } from "./private-folder.ts";
import type { LogFiles, Logger } from "./types.ts";

const MOST_BYTES = 5_000_000;

export function resolveLogFiles(options: { rootDir?: string; logsDir?: string; appName?: string } = {}): LogFiles {
  const appName = options.appName ?? "forgeline";
  const logsDir = resolve(options.rootDir ?? ".", options.logsDir ?? join(PRIVATE_FOLDER, "logs"));
  const [logFilePath, errorLogFilePath] = [join(logsDir, `${appName}.log`), join(logsDir, `${appName}-error.log`)];
  return { appName, logsDir, logFilePath, errorLogFilePath };
}

/** The last lines of a log, or nothing when there is no such file. */
export function readLogTail({ filePath, lines = 50 }: { filePath: string; lines?: number }): string {
  if (lines < 1 || !existsSync(filePath)) return "";
  return readFileSync(filePath, "utf8").trimEnd().split("\n").slice(-lines).join("\n");
}

let current: Logger | undefined;

/** Writes to the log of the squad that was opened last, and before any, to that of the current folder. */
export const logger: Logger = loggerOf((level, message, meta) =>
  (current ?? fileLogger(resolveLogFiles(), (text) => text))[level](message, meta),
);

/** A squad's own log, which `logger` also writes to from now on. */
export function openLog(files: LogFiles, mask: (text: string) => string): Logger {
  current = fileLogger(files, mask);
  return current;
}

function fileLogger({ logsDir, logFilePath, errorLogFilePath }: LogFiles, mask: (text: string) => string): Logger {
  return loggerOf((level, message, meta) => {
    const details = meta === undefined ? "" : ` ${inspect(meta, { breakLength: Infinity, maxStringLength: null })}`;
    const text = mask(message + details).replace(/\p{Cc}+/gu, " ");
    try {
      makeIgnoredFolder(logsDir);
      for (const file of level === "error" ? [logFilePath, errorLogFilePath] : [logFilePath]) {
        if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MOST_BYTES) renameSync(file, `${file}.1`);
        appendFileSync(file, `${new Date().toISOString()} ${level} ${text}\n`, { mode: 0o600 });
      }
    } catch (error) {
      process.emitWarning(`The log cannot be written (${error}): ${text}`);
    }
  });
}

function loggerOf(write: (level: keyof Logger, message: string, meta?: unknown) => void): Logger {
  const at = (level: keyof Logger) => (message: string, meta?: unknown) => write(level, message, meta);
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}
