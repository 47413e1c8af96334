import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { finish, originOf } from "../support/cli.ts";
import { PACKAGE, scratch } from "../support/scratch.ts";
import { pathOf, shipped, todoSquad } from "./world.ts";

test("a todo is added, listed, changed and counted", async () => {
  const squad = await todoSquad({ old: "status: done" });
  const { todo } = await squad.ok(
    "todo",
    "add",
    "Renew",
    "the domain",
    "--for",
    "human",
    "--priority",
    "high",
    "--body",
    "By May.",
  );
  expect(squad.read(pathOf(todo.id))).toBe(
    "---\ntitle: Renew the domain\nstatus: open\nfor: human\npriority: high\n---\nBy May.\n",
  );
  const next = (await squad.ok("todo", "add", "Point it", "--bot", "worker", "--after", `${todo.id},old`)).todo;

  const { stdout } = await squad.run(["todo", "list"]);
  expect(stdout).toMatch(new RegExp(`^⬜ ${todo.id} .*high\\n⬜ ${next.id} .*after ${todo.id}\\n✅ old `));
  expect((await squad.ok("todo", "list", "--status", "✅")).todos).toMatchObject([{ id: "old" }]);
  expect((await squad.run(["status"])).stdout).toContain("⬜ 2 open  ✅ 1 done  (1 for a person");

  expect((await squad.ok("todo", "set", todo.id, "done")).todo.status).toBe("done");
  expect((await squad.ok("todo", "show", next.id)).todo).toMatchObject({ status: "doing", job: expect.any(String) });
  expect((await squad.ok("todo", "set", next.id, "--for", "human")).todo).toMatchObject({
    status: "open",
    for: "human",
  });
  expect((await squad.ok("status")).jobs).toEqual([]);
  expect((await squad.ok("bot", "list")).bots).toMatchObject([
    { id: "project-worker" },
    { id: "worker", description: "Does the work." },
  ]);
});

test("wrong input is refused with its remedy, and nothing is committed", async () => {
  const squad = await todoSquad({ a: "for: human", b: "for: human\nafter: [a]" });
  const refusals = [
    [["add", "X", "--bot", "wroker"], 'Did you mean "worker"?'],
    [["add", "X", "--after", "zzzzzz"], 'There is no todo "zzzzzz"'],
    [["set", "a", "dnoe"], 'Did you mean "done"?'],
    [["set", "a", "--after", "b"], "a → b → a"],
    [["list", "--status", "opne"], 'Did you mean "open"?'],
  ];
  for (const [args, message] of refusals) expect((await squad.json("todo", ...args)).error).toContain(message);
  expect(squad.log().split("\n")).toHaveLength(1);
});

test("a hand-written todo keeps its symbols, comments and other keys", async () => {
  const written = (status) => `---\n# Mine\nstatus: ${status} # soon\nfor: human\nteam: web\n---\nCall the bank.\n`;
  const squad = await todoSquad({}, { files: { [pathOf("a")]: written("⬜"), [pathOf("b")]: written("⬜ open") } });
  for (const id of ["a", "b"]) await squad.ok("todo", "set", id, "doing");
  expect([squad.read(pathOf("a")), squad.read(pathOf("b"))]).toEqual([written("🟨"), written("🟨 doing")]);
});

test("a person's list has their todos and the open gates, each with its link", async () => {
  const reply = () => finish({ outcome: "blocked", summary: "Which bank?" });
  const squad = await todoSquad(
    { call: "for: human", paid: "for: human\nstatus: done", pay: "bot: worker" },
    { reply },
  );
  await squad.ok("run");
  const clone = originOf(squad.dir).clone();
  clone.git("remote", "set-url", "origin", "git@github.com:acme/shop.git");
  const link = "https://github.com/acme/shop/blob/main/projects/inbox/todos/call.md";
  expect(await clone.ok("todo", "list", "--for", "human")).toMatchObject({
    todos: [{ id: "call", link }],
    gates: [{ reason: "todo" }],
  });
  expect((await clone.run(["todo", "list", "--for", "human"])).stdout).toMatch(/call\.md\n\nGates\n.*\n.*Which bank\?/);
});

test("16 todos that are added at once all land", async () => {
  const squad = await todoSquad({});
  const added = await Promise.all(
    Array.from({ length: 16 }, () => squad.ok("todo", "add", "Same title", "--for", "human")),
  );
  expect(Object.keys(await squad.todos()).sort()).toEqual(added.map(({ todo }) => todo.id).sort());
  expect(squad.git("status", "--porcelain")).toBe("");
});

test("listing loads no parser once the cache is warm", async () => {
  const squad = await todoSquad({ a: "for: human" });
  const chunks = join(PACKAGE, "dist/chunks");
  const parsers = readdirSync(chunks).filter((name) =>
    readFileSync(join(chunks, name), "utf8").includes("YAMLParseError"),
  );
  async function loadsParser() {
    const NODE_V8_COVERAGE = scratch();
    await squad.run(["todo", "list"], { env: { NODE_V8_COVERAGE } });
    const loaded = readdirSync(NODE_V8_COVERAGE)
      .map((name) => readFileSync(join(NODE_V8_COVERAGE, name), "utf8"))
      .join();
    return parsers.some((name) => loaded.includes(name));
  }
  expect([await loadsParser(), await loadsParser()]).toEqual([true, false]);
  await squad.ok("todo", "add", "Another", "--for", "human");
  expect(await loadsParser()).toBe(false);

  writeFileSync(join(squad.dir, ".git/forgeline/parsed.json"), '\n["damaged', { flag: "a" });
  expect(Object.keys(await squad.todos())).toHaveLength(2);
});

test("a dry run walks todos through routing, work and delivery, and changes nothing", async () => {
  const todos = { first: "status: open", second: "bot: worker\nafter: [first]" };
  const squad = await todoSquad(todos, { files: shipped("bots/task-runner.md") });
  const { stdout } = await squad.run(["dry-run", "--through", "--assume", "second=blocked"]);
  expect(stdout).toMatch(/all go to project-worker.*run +first-.*as a pull request.*merged.*run +second-.*Blocked on/s);
  expect([squad.model.requests.length, squad.log().split("\n").length]).toEqual([0, 1]);
});

test("a todo that ended long ago is archived with its report, unless another still comes after it", async () => {
  const old = "status: done\nended: 2020-01-02T03:04:05Z";
  const squad = await todoSquad(
    { spec: `${old}\nreport: reports/spec.md`, needed: old, mine: "for: human\nafter: [inbox/needed]" },
    { files: { "projects/inbox/reports/spec.md": "# Spec\n" } },
  );
  await squad.ok("todo", "set", "mine", "doing");
  expect(Object.keys(await squad.todos())).toEqual(["mine", "needed"]);
  expect(squad.read("projects/inbox/reports/spec.md")).toBeUndefined();
  expect(await squad.ok("todo", "show", "spec")).toMatchObject({ todo: { status: "done" }, report: "# Spec\n" });
});

test("of two people who set one todo at once, the second is told", async () => {
  const origin = originOf((await todoSquad({ a: "for: human" })).dir);
  const [first, second] = [origin.clone(), origin.clone()];
  await first.ok("todo", "set", "a", "done", "--local");
  // The first push arrives after the second person has read the todo, and before they push.
  const pushFirst = `git -C '${first.dir}' push -q >&2; git-receive-pack`;
  second.git("config", "remote.origin.receivepack", pushFirst);
  expect(await second.json("todo", "set", "a", "blocked")).toMatchObject({
    exit_code: 3,
    error: expect.stringContaining("it is done"),
  });
  expect(origin.git("show", `main:${pathOf("a")}`).match(/^status:.*/gm)).toEqual(["status: done"]);
});
