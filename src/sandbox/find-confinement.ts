import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { bubblewrap, ISOLATION } from "./bubblewrap.ts";
import type { Confinement } from "./confinement.ts";
import { SANDBOX_EXEC, seatbelt } from "./seatbelt.ts";

type Found = { kind: "ready"; confine: Confinement } | { kind: "missing"; remedy: string };

const ALLOW_NAMESPACES = ["sysctl", "-w", "kernel.apparmor_restrict_unprivileged_userns=0"];
const APT = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qy", "-o", "DPkg::Lock::Timeout=120"];
const INSTALL = [...APT, "install", "--no-install-recommends", "bubblewrap"];
const OPT_OUT = "To run commands with no protection instead, set `sandbox: none` in forgeline.yml.";
const TIMEOUT_MS = 180_000;

export async function findConfinement(env: NodeJS.ProcessEnv): Promise<Found> {
  if (process.platform === "darwin") {
    const error = await attempt(env, [SANDBOX_EXEC, "-p", "(version 1)(allow default)", "/usr/bin/true"]);
    if (!error) return { kind: "ready", confine: seatbelt };
    return missing(`sandbox-exec does not start (${error}). Run Forgeline outside any other sandbox.`);
  }
  if (process.platform !== "linux") {
    return { kind: "missing", remedy: "Commands run on Linux and macOS. On Windows, run Forgeline in WSL 2." };
  }
  const program = findBubblewrap(env);
  if (!program) {
    return missing("bubblewrap is not installed. Install it, for example with `sudo apt-get install bubblewrap`.");
  }
  let error: string | undefined;
  // bubblewrap before 0.8, or in a container, cannot forbid nested user namespaces.
  for (const flags of [[...ISOLATION, "--disable-userns"], ISOLATION]) {
    error = await attempt(env, [program, ...flags, ..."--ro-bind / / --proc /proc --dev /dev /bin/sh -c :".split(" ")]);
    if (!error) return { kind: "ready", confine: bubblewrap(program, flags) };
  }
  return missing(
    `bubblewrap does not start (${error}). It needs user namespaces: on Ubuntu, run ` +
      `\`sudo ${ALLOW_NAMESPACES.join(" ")}\`; in a container, allow them in its security options.`,
  );
}

/** Changes only what it must: a machine whose sandbox works is left alone. */
export async function installConfinement(env: NodeJS.ProcessEnv): Promise<Found> {
  let found = await findConfinement(env);
  if (found.kind === "ready" || process.platform !== "linux") return found;
  const sudo = (argv: string[]) => attempt(env, ["sudo", "-n", ...argv]);
  let error: string | undefined;
  if (!findBubblewrap(env)) {
    // The package lists that a runner's image comes with are often recent enough.
    error = await sudo(INSTALL);
    if (error) error = await sudo([...APT, "update"]).then(() => sudo(INSTALL));
    found = await findConfinement(env);
  }
  if (found.kind === "missing" && !error) {
    error = await sudo(ALLOW_NAMESPACES);
    found = await findConfinement(env);
  }
  if (found.kind === "ready" || !error) return found;
  return { kind: "missing", remedy: `Setting it up with sudo failed (${error}). ${found.remedy}` };
}

function missing(remedy: string): Found {
  return { kind: "missing", remedy: `${remedy} ${OPT_OUT}` };
}

function findBubblewrap(env: NodeJS.ProcessEnv): string | undefined {
  // npx puts a project's own programs on PATH.
  const folders = (env.PATH ?? "/usr/bin").split(":").filter((dir) => isAbsolute(dir) && !dir.includes("node_modules"));
  return folders.map((folder) => join(folder, "bwrap")).find(existsSync);
}

/** Gives the last line of the complaint, if the program fails. */
function attempt(env: NodeJS.ProcessEnv, [program = "", ...args]: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(program, args, { env: { PATH: env.PATH }, timeout: TIMEOUT_MS }, (error, _stdout, stderr) =>
      resolve(error ? stderr.trim().split("\n").at(-1) || `${program}: ${error.code ?? error.signal}` : undefined),
    );
  });
}
