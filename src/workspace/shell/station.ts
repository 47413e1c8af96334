import { mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "../../core/definitions.ts";
import { Failure } from "../../core/failure.ts";
import { usablePath } from "../../sandbox/file-view.ts";
import { openSandbox } from "../../sandbox/open-sandbox.ts";
import { REGISTRY_HOSTS } from "../../sandbox/registry-hosts.ts";
import { removeFolder } from "../../sandbox/remove-folder.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import { type SlotRequest, withSlot } from "../../sandbox/slots.ts";
import { createSecretFilter } from "../../secrets/create-filter.ts";
import type { Sources } from "../workspaces.ts";
import { describeRun, fewOf } from "./describe-run.ts";
import { provideManagers } from "./package-managers.ts";
import type { Ran, ShellOptions } from "./shell.ts";

/** A worktree with a cache and a HOME that no other shares, in which commands run. */
export interface Station {
  /** Holds `cache`, `home` and `bin`. Nothing may be put in the first two once a command has run. */
  readonly dir: string;
  provideManagers(sources: Sources): Promise<void>;
  sandbox(readable?: string[]): Promise<Sandbox>;
  run(command: Command, timeoutMs: number, signal: AbortSignal, onStart?: () => void): Promise<Ran>;
  setUp(setup: Command, signal: AbortSignal): Promise<Ran>;
  close(): Promise<void>;
}

export async function openStation(options: ShellOptions): Promise<Station> {
  const { machine, settings, worktree, filter } = options;
  await worktree.addGitFolder();
  const dir = await realpath(await mkdtemp(join(tmpdir(), "forgeline-shell-")));
  const opened: Sandbox[] = [];
  let own: Sandbox | undefined;

  async function sandbox(readable?: string[]): Promise<Sandbox> {
    const made = await openSandbox({
      settings: settings.sandbox,
      dir: worktree.dir,
      cacheDir: join(dir, "cache"),
      homeDir: join(dir, "home"),
      binDir: join(dir, "bin"),
      env: machine.env,
      hide: [...machine.hide, machine.cacheRoot],
      install: machine.install,
      readable,
    });
    opened.push(made);
    return made;
  }

  async function run(command: Command, timeoutMs: number, signal: AbortSignal, onStart?: () => void): Promise<Ran> {
    const env = secretsOf(command, machine.env);
    own ??= await sandbox();
    const start = own.run;
    const result = await withSlot(slotRequest(options, "a slot", signal), () => {
      onStart?.();
      return start({
        run: command.run,
        hosts: command.hosts,
        env,
        privateHome: command.secrets.length > 0,
        timeoutMs,
        signal,
      });
    });
    const text = describeRun(result, settings.sandbox.kind === "isolated");
    // The run's filter knows a secret by its variable's name, and these can have any.
    return {
      ending: result.ending,
      output: await filter.redact(createSecretFilter({}, Object.values(env)).mask(text)),
    };
  }

  return {
    dir,
    sandbox,
    run,
    provideManagers: (sources) =>
      provideManagers(join(dir, "bin"), worktree, sources, usablePath({ ...machine, settings: settings.sandbox })),
    setUp(setup, signal) {
      options.onProgress(filter.mask(`Running setup: ${setup.run}`));
      return run({ ...setup, hosts: [...REGISTRY_HOSTS, ...setup.hosts] }, settings.limits.timeoutMs, signal);
    },
    async close() {
      await Promise.all(opened.map((made) => made.close()));
      await removeFolder(dir);
    },
  };
}

export function slotRequest({ label, onProgress }: ShellOptions, what: string, signal: AbortSignal): SlotRequest {
  return {
    label,
    signal,
    onWait: (holders) =>
      onProgress(`Waiting for ${what}, behind ${fewOf(holders.map(({ label }) => label)) || "another job"}.`),
  };
}

export function secretsOf({ secrets }: Command, env: NodeJS.ProcessEnv): Record<string, string> {
  const missing = secrets.find((name) => !env[name]);
  if (missing) {
    throw new Failure(
      `A command needs the secret ${missing}, which is not set. Export it or, on GitHub, run \`gh secret set ${missing}\` ` +
        `and add \`${missing}: \${{ secrets.${missing} }}\` under "env" in Forgeline's workflow files.`,
    );
  }
  return Object.fromEntries(secrets.map((name) => [name, env[name] as string]));
}
