import type { FileView } from "./file-view.ts";
import type { Gateway } from "./gateway.ts";
import type { OwnFolders } from "./own-folders.ts";
import type { Launch } from "./supervise.ts";

/** One command, with all that it may touch. */
export interface Confined {
  argv: string[];
  env: Record<string, string>;
  dir: string;
  view: FileView;
  folders: OwnFolders;
  /** Absent for a command with no network. */
  network?: { gateway: Gateway; ports: number[]; listsLocalhost: boolean };
}

/** One platform's way to hold a command to that. */
export type Confinement = (command: Confined) => Promise<Launch>;
