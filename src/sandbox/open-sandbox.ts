import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EXIT, Failure } from "../core/failure.ts";
import type { Confined, Confinement } from "./confinement.ts";
import { commandEnvironment, machineProxyEnvironment } from "./environment.ts";
import { planFiles, userHome } from "./file-view.ts";
import { findConfinement, installConfinement } from "./find-confinement.ts";
import { Gateway } from "./gateway.ts";
import { hostRules, isThisMachine } from "./hosts.ts";
import { freePort } from "./local-port.ts";
import { makeOwnFolders, type OwnFolders } from "./own-folders.ts";
import { removeFolder } from "./remove-folder.ts";
import type { CommandResult, Sandbox, SandboxCommand, SandboxOptions, SandboxProbe } from "./sandbox.ts";
import { supervise } from "./supervise.ts";

/** Linux takes at most 128 KiB in one argument or variable. */
const MAX_ARGUMENT_BYTES = 120_000;

/** Nothing in the sandbox can listen below this. */
const FIRST_UNPRIVILEGED_PORT = 1024;

export async function probeSandbox(env: NodeJS.ProcessEnv = process.env): Promise<SandboxProbe> {
  const found = await findConfinement(env);
  return found.kind === "ready" ? { kind: "ready" } : found;
}

export async function openSandbox(options: SandboxOptions): Promise<Sandbox> {
  const confine = await chooseConfinement(options);
  const dir = realpathSync(options.dir);
  const root = realpathSync(mkdtempSync(join(tmpdir(), "forgeline-")));
  const cacheDir = options.cacheDir ?? join(root, "cache");
  mkdirSync(cacheDir, { recursive: true });
  const cache = realpathSync(cacheDir);
  const { view, toolchains } = planFiles({ ...options, dir }, [dir, cache]);
  const furnish = (folder: string, home?: string) => makeOwnFolders(folder, cache, userHome(options.env), home);
  const lasting = furnish(root, options.homeDir);

  async function runIn(folders: OwnFolders, command: SandboxCommand): Promise<CommandResult> {
    const argv = typeof command.run === "string" ? ["/bin/bash", "--norc", "-c", command.run] : command.run;
    const port = String(await freePort());
    const env = { ...commandEnvironment(options.env, toolchains, folders), PORT: port, ...command.env };
    checkArguments([...argv, ...Object.entries(env).flat()]);
    const rules = [...view.rules, { path: folders.home, access: "write" as const }];
    const network = networkFor(options, command);
    try {
      const launch = await confine({ argv, env, dir, view: { ...view, rules }, folders, network });
      return { ...(await supervise(launch, dir, command)), blockedHosts: [...(network?.gateway.blocked ?? [])] };
    } finally {
      network?.gateway.close();
    }
  }

  async function runPrivately(command: SandboxCommand): Promise<CommandResult> {
    const throwaway = mkdtempSync(join(root, "private-"));
    try {
      return await runIn(furnish(throwaway), command);
    } finally {
      await removeFolder(throwaway);
    }
  }

  const running = new Map<AbortController, Promise<unknown>>();
  let closed = false;
  return {
    home: lasting.home,
    async run(given) {
      if (closed) throw new Error("The sandbox is closed.");
      const stopper = new AbortController();
      const command = { ...given, signal: AbortSignal.any([stopper.signal, ...(given.signal ? [given.signal] : [])]) };
      const result = command.privateHome ? runPrivately(command) : runIn(lasting, command);
      running.set(stopper, result);
      return result.finally(() => running.delete(stopper));
    },
    async close() {
      closed = true;
      for (const stopper of running.keys()) stopper.abort();
      await Promise.allSettled(running.values());
      await removeFolder(root);
    },
  };
}

async function chooseConfinement({ settings, env, install }: SandboxOptions): Promise<Confinement> {
  if (settings.kind === "none" && process.platform !== "win32") {
    return async (command) => ({ argv: command.argv, env: { ...machineProxyEnvironment(env), ...command.env } });
  }
  const found = await (install ? installConfinement(env) : findConfinement(env));
  if (found.kind === "ready") return found.confine;
  throw new Failure(`Commands need a sandbox, and this machine has none. ${found.remedy}`, { exit: EXIT.refused });
}

function networkFor({ settings, env }: SandboxOptions, command: SandboxCommand): Confined["network"] {
  if (settings.kind === "none") return undefined;
  const rules = hostRules([...settings.hosts, ...(command.hosts ?? [])]);
  // Programs skip the proxy for localhost, so a listed port of this machine is relayed as well.
  const local = rules.filter(isThisMachine);
  const listed = local.flatMap(({ port = 0 }) => (port >= FIRST_UNPRIVILEGED_PORT ? port : []));
  const ports = [...new Set([...(command.loopback ?? []), ...listed])];
  if (rules.length === 0 && ports.length === 0) return undefined;
  return { gateway: new Gateway(rules, env), ports, listsLocalhost: local.some(({ port }) => port === undefined) };
}

function checkArguments(texts: string[]): void {
  if (texts.some((text) => text.includes("\0"))) {
    throw new Failure("A command and its variables cannot hold a NUL character. Remove it, or pass it in a file.");
  }
  if (texts.some((text) => Buffer.byteLength(text) > MAX_ARGUMENT_BYTES)) {
    throw new Failure(`A command or variable is over ${MAX_ARGUMENT_BYTES} bytes. Put the long text in a file.`);
  }
}
