import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { World } from "./world.ts";

/** Gives a function that puts the branches, threads, runs and events back as they are now. Nothing may be in flight. */
export function checkpoint(world: World): () => void {
  const { git, settings: _, ...rest } = world;
  const saved = structuredClone(rest);
  const copy = join(git.root, `checkpoint-${crypto.randomUUID()}`);
  cpSync(git.dir, copy, { recursive: true });

  return () => {
    rmSync(git.dir, { recursive: true });
    cpSync(copy, git.dir, { recursive: true });
    const { events, pushes, dispatches, ...others } = structuredClone(saved);
    Object.assign(world, others);
    // Tests hold these three lists.
    world.events.splice(0, Infinity, ...events);
    world.pushes.splice(0, Infinity, ...pushes);
    world.dispatches.splice(0, Infinity, ...dispatches);
  };
}
