import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ENGINES } from "../../src/agent/engines/engines.ts";
import { engineFolder, installEngine } from "../../src/agent/engines/install-engine.ts";
import { serve } from "../sandbox/world.ts";
import { scratch, writeFiles } from "../support/scratch.ts";

const { package: NAME, version } = ENGINES.codex;
const PROGRAM = `${NAME}-program`;

/** A registry on loopback that has these packages, and an environment in which npm uses it. */
async function newRegistry(names) {
  const root = scratch();
  const requests = [];
  const manifestOf = (name) => ({
    name,
    version,
    scripts: { postinstall: `touch ${root}/ran` },
    ...(name === NAME && { optionalDependencies: { [PROGRAM]: version } }),
  });
  const { port } = await serve((request, response) => {
    requests.push(request);
    const [name, file] = decodeURIComponent(request.url).slice(1).split("/-/");
    if (!names.includes(name)) return response.writeHead(404).end("{}");
    if (file) {
      writeFiles(root, { "package/package.json": JSON.stringify(manifestOf(name)) });
      return response.end(execFileSync("tar", ["-cz", "package"], { cwd: root }));
    }
    const dist = { tarball: `http://127.0.0.1:${port}/${name}/-/package.tgz` };
    return response.end(JSON.stringify({ name, versions: { [version]: { ...manifestOf(name), dist } } }));
  });
  // npm would send the key as its login if it could see it.
  writeFiles(root, { ".npmrc": `//127.0.0.1:${port}/:_authToken=\${OPENAI_API_KEY}\nupdate-notifier=false\n` });
  const registry = `http://127.0.0.1:${port}/`;
  const env = { PATH: process.env.PATH, HOME: root, npm_config_registry: registry, OPENAI_API_KEY: "dummy-key" };
  return { env, requests, toolsDir: join(root, "tools"), ranScript: () => existsSync(join(root, "ran")) };
}

it("installs the pinned version once for two jobs at once, with no key and no install script", async () => {
  const { env, requests, toolsDir, ranScript } = await newRegistry([NAME, PROGRAM]);
  const folders = await Promise.all([1, 2].map(() => installEngine("codex", toolsDir, env)));
  expect(folders).toEqual([1, 2].map(() => engineFolder("codex", toolsDir)));
  expect(JSON.parse(readFileSync(join(folders[0], "node_modules", NAME, "package.json"))).version).toBe(version);
  expect(requests.filter(({ url }) => url.endsWith(".tgz"))).toHaveLength(2);
  expect(JSON.stringify(requests.map(({ headers }) => headers))).not.toContain("dummy-key");
  expect(ranScript()).toBe(false);
  expect(await installEngine("codex", toolsDir, { ...env, PATH: "/nonexistent" })).toBe(folders[0]);
});

it.for([
  { lacks: "the package", names: [], says: /could not be installed.*404/s },
  { lacks: "the program for this platform", names: [NAME], says: /got no program/ },
])("says so and keeps nothing when the registry lacks $lacks", async ({ names, says }) => {
  const { env, toolsDir } = await newRegistry(names);
  await expect(installEngine("codex", toolsDir, env)).rejects.toThrow(says);
  expect(readdirSync(toolsDir)).toEqual([]);
});
