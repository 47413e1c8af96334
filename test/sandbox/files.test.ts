import { execFileSync } from "node:child_process";
import { chmodSync, closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { git, writeFiles } from "../support/scratch.ts";
import { needsSandbox } from "./needs-sandbox.ts";
import { newWorld, program, SECRET } from "./world.ts";

function writeProgram(path, body) {
  writeFiles("/", { [path]: `#!/bin/sh\n${body}\n` });
  chmodSync(path, 0o755);
}

describe("a sandboxed command", () => {
  needsSandbox();

  test("writes its worktree, home, temporary and cache folders, which last", async () => {
    const world = newWorld();
    const cacheDir = join(world.root, "cache");
    const box = await world.isolated({ cacheDir });
    await box.run(`echo a > a; echo b > ~/b; echo c > $TMPDIR/c; echo d > /tmp/d; echo e > ${cacheDir}/e`);
    expect(await box.out("cat ~/b $TMPDIR/c /tmp/d")).toBe("b\nc\nd");
    const outside = [join(world.dir, "a"), join(box.home, "b"), join(cacheDir, "e")];
    expect(outside.map((path) => readFileSync(path, "utf8"))).toEqual(["a\n", "b\n", "e\n"]);
  });

  test.each(["home/.bashrc", "jobs/two/file", "jobs/file", "shared/file", "home/.pyenv/file"])(
    "cannot write %s",
    async (path) => {
      const world = newWorld();
      writeFiles(world.root, { [path]: "before" });
      const line = `printf after > ${world.root}/${path}`;
      const box = await world.isolated({ readable: [join(world.root, "shared")] });
      expect((await box.run(line)).ending).toEqual({ kind: "exited", code: 1 });
      expect(readFileSync(join(world.root, path), "utf8")).toBe("before");
      await (await world.none()).run(line);
      expect(readFileSync(join(world.root, path), "utf8")).toBe("after");
    },
  );

  test("reads no secret file, wherever it is kept", async () => {
    const world = newWorld();
    const paths = [
      ...[".ssh/id_ed25519", ".npmrc", ".gitconfig", ".config/gh/hosts.yml", ".local/share/keyrings/login"],
      ...[".cargo/credentials.toml", ".nvm/.npmrc", ".nvm/versions/node/v22.1.0/etc/npmrc", ".sdkman/etc/config"],
      ...[".pyenv/versions/3.12.1/pip.conf", "project/lib/key"],
    ].map((path) => `home/${path}`);
    paths.push("jobs/two/.env", "runner/.credentials", "shared/temp/event.json", "shared/commands/set_env");
    paths.push("shared/checkout/.git/config", "shared/checkout/bin/deploy");
    writeFiles(world.root, Object.fromEntries(paths.map((path) => [path, SECRET])));
    writeFiles(world.root, { "shared/notes": "public", "home/project/bin/x": "", "home/project/.git": "" });
    writeFiles(world.home, { ".cargo/bin/x": "", ".local/bin/x": "" });
    const folders = ["home", "home/.cargo/bin", "home/.local/bin", "home/project/bin", "shared/checkout/bin"];
    Object.assign(world.env, {
      PATH: [...folders.map((folder) => join(world.root, folder)), world.env.PATH].join(":"),
      RUNNER_TEMP: join(world.root, "shared/temp"),
      GITHUB_ENV: join(world.root, "shared/commands/set_env"),
      VOLTA_HOME: world.home,
    });
    const options = { readable: [join(world.root, "shared")], hide: [join(world.root, "shared/checkout")] };
    const search = `cd ${world.root} && cat shared/notes && grep -rl ${SECRET} *`;
    expect(await (await world.isolated(options)).out(search)).toBe("public");
    const found = await (await world.none(options)).out(search);
    expect(found.replace("public", "").split("\n").sort()).toEqual(paths.sort());
  });

  test("works in a worktree, and reads a folder, inside a hidden one", async () => {
    const world = newWorld();
    writeFiles(world.root, { "jobs/config": SECRET, "jobs/objects/a": "object" });
    const jobs = join(world.root, "jobs");
    const box = await world.isolated({ hide: [jobs], readable: [world.root, join(jobs, "objects")] });
    expect(await box.out("touch new && ls .. && cat ../objects/a")).toBe("objects\none\nobject");
  });

  test("neither reads the worktree's git settings nor leaves a hook", async () => {
    const world = newWorld();
    git(world.dir, "init", "-q");
    git(world.dir, "config", "http.extraheader", SECRET);
    const line = "git status -s && git config http.extraheader; echo x > .git/hooks/post-commit && echo hooked";
    writeFiles(world.dir, { new: "" });
    expect(await (await world.isolated()).out(`${line}; mv .git moved && echo moved`)).toBe("?? new");
    expect(await (await world.none()).out(line)).toBe(`?? new\n${SECRET}\nhooked`);
  });

  test("has no capabilities, none of the machine's accounts and no say in the kernel's settings", async () => {
    const box = await newWorld().isolated();
    expect(await box.out("grep -E '^(CapEff|NoNewPrivs)' /proc/self/status")).toMatch(/^CapEff:\s0+\nNoNewPrivs:\s1$/);
    const list = "for f in /etc/shadow /run /var; do test -e $f && echo $f; done";
    expect(await box.out(`${list}; test -w /proc/sys/kernel/core_pattern && echo writable`)).toBe("");
    expect(await (await newWorld().none()).out(list)).toBe("/etc/shadow\n/run\n/var");
    expect(await box.out("cut -d: -f6 /etc/passwd")).toBe(box.home);
  });

  test("finds no secret in its environment, in /proc or in a descriptor that Forgeline inherited", () => {
    const world = newWorld();
    writeFiles(world.root, { open: SECRET });
    const script = program(`
      import { openSandbox } from "./open-sandbox.ts";
      const settings = { kind: process.argv[2], hosts: [] };
      const box = await openSandbox({ settings, dir: ".", env: process.env, install: false });
      const places = { env: "env", proc: process.argv[3].replace("PID", process.pid), descriptor: "cat <&40" };
      for (const [place, run] of Object.entries(places)) {
        if ((await box.run({ run, timeoutMs: 60000 })).output.includes(process.env.GITHUB_TOKEN)) console.log(place);
      }
      await box.close();`);
    const descriptor = openSync(join(world.root, "open"), "r");
    const leaks = (kind) =>
      execFileSync(process.execPath, [script, kind, "cat /proc/{PID,$PPID}/environ"], {
        cwd: world.dir,
        env: { ...world.env, GITHUB_TOKEN: SECRET, INPUT_KEY: SECRET, HTTPS_PROXY: `http://a:${SECRET}@127.0.0.1:1` },
        stdio: ["ignore", "pipe", "inherit", ...Array(37).fill("ignore"), descriptor],
        encoding: "utf8",
      });
    expect(leaks("isolated")).toBe("");
    expect(leaks("none")).toBe("proc\n");
    closeSync(descriptor);
  });

  test.each([
    [".nvm/versions/node/v22.1.0/bin", ".nvm/versions/node/v22.1.0/lib/data", "$NVM_DIR/versions/node/v22.1.0/lib"],
    [".pyenv/shims", ".pyenv/versions/3.12.1/data", "$PYENV_ROOT/versions/3.12.1"],
    [".cargo/bin", ".rustup/toolchains/data", "$RUSTUP_HOME/toolchains"],
    [".volta/bin", ".volta/tools/data", "$VOLTA_HOME/tools"],
    [".local/share/mise/shims", ".local/share/mise/installs/data", "$MISE_DATA_DIR/installs"],
    [".asdf/shims", ".asdf/installs/data", "$ASDF_DATA_DIR/installs"],
    [".local/bin", ".local/share/uv/python/data", "$UV_PYTHON_INSTALL_DIR"],
    [".local/share/pnpm", ".local/share/pnpm/global/data", "$(dirname $0)/global"],
    ["sdk/go1.23/bin", "sdk/go1.23/pkg/data", "$(dirname $0)/../pkg"],
  ])("runs a tool from ~/%s", async (bin, data, folder) => {
    const world = newWorld();
    writeFiles(world.home, { [data]: "works" });
    writeProgram(join(world.home, bin, "tool"), `cat ${folder}/data`);
    world.env.PATH = `${join(world.home, bin)}:${world.env.PATH}`;
    expect(await (await world.isolated()).out("tool")).toBe("works");
  });

  test("runs a tool from the runner's tool cache, through a link on PATH", async () => {
    const world = newWorld();
    writeProgram(join(world.root, "work/_tool/node/22/x64/bin/tool"), "echo works");
    symlinkSync(join(world.root, "work/_tool/node/22/x64"), join(world.root, "current"));
    world.env.RUNNER_TOOL_CACHE = join(world.root, "work/_tool");
    world.env.PATH = `${world.root}/current/bin:${world.env.PATH}`;
    expect(await (await world.isolated({ hide: [join(world.root, "work")] })).out("tool")).toBe("works");
  });

  test("keeps package managers' downloads in the cache, and their logins out of it", async () => {
    const world = newWorld();
    const cacheDir = join(world.root, "cache");
    const box = await world.isolated({ cacheDir });
    expect(await box.out("npm config get cache")).toBe(join(cacheDir, "npm"));
    await box.run("touch ~/.cargo/registry/crate ~/.cargo/credentials.toml");
    expect(await box.out(`cd ${cacheDir}; find . -type f -name 'cr*'`)).toBe("./cargo-registry/crate");
  });

  test("with a private home neither finds nor leaves anything in the job's", async () => {
    const box = await newWorld().isolated();
    await box.run("echo planted > ~/.npmrc");
    const line = "cat ~/.npmrc; echo $KEY | tee ~/key /tmp/key";
    const search = `grep -rl ${SECRET} ${box.home}/.. | wc -l`;
    const outside = () => execFileSync("sh", ["-c", search], { encoding: "utf8" }).trim();
    expect(await box.out(line, { privateHome: true, env: { KEY: SECRET } })).toBe(SECRET);
    expect(outside()).toBe("0");
    expect(await box.out(line, { env: { KEY: SECRET } })).toBe(`planted\n${SECRET}`);
    expect(outside()).toBe("2");
  });

  test("leaves links and start-up files that nothing follows or runs later", async () => {
    const world = newWorld();
    const [cacheDir, victim] = [join(world.root, "cache"), join(world.root, "victim")];
    mkdirSync(join(victim, "kept"), { recursive: true });
    const first = await world.isolated({ cacheDir });
    const planted = await first.run(`set -e
      rm -r ~/.config ${cacheDir}/*
      for link in ~/.config /tmp/link ${cacheDir}/{npm,pnpm,maven}; do ln -s ${victim} $link; done
      ln -s ${victim}/new ${cacheDir}/gradle
      echo 'touch ${victim}/ran' > ~/.bashrc
      mkdir -p ~/locked/in; chmod 0 ~/locked`);
    expect(planted.ending).toEqual({ kind: "exited", code: 0 });
    await first.run("true", { env: { BASH_ENV: join(first.home, ".bashrc") } });
    await first.run("true", { privateHome: true });
    await first.close();
    await (await world.isolated({ cacheDir })).run("touch ~/.m2/repository/file");
    expect(readdirSync(victim)).toEqual(["kept"]);
    expect(existsSync(first.home)).toBe(false);
  });
});
