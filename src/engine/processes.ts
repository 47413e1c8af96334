import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { digest } from "../core/digest.ts";
import type { Holder } from "../core/records.ts";

type Process = Extract<Holder, { kind: "process" }>;

let own: Process | undefined;

/**
 * Containers and cloned machines repeat host names and pids. So on Linux the host is one pid namespace of one boot,
 * and no process takes another's claim for dead unless it can really see that process.
 */
export function thisProcess(): Process {
  own ??= {
    kind: "process",
    // A machine's name is nobody's business in a public repository.
    host: digest(
      hostname(),
      fromProc(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8")) ?? "",
      fromProc(() => readlinkSync("/proc/self/ns/pid")) ?? "",
    ).slice(0, 12),
    pid: process.pid,
    born: statusOf(process.pid)?.born,
  };
  return own;
}

/** False wherever there is no telling: that claim expires in its own time. */
export function hasDied({ host, pid, born }: Process): boolean {
  if (host !== thisProcess().host) return false;
  const status = statusOf(pid);
  // A container with no init leaves a killed process as a zombie, which still answers to its pid.
  if (status) return status.isZombie || status.born !== born;
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "EPERM";
  }
}

export function isThisProcess(holder: Holder): boolean {
  const { host, pid, born } = thisProcess();
  return holder.kind === "process" && holder.host === host && holder.pid === pid && holder.born === born;
}

function statusOf(pid: number) {
  const line = fromProc(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  // The program's name may hold spaces and brackets. After it come the state and, 19 fields on, the start time.
  const fields = line?.slice(line.lastIndexOf(")") + 2).split(" ");
  return fields && { isZombie: fields[0] === "Z", born: fields[19] };
}

/** Only Linux has /proc, and it may hide other users' processes. */
function fromProc(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
