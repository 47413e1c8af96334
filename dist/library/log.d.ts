import type { LogFiles, Logger } from "./types.ts";
export declare function resolveLogFiles(options?: {
    rootDir?: string;
    logsDir?: string;
    appName?: string;
}): LogFiles;
/** The last lines of a log, or nothing when there is no such file. */
export declare function readLogTail({ filePath, lines }: {
    filePath: string;
    lines?: number;
}): string;
/** Writes to the log of the squad that was opened last, and before any, to that of the current folder. */
export declare const logger: Logger;
/** A squad's own log, which `logger` also writes to from now on. */
export declare function openLog(files: LogFiles, mask: (text: string) => string): Logger;
