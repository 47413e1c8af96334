import { existsSync, lstatSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import type { Server } from "node:net";
import { join } from "node:path";
import type { Confined, Confinement } from "./confinement.ts";
import { proxyEnvironment } from "./environment.ts";
import type { FileRule } from "./file-view.ts";
import type { OwnFolders } from "./own-folders.ts";
import { CHANNEL_FD, DATA_FD } from "./supervise.ts";

// There is no --new-session: the supervisor has already left the terminal, and kills by process group.
export const ISOLATION = "--unshare-all --unshare-user --cap-drop ALL --die-with-parent --as-pid-1".split(" ");

/** Below the range from which the kernel hands out free ports. */
const PROXY_PORT = 31280;

/** Listens on the sandbox's own loopback, hands the listening sockets to our process and ends. */
const BRIDGE = `
const ports = process.argv.slice(1).map(Number);
let left = ports.length;
for (const port of ports) {
  const server = require("node:net").createServer().listen(port, "127.0.0.1", () =>
    process.send(port, server, () => --left || process.exit()));
}`;

/** As process 1 it takes the whole namespace with it. The channel is closed before the command can reach it. */
const INIT = `"$@"; exit $?`;
const bridgedInit = (ports: number[]) =>
  `/usr/bin/env -i LD_LIBRARY_PATH="$LD_LIBRARY_PATH" NODE_CHANNEL_FD=${CHANNEL_FD} "$1" -e "$2" ${ports.join(" ")} </dev/null || exit 125
exec ${CHANNEL_FD}>&-; shift 2; ${INIT}`;

export function bubblewrap(program: string, flags: string[]): Confinement {
  return async (command) => {
    const { network } = command;
    let proxyPort = PROXY_PORT;
    while (network?.ports.includes(proxyPort)) proxyPort++;
    const env = { ...(network && proxyEnvironment(proxyPort)), ...command.env };
    if (env.TMPDIR === command.folders.tmp) env.TMPDIR = "/tmp";
    const options = [
      ...flags,
      ...["--clearenv", "--hostname", "sandbox", "--chdir", command.dir],
      ...mounts(command),
      ...Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]),
    ];
    const init = network
      ? [bridgedInit([proxyPort, ...network.ports]), "bash", process.execPath, BRIDGE]
      : [INIT, "bash"];
    return {
      argv: [program, "--args", String(DATA_FD), "/bin/bash", "--norc", "-p", "-c", ...init, ...command.argv],
      // The command's variables travel by a pipe, so that no process list shows them and they cannot steer bwrap.
      env: {},
      data: options.map((option) => `${option}\0`).join(""),
      onMessage:
        network &&
        ((port, listener) =>
          port === proxyPort
            ? network.gateway.serveProxy(listener as Server)
            : network.gateway.serveRelay(listener as Server, port as number)),
    };
  };
}

function mounts({ view, folders, dir }: Confined): string[] {
  // bwrap creates mount points by path, and /tmp is the command's own. An empty mount on each name in it that leads to
  // another keeps a command from swapping the way there for a link.
  const paths = [...view.rules, ...view.links].map(({ path }) => path).filter((path) => path.startsWith("/tmp/"));
  const tops = [...new Set(paths.map((path) => path.split("/", 3).join("/")))];
  for (const point of [join(dir, ".git"), ...tops.map((top) => join(folders.root, top))]) {
    if (lstatSync(point, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(point);
  }
  const covers = tops.filter((top) => !paths.includes(top));
  const rules = [...covers.map((path): FileRule => ({ path, access: "hidden" })), ...view.rules];
  const empty = join(folders.root, "empty");
  const isBlankFolder = ({ path, access }: FileRule) =>
    access === "hidden" && statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const mount = (rule: FileRule) => {
    if (rule.access === "write") return ["--bind", rule.path, rule.path];
    if (rule.access === "read") return ["--ro-bind-try", rule.path, rule.path];
    if (isBlankFolder(rule)) return ["--tmpfs", rule.path];
    return existsSync(rule.path) ? ["--ro-bind", empty, rule.path] : [];
  };
  return [
    ...["--proc", "/proc", "--dev", "/dev", "--bind", folders.tmp, "/tmp"],
    // Root may change the kernel's settings in /proc/sys even with no capabilities.
    ...(process.getuid?.() === 0 ? ["--remount-ro", "/proc"] : []),
    ...accountFiles(folders),
    ...rules.flatMap(mount),
    ...view.links.flatMap(({ path, target }) => ["--symlink", target, path]),
    ...[...rules.filter(isBlankFolder), { path: "/" }].flatMap(({ path }) => ["--remount-ro", path]),
  ];
}

/** Java and ssh take the home folder from the account, whatever HOME says. */
function accountFiles({ root, home }: OwnFolders): string[] {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  const name = uid === 0 ? "root" : "forgeline";
  const files = {
    passwd: `${name}:x:${uid}:${gid}::${home}:/bin/bash\n`,
    group: `${name}:x:${gid}:\n`,
    hosts: "127.0.0.1 localhost sandbox\n::1 ip6-localhost\n",
  };
  for (const [file, text] of Object.entries({ ...files, empty: "" })) {
    if (!existsSync(join(root, file))) writeFileSync(join(root, file), text);
  }
  return Object.keys(files).flatMap((file) => ["--ro-bind", join(root, file), `/etc/${file}`]);
}
