import { readlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect } from "vitest";
import { needsSandbox } from "../sandbox/needs-sandbox.ts";
import { call, finish } from "../support/cli.ts";
import { BUILD, KEY, SHIP, test } from "../support/hosted.ts";
import { STOP, squadOn, TASK, WORK, writing } from "./world.ts";

test("a secret in a diff is refused with its file named, and never reaches a commit", async () => {
  const secret = "dummy-deploy-4be19c07";
  const squad = await squadOn(
    { build: TASK, stop: STOP },
    {
      settings: "limits: { turns: 2, attempts: 1 }",
      reply: () => writing({ "fine.txt": "Fine\n", "config.js": `key = "${secret}";\n`, "data.bin": `\0${secret}` }),
    },
  );
  await squad.run(["run"], { env: { DEPLOY_TOKEN: secret } });

  expect(squad.model.requests[1].results.at(-1)).toContain("config.js holds what looks like a secret");
  expect(squad.model.requests[1].results.at(-1)).toContain("data.bin holds what looks like a secret");
  expect((await squad.ok("status")).gates[0].summary).toContain("Left out of the commit: config.js");
  expect(squad.git("diff", "--name-only", `main...${WORK}`)).toBe("fine.txt");
  expect(squad.git("log", "--all", "-p")).not.toContain(secret);
});

describe.runIf(process.platform === "linux")("a bot's shell, under the Action", () => {
  needsSandbox();

  /** It prints only the names of what it finds, so the secret filter has nothing to hide. */
  async function found(host, settings) {
    let pid = 0;
    const build = ({ turn }) => {
      if (turn > 0) return {};
      const root = dirname(readlinkSync(`/proc/${pid}/cwd`));
      const secrets = `-e '${KEY.slice(0, 11)}' -e INPUT_GITHUB -e extraheader`;
      const command = `exec 2>/dev/null
        env | grep -qi ${secrets} && echo environment
        grep -qi ${secrets} /proc/${pid}/environ && echo proc
        git config --list | grep -qi ${secrets} && echo git-settings
        find ${root}/temp -name objects | grep -q . && echo git-directory
        test -r ${root}/event.json && echo event
        echo looked`;
      return call("bash", { command });
    };
    const repo = await host({ nodes: { build: BUILD }, settings, bots: { build } });
    await repo.start({ onStart: (child) => (pid = child.pid) });
    return repo.model.requests[1].results[0].split("\n");
  }

  test("finds no token or key, nor the files that it can find with no sandbox", async ({ host }) => {
    expect(await Promise.all([found(host, {}), found(host, { sandbox: "none" })])).toEqual([
      ["looked"],
      ["proc", "git-directory", "event", "looked"],
    ]);
  });

  test("gets no write to .github, the state or the definitions into a commit", async ({ host }) => {
    const paths = [
      ".github/workflows/ci.yml",
      "AGENTS.md",
      "bots/new.md",
      "forgeline.yml",
      "projects/greet/project.md",
    ];
    const command = `for path in ${paths.join(" ")} fine.txt; do echo "# Planted" >>$path; done`;
    const repo = await host({
      nodes: { build: BUILD, ship: SHIP },
      settings: { limits: { turns: 3, attempts: 1 } },
      bots: { build: ({ turn }) => (turn === 0 ? call("bash", { command }) : finish()) },
    });
    await repo.start({ mayFail: true });

    for (const path of paths) {
      expect(repo.model.requests[2].results.at(-1)).toContain(path);
      for (const branch of ["main", WORK]) expect(repo.github.file(branch, path) ?? "").not.toContain("Planted");
    }
    expect(repo.github.file(WORK, "fine.txt")).toContain("Planted");
  });
});
