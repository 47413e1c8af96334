import type { ChildProcess } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GREET, newSquad, originOf } from "../support/cli.ts";
import { call, DELIVER, finish, onChild, squadOf } from "./world.ts";

describe("spawn", () => {
  test("prints the id of a job that a later run does, once for each key", async () => {
    const squad = await squadOf({ boss: ["Forty-two."] });
    const id = (await squad.run(["spawn", "boss", "Do", "it.", "--key", "a"])).stdout.trim();
    expect(await squad.json("wait", id, "--timeout", "1s")).toMatchObject({ exit_code: 8, job: { status: "queued" } });
    await squad.ok("run");
    expect(await squad.run(["wait", id])).toMatchObject({ code: 0, stdout: "Forty-two.\n" });
    expect((await squad.ok("spawn", "aide", "Other.", "--key", "a", "--sync")).job.id).toBe(id);
    expect(squad.model.requests.map(({ prompt }) => prompt)).toEqual(["Do it."]);
  });

  test("refuses an unknown bot, an empty message and a missing model key, and commits nothing", async () => {
    const squad = await squadOf({});
    const before = squad.log();
    expect((await squad.json("spawn", "bos", "Do it.")).error).toContain('"boss"');
    expect((await squad.json("spawn", "boss")).error).toContain("message is empty");
    const keyless = await squad.run(["spawn", "boss", "Go.", "--sync"], { env: { MODEL_KEY: undefined } });
    expect(keyless).toMatchObject({ code: 1, stderr: expect.stringContaining("MODEL_KEY") });
    expect(squad.log()).toBe(before);
  });

  test("--sync --local streams a bot from the working tree, runs nothing else and pushes nothing", async () => {
    const turns = [{ text: "Let me look.", ...call("readFile", { path: "README.md" }) }, "A shop."];
    const squad = await squadOf({ draft: turns }, { files: GREET });
    const origin = originOf(squad.dir);
    const clone = origin.clone();
    writeFileSync(join(clone.dir, "bots/draft.md"), "You are BOT-draft.\n");
    const { code, stdout, stderr } = await clone.run(["spawn", "draft", "What is this?", "--sync", "--local"]);
    expect([code, stdout], stderr).toEqual([0, "A shop.\n"]);
    expect(stderr).toMatch(/Let me look\..*readFile README\.md/s);
    expect(squad.model.requests).toHaveLength(2);
    expect(origin.git("rev-parse", "main")).toBe(squad.git("rev-parse", "main"));
  });

  test("offers a job's file changes for a merge, with those of a follow-up", async () => {
    const write = (path) => call("writeFile", { path, content: "Hi\n" });
    const spawn = call("spawnAgent", { botHandle: "aide", message: "Add greetings", mode: "async" });
    const wait = onChild("checkAgentJob", { wait: true });
    const boss = [spawn, wait, onChild("chatAgent", { message: "And b." }), wait, "Both."];
    const files = { "bots/workflows/deliver.yaml": DELIVER };
    const aide = [write("a.txt"), "Wrote a.", write("b.txt"), "Wrote b."];
    const squad = await squadOf({ boss, aide }, { files, settings: "limits: { parallel_jobs: 1 }" });
    expect((await squad.sync()).job.result).toBe("Both.");
    const { exit_code, gates } = await squad.json("wait", "add-greetings");
    expect([exit_code, gates[0].offer.files.map(({ path }) => path)]).toEqual([7, ["a.txt", "b.txt"]]);
    await squad.ok("approve", "add-greetings");
    expect([squad.read("a.txt"), squad.read("b.txt")]).toEqual(["Hi\n", "Hi\n"]);
  });

  test("keeps the file changes of a job that finally fails, and says where", async () => {
    const boss = [call("writeFile", { path: "a.txt", content: "Half" })];
    const squad = await squadOf({ boss }, { settings: "limits: { attempts: 2 }" });
    const { exit_code, error, job } = await squad.sync();
    expect([exit_code, job.status, job.attempt]).toEqual([1, "failed", 2]);
    expect(error).toContain(`on the branch ${job.work}`);
    expect(squad.git("show", `${job.work}:a.txt`)).toBe("Half");
  });

  test("--sync tries a job again after its runner was killed", async () => {
    let runner: ChildProcess;
    const boss = () => (runner.killed || !runner.kill("SIGKILL") ? "Second time." : { status: 400 });
    const squad = await squadOf({ boss });
    await squad.run(["spawn", "boss", "Do it.", "--sync", "--key", "k"], { onStart: (child) => (runner = child) });
    expect((await squad.sync("--key", "k")).job).toMatchObject({ attempt: 2, result: "Second time." });
  });

  test("project-runner reconciles projects, and task-runner dispatches todos", async () => {
    const files = { ...GREET, "projects/inbox/todos/sweep.md": "---\ntitle: Sweep\nbot: aide\n---\n" };
    const squad = await squadOf({ aide: [finish()], undefined: [finish({ report: "A plan." })] }, { files });
    await squad.ok("spawn", "task-runner", "--sync");
    expect(squad.model.requests.map(({ bot }) => bot)).toEqual(["aide"]);
    await squad.ok("spawn", "project-runner", "--sync");
    expect((await squad.ok("project", "list")).projects).toMatchObject([{ id: "greet", phase: "approval" }]);
  });
});

describe("wait", () => {
  test("follows a project from another clone, and exits by where it stands", async () => {
    const origin = originOf((await newSquad({ files: GREET })).dir);
    const [here, there] = [origin.clone(), origin.clone()];
    let running: Promise<unknown>;
    const waiting = here.run(["wait", "greet"], {
      onStart: (child) => child.stderr.once("data", () => (running = there.run(["run"]))),
    });
    expect(await waiting).toMatchObject({ code: 7, stdout: expect.stringContaining("Approve the plan") });
    await running;
    await here.ok("approve", "greet");
    await here.ok("pause");
    expect((await here.json("wait", "greet")).exit_code).toBe(4);
    await here.ok("project", "cancel", "greet");
    expect(await here.json("wait", "greet")).toMatchObject({ exit_code: 1, project: { status: "cancelled" } });
    expect((await here.json("wait", "gret")).error).toContain('"greet"');
    here.git("remote", "set-url", "origin", join(origin.dir, "gone"));
    expect((await here.json("wait", "greet", "--timeout", "1s")).exit_code).toBe(2);
  });
});
