import type { Command } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import { describeEnding, paragraphs, passed } from "./describe-run.ts";
import { isLockFile, type SetupInputs, setupInputs } from "./setup-inputs.ts";
import { unpackResult } from "./setup-result.ts";
import { sharedSetup } from "./shared-setup.ts";
import type { Ran, ShellOptions } from "./shell.ts";
import type { Station } from "./station.ts";

export type Readiness = { kind: "ready"; note?: string } | { kind: "failed"; ran: Ran };

/** How the last `setup` ended, and on what. */
type Last =
  | { kind: "passed"; manifests: string }
  | { kind: "failed"; inputs: SetupInputs; ran: Ran }
  | { kind: "beyond-mending"; failure: Failure };

const SHOWN_CHARACTERS = 4000;

const NOT_INSTALLED =
  "The manifests or lock files here differ from the default branch's. setup has secrets, so it runs only on the " +
  "default branch's code: what is installed is what that asks for.";

/** Keeps a job's worktree in step with its manifests. Calls of `ready` must not overlap. */
export function keepSetUp(options: ShellOptions, station: Station) {
  const { worktree } = options;
  const hasSecrets = Boolean(options.settings.setup?.secrets.length);
  let last: Last | undefined;
  let saving: Promise<void> | undefined;

  async function first(setup: Command, signal: AbortSignal): Promise<Last> {
    const shared = await sharedSetup(options, setup, signal);
    if (shared.kind === "stored") {
      saving = shared.saving;
      return { kind: "passed", manifests: (await unpackResult(shared.folder, worktree, station.dir)).manifests };
    }
    signal.throwIfAborted();
    const ran = explained(setup, shared.ran);
    if (hasSecrets) throw new Failure(paragraphs(ran.output, "Fix setup, or its secrets, on the default branch."));
    return { kind: "failed", inputs: await setupInputs(setup, worktree, await worktree.sources("opened")), ran };
  }

  async function again(setup: Command, signal: AbortSignal): Promise<Last> {
    // A lock file that follows the bot's edit of a manifest belongs with that edit.
    const ran = await worktree.setAside(() => station.setUp(setup, signal), isLockFile);
    signal.throwIfAborted();
    const inputs = await setupInputs(setup, worktree, await worktree.sources("now"));
    if (passed(ran.ending)) return { kind: "passed", manifests: inputs.manifests };
    return { kind: "failed", inputs, ran: explained(setup, ran) };
  }

  function explained(setup: Command, { ending, output }: Ran): Ran {
    const heading = options.filter.mask(`setup (${setup.run}) ${describeEnding(ending)}:`);
    return { ending, output: paragraphs(heading, output.slice(-SHOWN_CHARACTERS).replace(/^\p{Cs}/u, "")) };
  }

  let hasManagers = false;
  return {
    saved: () => saving,
    async ready(signal: AbortSignal): Promise<Readiness> {
      const { setup } = options.settings;
      if (!setup) {
        if (!hasManagers) await station.provideManagers(await worktree.sources("opened"));
        hasManagers = true;
        return { kind: "ready" };
      }
      last ??= await first(setup, signal).catch((failure): Last => {
        if (hasSecrets && !signal.aborted && failure instanceof Failure) return { kind: "beyond-mending", failure };
        throw failure;
      });
      if (last.kind === "beyond-mending") throw last.failure;

      const sources = await worktree.sources("now");
      const inputs = await setupInputs(setup, worktree, sources);
      const isStale = last.kind === "passed" ? last.manifests !== inputs.manifests : last.inputs.all !== inputs.all;
      if (isStale && hasSecrets) return { kind: "ready", note: NOT_INSTALLED };
      if (isStale || !hasManagers) await station.provideManagers(sources);
      hasManagers = true;
      if (isStale) last = await again(setup, signal);
      return last.kind === "failed" ? last : { kind: "ready" };
    },
  };
}
