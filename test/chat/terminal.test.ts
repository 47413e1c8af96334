import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { call, cliIn, MODEL_KEY, newSquad, originOf, smallModel } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { GIT_ENV, newRepository, PACKAGE, scratch, writeFiles } from "../support/scratch.ts";

const hasScript = /util-linux/.test(`${spawnSync("script", ["--version"]).stdout}`);

/** The shipped leader and Project Runner, on a model that is given `said`, the last message's text. */
function squadThat(reply) {
  const shipped = (name) => [`bots/${name}.md`, readFileSync(join(PACKAGE, `bots/${name}.md`), "utf8")];
  return newSquad({
    files: { ...Object.fromEntries(["forge-chat", "project-runner"].map(shipped)), ".gitignore": "notes.txt\n" },
    reply(request) {
      const { role, content } = request.body.messages.at(-1);
      return request.node ? smallModel(request) : reply({ ...request, said: content, isResult: role === "tool" });
    },
  });
}

/** `forgeline chat` with its input on a pipe, or on a terminal that `script` makes. */
function startChat(dir, input: "pipe" | "terminal") {
  const cli = join(PACKAGE, "dist/cli.js");
  const env = { PATH: process.env.PATH, HOME: scratch(), ...GIT_ENV, MODEL_KEY, NODE: process.execPath, CLI: cli };
  const child =
    input === "pipe"
      ? spawn(process.execPath, [cli, "chat"], { cwd: dir, env })
      : spawn("script", ["-qec", '"$NODE" "$CLI" chat', "/dev/null"], { cwd: dir, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const chat = {
    screen: "",
    stdin: child.stdin,
    ended: once(child, "close"),
    sees: (text) => eventually(() => expect(chat.screen).toContain(text)),
  };
  child.stdout.on("data", (chunk) => (chat.screen += chunk));
  return chat;
}

test("a conversation goes on across runs, is kept apart by name, and makes no commit", async () => {
  const squad = await squadThat(({ turn, said }) => ({ text: `${turn} ${said}` }));
  const clone = originOf(squad.dir).clone();
  const say = async (...args) => {
    const { stdout, stderr } = await clone.run(["chat", ...args]);
    return stdout + stderr;
  };
  expect(await say("Hello", "there")).toBe("0 Hello there\n");
  expect(await say("--session", "other", "Apart")).toBe("0 Apart\n");
  const piped = startChat(clone.dir, "pipe");
  piped.stdin.end("Second\n\nThird\n");
  expect([(await piped.ended)[0], piped.screen]).toEqual([0, "1 Second\n2 Third\n"]);
  expect((await clone.ok("chat", "--new", "Fresh")).replies).toMatchObject([{ text: "0 Fresh" }]);
  expect([clone.log("origin/main"), clone.git("status", "--porcelain", "--ignored")]).toEqual(["Start", ""]);
});

test("two processes take turns in one conversation", async () => {
  const squad = await squadThat(({ turn }) => sleep(500, { text: `Answer ${turn}` }));
  const runs = await Promise.all(["A", "B"].map((text) => squad.run(["chat", text])));
  expect(runs.map(({ stdout }) => stdout).sort()).toEqual(["Answer 0\n", "Answer 1\n"]);
});

test("the leader searches uncommitted files but no ignored one, with progress on standard error", async () => {
  const squad = await squadThat(({ said, isResult }) =>
    isResult ? { text: said } : call("searchFiles", { pattern: "needle" }),
  );
  writeFiles(squad.dir, { "draft.md": "a needle", "notes.txt": "a needle", ".env": "needle=1" });
  expect(await squad.run(["chat", "Find it"])).toMatchObject({
    code: 0,
    stdout: "draft.md:1: a needle\n",
    stderr: expect.stringContaining("forge-chat: searchFiles needle"),
  });
});

test("a job that the leader spawns runs here, and its changes stay off the checkout", async () => {
  const squad = await squadThat(({ system, said, isResult }) => {
    if (system.includes("You do the work."))
      return isResult ? { text: "Wrote it." } : call("writeFile", { path: "greeting.txt", content: "Hello\n" });
    if (said === "Greet") return call("spawnAgent", { botHandle: "worker", message: "Write it", mode: "async" });
    return { text: said.includes("Wrote it.") ? "It is written." : "Started." };
  });
  expect(await squad.run(["chat", "Greet"])).toMatchObject({ code: 0, stdout: "Started.\nIt is written.\n" });
  expect(squad.read("greeting.txt")).toBeUndefined();
  expect(squad.git("log", "--all", "--format=%s", "--", "greeting.txt")).toContain("by worker");
});

test("with no squad, a paused one or a refused key, it says so and fails", async () => {
  expect((await cliIn(newRepository()).json("chat", "Hello")).error).toContain("forgeline init");
  const squad = await squadThat(() => ({ status: 401 }));
  expect(await squad.json("chat", "Hello")).toMatchObject({
    exit_code: 1,
    error: expect.stringContaining("MODEL_KEY"),
  });
  await squad.ok("pause");
  expect(await squad.json("chat", "Hello")).toMatchObject({ exit_code: 4, error: expect.stringContaining("paused") });
});

async function squadAtGate() {
  const squad = await squadThat(({ tools, said, isResult }) => {
    if (isResult || !said.startsWith("Approve")) return { text: said };
    return tools.includes("decideGate")
      ? call("decideGate", { gate: "greet", verdict: "approve", words: "Fine by me" })
      : call("spawnAgent", { botHandle: "project-runner", message: said });
  });
  await squad.ok("project", "new", "Greet people", "--slug", "greet");
  await squad.ok("run");
  return squad;
}

test("piped input never confirms a decision", async () => {
  const squad = await squadAtGate();
  const chat = startChat(squad.dir, "pipe");
  chat.stdin.end("Approve it\ny\n");
  await chat.ended;
  expect(chat.screen).toContain("forgeline approve greet");
  expect(squad.read("projects/greet/project.md")).toContain("phase: approval");
});

test.skipIf(!hasScript)("in a terminal a decision takes a yes that is typed after the question", async () => {
  const squad = await squadAtGate();
  const chat = startChat(squad.dir, "terminal");
  await chat.sees("> ");
  chat.stdin.write("Approve it\ny\n");
  await chat.sees("[y/N]");
  expect(chat.screen).toMatch(/Approve this gate[\s\S]*Approve the plan[\s\S]*With the words: "Fine by me"/);
  chat.stdin.write("\n");
  await chat.sees("did not confirm");
  expect(squad.read("projects/greet/project.md")).toContain("phase: approval");

  chat.screen = "";
  chat.stdin.write("Approve it now\n");
  await chat.sees("[y/N]");
  chat.stdin.write("y\n");
  await chat.sees("The person confirmed it.");
  chat.stdin.write("\x04");
  expect((await chat.ended)[0]).toBe(0);
  expect(squad.read("projects/greet/project.md")).toContain("phase: build");
});
