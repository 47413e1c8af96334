import { expect, test } from "vitest";
import { finish, GREET, newSquad, ONE_JOB } from "../support/cli.ts";
import { connect } from "./world.ts";

test("only a server started with --allow-approve answers a gate", async () => {
  const squad = await newSquad({ files: GREET });
  await squad.ok("run");
  const [closed, open] = await Promise.all([connect(squad.dir), connect(squad.dir, { flags: ["--allow-approve"] })]);
  const offered = await closed.names();
  expect((await open.names()).filter((name) => !offered.includes(name))).toEqual(["approve", "changes", "reject"]);
  expect((await closed.call("status")).suggested).toEqual([]);
  expect((await open.call("status")).suggested[0]).toMatch(/^forgeline approve /);
  await expect(closed.call("approve", { gate: "greet" })).rejects.toThrow("without --allow-approve");
  expect((await squad.run(["approve", "greet"], { env: { FORGELINE_NO_APPROVE: "1" } })).code).toBe(4);
  expect((await open.call("approve", { gate: "greet" })).gate.status).toBe("approved");
});

test("pausing and resuming a blocked project leaves it at its gate", async () => {
  const squad = await newSquad({ workflow: ONE_JOB, files: GREET, reply: () => finish({ outcome: "blocked" }) });
  const { call } = await connect(squad.dir);
  const [{ id }] = (await call("run")).gates;
  await call("project_pause", { project: "greet" });
  await call("project_resume", { project: "greet" });
  expect((await call("run")).gates).toMatchObject([{ id }]);
  expect(squad.jobsSeen()).toHaveLength(1);
});

test("an agent changes its own todos, but not one that waits for a person", async () => {
  const todo = (keys) => `---\ntitle: Sweep\n${keys}\n---\n`;
  const files = {
    "projects/inbox/todos/stuck.md": todo("bot: worker"),
    "projects/inbox/todos/sign.md": todo("for: human"),
  };
  const squad = await newSquad({ files, reply: () => finish({ outcome: "blocked" }) });
  const { call } = await connect(squad.dir);
  expect((await call("run")).gates).toMatchObject([{ reason: "todo" }]);
  const log = squad.log();
  const tries = [call("todo_set", { id: "stuck", status: "open" }), call("todo_set", { id: "sign", status: "done" })];
  expect(await Promise.all(tries)).toMatchObject([{ exit_code: 4 }, { exit_code: 4 }]);
  expect(squad.log()).toBe(log);

  const { id } = (await call("todo_add", { title: "Dust" })).todo;
  expect((await call("todo_set", { id, status: "done" })).todo.status).toBe("done");
});

test("step mode stops at a gate, and no flow tool gets past it or moves the bots' project", async () => {
  const squad = await newSquad({ files: GREET });
  await squad.ok("run");
  const { call } = await connect(squad.dir);
  expect((await call("flow_run", { workflow: "project" })).action).toMatchObject({ type: "prompt", node: "plan" });
  expect((await call("flow_advance", { result: "# Plan", from_node: "plan" })).action.type).toBe("wait");

  const log = squad.log();
  const answers = await Promise.all([
    call("flow_advance", { result: "/approve" }),
    call("flow_next", { branch: 1 }),
    call("flow_reset"),
    call("flow_next", { workflow: "greet" }),
  ]);
  expect(answers.map(({ exit_code }) => exit_code)).toEqual([4, 4, 4, 1]);
  expect(squad.log()).toBe(log);
});
