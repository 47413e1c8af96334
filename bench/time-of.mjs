import { once } from "node:events";

/** Milliseconds until a process that was spawned just now exits. */
export async function timeOf(child) {
  const started = performance.now();
  await once(child, "exit");
  return performance.now() - started;
}
