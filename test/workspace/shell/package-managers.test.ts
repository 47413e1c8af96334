import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { needsSandbox } from "../../sandbox/needs-sandbox.ts";
import { SECRET, serve } from "../../sandbox/world.ts";
import { scratch, writeFiles } from "../../support/scratch.ts";
import { findTool } from "../../support/tools.ts";
import { BRANCH, newWorld } from "./world.ts";

needsSandbox("npm");

const json = JSON.stringify;
const PNPM = resolve(import.meta.dirname, "../../../node_modules/pnpm");

/** A package whose program prints its name and version. */
function packageOf(name, version = "1.0.0", program = name) {
  const dir = join(scratch(), "package");
  writeFiles(dir, {
    "package.json": json({ name, version, bin: { [program]: "cli.js" } }),
    "cli.js": `#!/usr/bin/env node\nconsole.log("${name}@${version}")`,
  });
  return dir;
}

async function registryOf(folders, token = undefined) {
  const packages = folders.map((dir) => ({
    manifest: JSON.parse(readFileSync(join(dir, "package.json"), "utf8")),
    tarball: execFileSync("tar", ["-c", "-C", dirname(dir), dir.split("/").at(-1)], { maxBuffer: 2 ** 27 }),
  }));
  const { port } = await serve((request, response) => {
    if (token && request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    const [name, file] = decodeURIComponent(request.url.slice(1)).split("/-/");
    const { manifest, tarball } = packages.find(({ manifest }) => manifest.name === name) ?? {};
    if (!manifest) return response.writeHead(404).end();
    if (file) return response.end(tarball);
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    const dist = { tarball: `http://localhost:${port}/${name}/-/package.tgz`, integrity };
    const { version } = manifest;
    response.end(json({ name, "dist-tags": { latest: version }, versions: { [version]: { ...manifest, dist } } }));
  });
  return { port, hosts: [`localhost:${port}`], npmrc: `registry=http://localhost:${port}/\naudit=false\n` };
}

/** A PATH with Node and npm, and no Yarn. Its only pnpm is where npx would put one, which no sandbox shows. */
function barePath() {
  const bin = scratch();
  const programs = ["bwrap", "sh", "bash", "env", "sed", "dirname", "uname", "npm"].map(findTool);
  const shown = join(bin, "bin");
  writeFiles(shown, { ".keep": "" });
  for (const program of [process.execPath, ...programs]) symlinkSync(program, join(shown, program.split("/").at(-1)));
  return { env: { PATH: `${join(PNPM, "../.bin")}:${shown}` } };
}

test("npm installs once for any source, and again when the bot edits package.json", async () => {
  const { hosts, npmrc } = await registryOf([packageOf("left"), packageOf("right")]);
  const manifest = (dependencies) => json({ name: "shop", dependencies });
  const files = { ".npmrc": npmrc, "package.json": manifest({ left: "1" }) };
  const { job, origin, setups } = await newWorld(files, { setup: { run: "npm install", hosts } });
  expect(await (await job()).bash("node_modules/.bin/left")).toBe("left@1.0.0");

  origin.push({ "index.js": "" }, BRANCH);
  const { run, write, changed } = await job(BRANCH);
  expect((await run("node_modules/.bin/left")).output).toBe("left@1.0.0");
  expect([setups(), await changed()]).toEqual([1, []]);

  write({ "package.json": "{ broken" });
  expect(await run("true")).toMatchObject({ ending: { code: 1 }, output: expect.stringContaining("EJSONPARSE") });
  write({ "package.json": manifest({ left: "1", right: "1" }) });
  for (const _ of [1, 2]) expect((await run("node_modules/.bin/right")).output).toBe("right@1.0.0");
  expect([setups(), await changed()]).toEqual([3, ["package.json"]]);
});

test("an install that runs the project's scripts is repeated when the source changes", async () => {
  const files = { "package.json": json({ scripts: { prepare: "cp a.txt built" } }), "a.txt": "main" };
  const { job, origin } = await newWorld(files, { setup: "npm install --offline" });
  origin.push({ "a.txt": "branch" }, BRANCH);
  expect(await (await job()).bash("cat built")).toBe("main");
  expect(await (await job(BRANCH)).bash("cat built")).toBe("branch");
});

test("npm installs from a private registry, and its token stays behind", async () => {
  const { port, hosts, npmrc } = await registryOf([packageOf("left")], SECRET);
  const files = {
    ".npmrc": `${npmrc}//localhost:${port}/:_authToken=\${NPM_TOKEN}\n`,
    "package.json": json({ dependencies: { left: "1" } }),
  };
  const setup = { run: "npm install", hosts, secrets: ["NPM_TOKEN"] };
  const { job } = await newWorld(files, { setup }, { env: { NPM_TOKEN: SECRET } });
  expect(await (await job(BRANCH)).bash("node_modules/.bin/left; echo $NPM_TOKEN")).toBe("left@1.0.0");
});

test("a pnpm workspace works on a machine with no pnpm, and its lock file follows the bot's edit", async () => {
  const { hosts, npmrc } = await registryOf([PNPM, packageOf("left")]);
  const { version } = JSON.parse(readFileSync(join(PNPM, "package.json"), "utf8"));
  const app = (more) =>
    json({ name: "app", scripts: { test: "node -p 'require(`sum`)'" }, dependencies: { sum: "workspace:*", ...more } });
  const files = {
    ".npmrc": npmrc,
    "package.json": json({ private: true, packageManager: `pnpm@${version}` }),
    "pnpm-workspace.yaml": "packages: [app, sum]\n",
    "pnpm-lock.yaml": "lockfileVersion: '9.0'\n",
    "app/package.json": app({}),
    "sum/package.json": json({ name: "sum", version: "1.0.0" }),
    "sum/index.js": "module.exports = 'wrong'",
  };
  const setup = { run: "pnpm install --no-frozen-lockfile", hosts };
  const { run, write, changed } = await (await newWorld(files, { setup }, barePath())).job(BRANCH);
  write({ "sum/index.js": "module.exports = 'right'" });
  expect((await run("pnpm --silent --dir app test")).output).toBe("right");
  expect(await changed()).toEqual(["sum/index.js"]);
  write({ "app/package.json": app({ left: "1" }) });
  expect((await run("app/node_modules/.bin/left")).output).toBe("left@1.0.0");
  expect(await changed()).toEqual(["app/package.json", "pnpm-lock.yaml", "sum/index.js"]);
});

test.each([
  ["yarn@1.22.22", { "yarn.lock": "# yarn lockfile v1\n" }],
  ["@yarnpkg/cli-dist@4.9.0", { "yarn.lock": "__metadata:\n" }],
])("the Yarn that the project needs is fetched: %s", async (expected, files) => {
  const yarns = [packageOf("yarn", "1.22.22"), packageOf("@yarnpkg/cli-dist", "4.9.0", "yarn")];
  const { hosts, npmrc } = await registryOf(yarns);
  const world = await newWorld(
    { ...files, ".npmrc": npmrc, "package.json": "{}" },
    { setup: { run: "yarn", hosts } },
    barePath(),
  );
  expect(await (await world.job()).bash("yarn")).toBe(expected);
});
