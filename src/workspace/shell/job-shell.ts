import type { Command } from "../../core/definitions.ts";
import { digest } from "../../core/digest.ts";
import { Failure } from "../../core/failure.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import { fewOf, paragraphs, passed } from "./describe-run.ts";
import { keepSetUp } from "./keep-set-up.ts";
import { passes } from "./passes.ts";
import { surroundings } from "./setup-inputs.ts";
import { openDefaultBranch, within } from "./shared-setup.ts";
import type { Ran, RunOptions, ShellOptions } from "./shell.ts";
import { openStation, type Station, secretsOf } from "./station.ts";

type Options = RunOptions & { signal: AbortSignal };

export type OpenedShell = ReturnType<typeof jobShell>;

/** Calls must not overlap. */
export function jobShell(options: ShellOptions) {
  const { machine, worktree } = options;
  const site = lazySite(options);
  const onMachine = passes(machine.cacheRoot);
  const inJob = new Map<string, string>();

  async function runRemembering(command: Command, given: Options) {
    const key = digest(surroundings(options), command, await worktree.fingerprint());
    const output = inJob.get(key) ?? (await onMachine.recall(key));
    if (output !== undefined) return { ending: { kind: "exited" as const, code: 0 }, output, remembered: true };
    // An ignored file or an earlier command may be why it passes, and then it proves nothing about another worktree.
    const isClean = !site.isUsed() && (await worktree.leftovers()).length === 0;
    const ran = await site.run(command, given);
    if (passed(ran.ending)) {
      inJob.set(key, ran.output);
      if (isClean) await onMachine.record(key, ran.output);
    }
    return { ...ran, remembered: false };
  }

  /** In a worktree and a cache of its own, so that it meets nothing of a bot's and leaves nothing for one. */
  async function runWithSecrets(command: Command, given: Options): Promise<Ran> {
    if (worktree.branch || (await worktree.changes("job")).length > 0) {
      const place = worktree.branch ?? "a worktree with changes";
      throw new Failure(
        `A command with secrets runs only on the default branch's code, and not on ${place}. ` +
          'Remove its "secrets" to run it there.',
      );
    }
    secretsOf(command, machine.env);
    return within(await openDefaultBranch(options), (main) => {
      const apart = lazySite({ ...options, worktree: main });
      return apart.run(command, given).finally(apart.close);
    });
  }

  return {
    sandbox: site.sandbox,
    close: site.close,
    async run(command: Command, given: Options): Promise<Ran & { remembered: boolean }> {
      if (command.secrets.length > 0) return { ...(await runWithSecrets(command, given)), remembered: false };
      return given.remember
        ? runRemembering(command, given)
        : { ...(await site.run(command, given)), remembered: false };
    },
  };
}

/** A worktree's station, which is opened and set up when first needed. */
function lazySite(options: ShellOptions) {
  const { worktree } = options;
  let opened: { station: Station; setup: ReturnType<typeof keepSetUp> } | undefined;

  async function prepare(signal: AbortSignal) {
    if (!opened) {
      const station = await openStation(options);
      opened = { station, setup: keepSetUp(options, station) };
    }
    return { station: opened.station, setup: await opened.setup.ready(signal) };
  }

  return {
    isUsed: () => opened !== undefined,

    async sandbox(readable: string[] | undefined, signal: AbortSignal): Promise<Sandbox> {
      const { station, setup } = await prepare(signal);
      const note = setup.kind === "failed" ? setup.ran.output : setup.note;
      if (note) options.onProgress(note);
      return station.sandbox(readable);
    },

    async run(command: Command, { timeoutMs, byBot, signal, onStart }: Options): Promise<Ran> {
      const { station, setup } = await prepare(signal);
      const start = () => station.run(command, timeoutMs, signal, onStart);
      if (!byBot) {
        if (setup.kind === "failed") return { ...setup.ran, output: paragraphs(setup.ran.output, NOT_RUN) };
        const { ending, output } = await worktree.setAside(start);
        return { ending, output: paragraphs(output, setup.note) };
      }
      const before = new Set(await worktree.files());
      const { ending, output } = await start();
      const added = (await worktree.files()).filter((path) => !before.has(path));
      const news = added.length > 0 ? `New files, which are committed unless deleted or ignored: ${fewOf(added)}` : "";
      const note = setup.kind === "failed" ? `Before this command, ${setup.ran.output}` : setup.note;
      return { ending, output: paragraphs(output, await options.filter.redact(news), note) };
    },

    async close(): Promise<void> {
      await Promise.all([opened?.station.close(), opened?.setup.saved()]);
    },
  };
}

const NOT_RUN = "The command was not run, because setup failed.";
