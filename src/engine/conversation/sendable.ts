import { readFile } from "node:fs/promises";
import { locate, requireFile } from "../../agent/tools/locate.ts";
import { Failure } from "../../core/failure.ts";
import type { SecretFilter } from "../../secrets/secret-filter.ts";
import type { FileView } from "../../workspace/workspaces.ts";

const MOST_BYTES = 50_000_000;

/** The real path of a file that a bot may send. It throws for any other. */
export async function sendable(view: FileView, filter: SecretFilter, path: string): Promise<string> {
  const place = await locate(view.dir, path);
  requireFile(place);
  await view.admit?.(place.path);
  if ((place.stats?.size ?? 0) > MOST_BYTES) throw new Failure(`${path} is over 50 MB, too large to send.`);
  const bytes = await readFile(place.absolute);
  const [secret] = bytes.includes(0) ? [] : await filter.find(bytes.toString());
  if (secret) throw new Failure(`${path} is not sent: line ${secret.line} holds ${secret.what}.`);
  return place.absolute;
}
