import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { parse } from "yaml";
import { needsSandbox } from "../sandbox/needs-sandbox.ts";
import { hostedClone } from "../server/hosted-clone.ts";
import { APPROVAL, BUILD, KEY, PLAN, SHIP, test } from "../support/hosted.ts";
import { git, scratch } from "../support/scratch.ts";

// A pod leaves a job with a shell to the Action unless its own sandbox starts.
needsSandbox();

/** No image is built. Its COPY lines are carried out in a folder, and its command runs as a plain process, without tini. */
function podOf(clone) {
  const dockerfile = clone.read("deploy/forgeline/Dockerfile");
  const root = scratch();
  for (const [, from, to] of dockerfile.matchAll(/^COPY (\S+) (\S+)$/gm))
    cpSync(join(clone.dir, "deploy/forgeline", from), join(root, to), { recursive: true });
  const [shell, script] = JSON.parse(/^ENTRYPOINT (.*)$/m.exec(dockerfile)[1]).slice(2);
  const [{ args, env }] = parse(clone.read("deploy/forgeline/cronjob.yaml")).spec.jobTemplate.spec.template.spec
    .containers;
  const { stringData } = parse(clone.read("deploy/forgeline/secret.yaml.example"));

  return (secrets: object) => {
    expect(Object.keys(stringData)).toEqual(expect.arrayContaining(Object.keys(secrets)));
    const home = scratch();
    const given = { ...stringData, ...secrets, ...Object.fromEntries(env.map(({ name, value }) => [name, value])) };
    const options = {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, GIT_CONFIG_NOSYSTEM: "1", ...given },
    };
    return new Promise<{ code: unknown; log: string; home: string }>((resolve) => {
      execFile(shell, [join(root, script), ...args], options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, log: stdout + stderr, home }),
      );
    });
  };
}

test("pods that each start with nothing take a project from its goal to a merge", async ({ host }) => {
  const repo = await host({ nodes: { plan: PLAN, approval: APPROVAL, build: BUILD, ship: SHIP }, stateBranch: true });
  const { github, alice } = repo;
  const clone = await hostedClone(repo);
  await clone.ok("package");
  const pod = podOf(clone);
  const token = github.tokenOf("bob");
  async function tick() {
    const { code, log, home } = await pod({ GITHUB_TOKEN: token, LOCAL_KEY: KEY });
    expect(code, log).toBe(0);
    expect(log + git(join(home, "repository"), "config", "--list")).not.toContain(token);
  }

  expect(await pod({})).toMatchObject({ log: expect.stringMatching(/GITHUB_TOKEN.*must be a token/) });
  alice.push("main", { "projects/greet/project.md": "Greet people.\n" });
  await tick();
  alice.comment(repo.gateOf("greet"), "/approve");
  await tick();
  alice.merge(repo.gateOf("greet"));
  await tick();
  expect(repo.project().status).toBe("done");
  expect(repo.ran()).toEqual(["plan", "build"]);
  expect(github.file("main", "greet.mjs")).toContain("process.argv");
});
