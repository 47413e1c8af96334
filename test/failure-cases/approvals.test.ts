import { expect } from "vitest";
import { APPROVAL, BUILD, PLAN } from "../support/hosted.ts";
import { projectFiles, test } from "./world.ts";

const statusOf = (repo, ids) => Object.fromEntries(ids.map((id) => [id, repo.project(id).status]));

test.for(["the last event, twice", "no event"])("three approvals count once each, on %s", async (given, { squad }) => {
  const ids = ["red", "green", "blue"];
  const repo = await squad({ nodes: { approval: APPROVAL }, files: projectFiles(...ids) });
  await repo.tick();
  const gates = ids.map(repo.gateOf);
  for (const gate of gates) repo.bob.comment(gate, "/approve");
  if (given === "no event") await repo.tick();
  else {
    const event = repo.github.events.at(-1);
    expect(await repo.run(event)).toMatchObject({ code: 0, outputs: { changed: "true", gates: "[]" } });
    expect(await repo.run(event)).toMatchObject({ code: 0, outputs: { changed: "false" } });
  }
  expect(statusOf(repo, ids)).toEqual({ red: "done", green: "done", blue: "done" });
  expect(gates.map(repo.replies)).toEqual(Array(3).fill(["Approved by @bob."]));
  expect(repo.github.threads().map(({ state }) => state)).toEqual(Array(3).fill("closed"));
});

test("an answer counts as people type it, a quotation does not, and closing rejects", async ({ squad }) => {
  const ids = ["copied", "shouted", "quoted", "mistyped", "closed", "unmerged"];
  const asPull = { "projects/unmerged/project.md": "---\nphase: pull\n---\nDo unmerged.\n" };
  const nodes = { approval: { ...APPROVAL, next: "done" }, pull: { ...APPROVAL, gate: "pr" } };
  const repo = await squad({ nodes, files: { ...projectFiles(...ids), ...asPull } });
  await repo.tick();
  const [copied, shouted, quoted, mistyped, closed, unmerged] = ids.map(repo.gateOf);
  const [, printed] = /`(\/appr[^`]*)`/.exec(repo.thread(copied).body);
  repo.bob.comment(copied, printed);
  repo.bob.comment(shouted, `${printed.toUpperCase()}\r\nThe figures add up.\r\n`);
  repo.bob.comment(quoted, `> ${printed}\r\n\r\nIs that what I type?`);
  repo.bob.comment(mistyped, "/apporve");
  repo.bob.close(closed);
  repo.bob.close(unmerged);
  await repo.tick();
  await repo.tick();

  expect(repo.thread(unmerged).kind).toBe("pull");
  expect(statusOf(repo, ids)).toEqual({
    copied: "done",
    shouted: "done",
    quoted: "waiting",
    mistyped: "waiting",
    closed: "cancelled",
    unmerged: "cancelled",
  });
  expect([quoted, mistyped].map(repo.replies)).toEqual([[], [expect.stringContaining("Did you mean `/approve`?")]]);
});

test("an approval serves one gate and one visit, and repeats nothing", async ({ squad }) => {
  const nodes = { plan: PLAN, approval: APPROVAL, build: BUILD, last: { ...APPROVAL, on_changes: "approval" } };
  const repo = await squad({ nodes, files: projectFiles("left", "right") });
  await repo.tick();
  const [left, right] = ["left", "right"].map(repo.gateOf);
  repo.bob.comment(right, "/approve");
  await repo.tick();
  repo.bob.comment(repo.gateOf("right"), "/changes Ask me about the plan again.");
  await repo.tick();
  repo.bob.comment(right, "/approve");
  await repo.tick();

  const again = repo.gateOf("right");
  expect(repo.github.threads().flatMap(({ number, state }) => (state === "open" ? number : []))).toEqual([left, again]);
  expect(again).not.toBe(right);
  for (const id of ["left", "right"]) expect(repo.project(id)).toMatchObject({ phase: "approval", status: "waiting" });
  expect(repo.ran()).toEqual(["plan", "plan", "build"]);
  expect(repo.replies(right).filter((reply) => reply.startsWith("Approved"))).toHaveLength(1);
});

test("only a person whose write access is confirmed can approve", async ({ squad }) => {
  const authors = { reader: "mallory", app: "deploy[bot]", ours: "github-actions[bot]", member: "bob", unsure: "dana" };
  const ids = Object.keys(authors);
  const access = { alice: "write", bob: "write", dana: "write", mallory: "read", "deploy[bot]": "write" };
  const repo = await squad({ nodes: { approval: APPROVAL }, files: projectFiles(...ids), github: { access } });
  await repo.tick();
  for (const id of ids) repo.github.as(authors[id]).comment(repo.gateOf(id), "/approve");
  repo.github.failNext("/dana/permission", { status: 403, body: { message: "Not accessible" }, times: Infinity });
  const { failures } = await (await repo.runner()).tick();

  expect(failures).toEqual([expect.stringContaining("dana")]);
  expect(statusOf(repo, ids)).toEqual({
    reader: "waiting",
    app: "waiting",
    ours: "waiting",
    member: "done",
    unsure: "waiting",
  });
});
