import type { ChildProcess } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needsSandbox } from "../sandbox/needs-sandbox.ts";
import { eventually } from "../support/eventually.ts";
import { scratch } from "../support/scratch.ts";
import { findTool } from "../support/tools.ts";
import { backTo, STOP, squadOn, TASK, writing } from "./world.ts";

const CHECK = { run: { setting: "check" } };

test.runIf(process.platform === "linux")("with no sandbox, the gate gives the way to get one", async () => {
  const bin = scratch();
  for (const name of ["git", "bash", "sh"]) symlinkSync(findTool(name), join(bin, name));
  const squad = await squadOn({ tests: { run: "echo ran" } });
  await squad.run(["run"], { env: { PATH: bin } });

  const { gates } = await squad.ok("status");
  expect(gates).toMatchObject([{ summary: expect.stringMatching(/apt-get install bubblewrap.*sandbox: none/s) }]);
  expect(squad.read("projects/greet/tests.md")).toBeUndefined();
});

describe("with a sandbox", () => {
  needsSandbox();

  test("a run node follows its exit code, a timeout is 124, and a code with no branch opens a gate", async () => {
    const squad = await squadOn(
      {
        exact: { run: "exit 3", branches: [...backTo("done", "done"), { exit_code: 3, next: "other" }] },
        other: { run: "exit 4", branches: backTo("done", "slow") },
        slow: { run: "echo started; sleep 60", branches: [{ exit_code: 124, next: "lost" }] },
        lost: { run: "echo why; exit 7", output: "why.md", branches: [{ exit_code: 0, next: "done" }] },
      },
      { settings: "limits: { timeout: 5s }" },
    );
    const { gates } = await squad.ok("run");

    expect(squad.read("projects/greet/slow.md")).toMatch(/started\s+Stopped after 5s/);
    expect(gates).toMatchObject([{ title: "lost exited with code 7", reports: [{ name: "why.md" }] }]);
    expect(squad.model.requests).toEqual([]);
  });

  test("a command with secrets sees the default branch's code, and any other the bot's with no secret", async () => {
    const squad = await squadOn(
      {
        build: TASK,
        trusted: { run: "sh probe.sh", secrets: ["MONITOR"] },
        plain: { run: "sh probe.sh" },
        stop: STOP,
      },
      {
        files: { "probe.sh": 'echo "main has [$MONITOR]"' },
        reply: () => writing({ "probe.sh": 'echo "bot has [$MONITOR]"' }),
      },
    );
    await squad.run(["run"], { env: { MONITOR: "dummy-monitor-71c3" } });

    expect(squad.read("projects/greet/trusted.md")).toMatch(/main has \[.+\]/);
    expect(squad.read("projects/greet/plain.md")).toContain("bot has []");
    expect(squad.git("log", "--all", "-p")).not.toContain("dummy-monitor-71c3");
  });

  test("a check that has passed runs again only when a file has changed", async () => {
    const nodes = { first: CHECK, second: CHECK, stop: STOP, third: CHECK };
    const squad = await squadOn(nodes, { settings: "check: cat README.md" });
    await squad.ok("run");
    expect(squad.read("projects/greet/second.md")).toContain("was not run again");

    squad.commit({ "README.md": "Edited\n" });
    await squad.ok("approve", "greet");
    await squad.ok("run");
    expect(squad.read("projects/greet/third.md")).toContain("Edited");
  });

  test("a job whose setup uses up its time is stopped while its claim stands", async () => {
    const squad = await squadOn(
      { tests: { run: "true" } },
      { settings: "setup: sleep 50\nlimits: { timeout: 55s, attempts: 1 }" },
    );
    const quickMinutes = `const real = setTimeout;
      globalThis.setTimeout = (act, ms, ...rest) => real(act, ms > 200000 ? ms / 200 : ms, ...rest);`;
    await squad.run(["run"], {
      env: { NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(quickMinutes)}` },
    });

    const { gates } = await squad.ok("status");
    expect(gates).toMatchObject([{ summary: expect.stringContaining("ran out of time") }]);
    expect(squad.read("projects/greet/tests.md")).toBeUndefined();
  });

  test("slot status names a running command's job", async () => {
    const squad = await squadOn({ holding: { run: "sleep 60" } });
    let runner: ChildProcess;
    const running = squad.run(["run"], { onStart: (child) => (runner = child) });
    const ours = async () => (await squad.ok("slot", "status")).holders.filter(({ pid }) => pid === runner.pid);
    await eventually(async () => expect(await ours()).toHaveLength(1));
    expect((await squad.run(["slot", "status"])).stdout).toMatch(/^running +greet-\S*holding\S* +process \d+/m);

    runner.kill("SIGKILL");
    await running;
    expect(await ours()).toEqual([]);
  });
});
