import { createHash } from "node:crypto";

/** The id that git gives this content. */
export function blobId(content: string | Uint8Array): string {
  return createHash("sha1")
    .update(`blob ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest("hex");
}
