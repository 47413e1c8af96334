// Tags HEAD with package.json's version, moves the major tag to it, pushes both, and prints the changelog's entry.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

const git = (...args) => execFileSync("git", args, { encoding: "utf8" }).trim();

function refuse(reason) {
  console.error(reason);
  process.exit(1);
}

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
if (!/^\d+\.\d+\.\d+$/.test(version)) refuse(`${version} is a pre-release, which the major tag must not point to.`);
const [tag, major] = [`v${version}`, `v${version.split(".")[0]}`];
const entry = readFileSync("CHANGELOG.md", "utf8")
  .split(/^## /m)
  .find((section) => section.split(/\s/)[0] === version);
if (!entry) refuse(`CHANGELOG.md has no "## ${version}". Write it, and run this again.`);

// A release whose publishing failed is run again from the same commit.
const head = git("rev-parse", "HEAD");
const [tagged] = git("ls-remote", "origin", `refs/tags/${tag}`).split("\t");
if (tagged && tagged !== head) refuse(`${tag} is already another commit. Raise the version in package.json.`);

git("push", "--quiet", "--atomic", "origin", `${head}:refs/tags/${tag}`, `+${head}:refs/tags/${major}`);
console.log(entry.slice(entry.indexOf("\n")).trim());
