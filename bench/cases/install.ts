import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Bench, Figure } from "../case.ts";
import { BACKLOG } from "../peers/backlog.ts";
import { install } from "../peers/install.ts";

const MOST_MB = 7;

function sizeOf(dir: string) {
  const modules = join(dir, "node_modules");
  const packages = Object.keys(JSON.parse(readFileSync(join(modules, ".package-lock.json"), "utf8")).packages).length;
  const files = readdirSync(modules, { recursive: true, encoding: "utf8" }).map((path) =>
    lstatSync(join(modules, path)),
  );
  const mb = files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0) / 1e6;
  return { packages, mb, text: `${packages} ${packages === 1 ? "package" : "packages"}, ${mb.toFixed(1)} MB` };
}

async function measure({ packageDir, dir, env, withPeers }: Bench) {
  const npm = (...args: string[]) => execFileSync("npm", [...args, "--offline", "--silent"], { cwd: dir, env });
  writeFileSync(join(dir, "package.json"), "{}");
  npm("install", `./${`${npm("pack", packageDir)}`.trim()}`);
  const { packages, mb, text } = sizeOf(dir);
  const peer = withPeers ? `${BACKLOG} ${sizeOf(install("backlog")).text}` : undefined;
  return { result: text, peer, isMet: packages === 1 && mb <= MOST_MB };
}

export default [{ name: "Install", aim: `1 package, ${MOST_MB} MB`, measure }] satisfies Figure[];
