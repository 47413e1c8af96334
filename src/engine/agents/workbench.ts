import type { Snapshot } from "../../store/snapshot.ts";
import { openShell } from "../../workspace/shell/open-shell.ts";
import type { Shell } from "../../workspace/shell/shell.ts";
import type { Worktree } from "../../workspace/workspaces.ts";
import type { Surroundings } from "../runtime.ts";

interface Place {
  /** The job's id. */
  label: string;
  branch?: string;
  pullInto?: string;
  /** A job that cannot write gets none of the default branch's conflicts. */
  writes: boolean;
  signal: AbortSignal;
}

/** Gives `use` a worktree of its own and a shell in it, and clears both away afterwards. */
export async function withWorkbench<T>(
  around: Surroundings,
  { definitions, isState }: Snapshot,
  { label, branch, pullInto, writes, signal }: Place,
  use: (bench: { worktree: Worktree; shell: Shell }) => Promise<T>,
): Promise<T> {
  const [workspaces, machine] = await Promise.all([around.workspaces(), around.machine()]);
  const worktree = await workspaces.open({ branch, pullInto, onConflict: writes ? "keep" : "skip", isState });
  const onProgress = (text: string) => around.onProgress({ kind: "job", job: label, text });
  const shell = openShell({
    machine,
    settings: definitions.settings,
    worktree,
    workspaces,
    isState,
    filter: around.filter,
    label,
    signal,
    onProgress,
  });
  try {
    return await use({ worktree, shell });
  } finally {
    await shell.close().finally(() => worktree.close());
  }
}
