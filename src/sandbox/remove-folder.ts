import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";

/** Some tools, such as Go, leave read-only folders. Neither `rm` nor `chmod -R` follows a link. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = () => rm(folder, { recursive: true, force: true, maxRetries: 2 });
  await remove().catch(async () => {
    // The removal that failed may still be at work in here, so files vanish under `chmod`.
    await promisify(execFile)("/bin/chmod", ["-R", "u+rwX", folder]).catch(() => {});
    await remove();
  });
}
