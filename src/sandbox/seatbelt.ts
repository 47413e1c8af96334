import type { Confinement } from "./confinement.ts";
import { proxyEnvironment } from "./environment.ts";
import type { FileRule } from "./file-view.ts";
import { listenLocally } from "./local-port.ts";

export const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

// The sysctls are named, because kern.procargs2 gives any process's environment. No service that holds a secret or
// starts a program (the keychain, the pasteboard, Launch Services, Apple events) is among the look-ups.
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal process-info* (target same-sandbox))
(allow ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.boottime" "kern.hostname" "kern.maxfilesperproc" "kern.maxproc" "kern.ngroups"
    "kern.secure_kernel" "kern.usrstack64" "kern.version" "sysctl.proc_cputype" "sysctl.proc_translated" "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.logger" "com.apple.logd"
  "com.apple.system.notification_center" "com.apple.bsd.dirhelper"))
(allow file-read-metadata)
(allow file-read* (literal "/" "/dev/random" "/dev/urandom"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null" "/dev/zero" "/dev/dtracehelper") (subpath "/dev/fd"))
(allow network-bind network-inbound (local ip "localhost:*"))`;

export const seatbelt: Confinement = async ({ argv, env, view, folders, network }) => {
  const ports: (number | string)[] = [Number(env.PORT), ...(network?.ports ?? [])].filter(Number.isInteger);
  let proxied = {};
  if (network) {
    const { server, port } = await listenLocally();
    network.gateway.serveProxy(server);
    ports.push(network.listsLocalhost ? "*" : port);
    proxied = proxyEnvironment(port);
  }
  const rules: FileRule[] = [...view.rules, { path: folders.tmp, access: "write" }];
  const profile = [
    BASE,
    ...rules.flatMap(({ access }, index) => fileClauses(access, `(param "P${index}")`)),
    ...ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`),
  ];
  // As parameters, paths cannot be read as part of the profile.
  const parameters = rules.flatMap(({ path }, index) => ["-D", `P${index}=${path}`]);
  return { argv: [SANDBOX_EXEC, "-p", profile.join("\n"), ...parameters, "--", ...argv], env: { ...proxied, ...env } };
};

/** The last clause that matches decides. */
function fileClauses(access: FileRule["access"], path: string): string[] {
  switch (access) {
    case "hidden":
      return [`(deny file-read* file-write* file-map-executable (subpath ${path}))`];
    case "read":
      return [`(allow file-read* file-map-executable (subpath ${path}))`, `(deny file-write* (subpath ${path}))`];
    case "write":
      return [
        `(allow file-read* file-write* file-map-executable (subpath ${path}))`,
        `(allow network-bind network-inbound network-outbound (subpath ${path}))`,
        // The folder itself stays, so that it cannot be swapped for a link.
        `(deny file-write-unlink (literal ${path}))`,
      ];
  }
}
