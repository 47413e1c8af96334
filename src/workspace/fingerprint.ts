import { digest } from "../core/digest.ts";
import type { Sources } from "./workspaces.ts";

export function fingerprintOf(sources: Sources): string {
  return digest([...sources].map(([path, { mode, id }]) => [path, mode, id]));
}
