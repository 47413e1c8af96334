// Fails unless dist/ is exactly what the source bundles to: the Action and npx run dist/ as committed.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

function readAll(dir) {
  const paths = existsSync(dir) ? readdirSync(dir, { recursive: true }) : [];
  const files = paths.filter((path) => statSync(join(dir, path)).isFile());
  return new Map(files.map((path) => [path, readFileSync(join(dir, path), "latin1")]));
}

const scratch = mkdtempSync(join(tmpdir(), "forgeline-dist-"));
try {
  execFileSync(process.execPath, ["scripts/bundle.mjs", scratch], { stdio: "inherit" });
  const fresh = readAll(scratch);
  const shipped = readAll("dist");
  const stale = [...new Set([...fresh.keys(), ...shipped.keys()])].filter(
    (path) => fresh.get(path) !== shipped.get(path),
  );
  if (stale.length > 0) {
    console.error(`dist/ does not match the source. Run \`npm run bundle\` and commit dist/. These files differ:`);
    for (const path of stale.sort()) console.error(`  dist/${path}`);
    process.exitCode = 1;
  } else {
    console.log("dist/ matches the source.");
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
