import { setTimeout as sleep } from "node:timers/promises";
import matter from "gray-matter";
import { describe, expect } from "vitest";
import { cliIn } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { test } from "../support/hosted.ts";
import { git, scratch } from "../support/scratch.ts";
import { AWAIT, BOTS, call, DELIVER, latch, onChild, play, spawnOf } from "./world.ts";

const echo = ({ last }) => `Heard: ${last}`;

async function hosted(host, bots) {
  // A spawned job has no node.
  const repo = await host({
    files: { ...BOTS, "bots/workflows/deliver.yaml": DELIVER },
    bots: { undefined: play(bots) },
  });
  const { gitDir } = repo.github;
  const jobOf = (bot) => {
    const path = git(gitDir, "ls-tree", "-r", "--name-only", "main")
      .split("\n")
      .findLast((path) => path.includes(`/jobs/${bot}-`));
    const { data, content } = matter(repo.github.file("main", path));
    return { ...data, id: /([^/]+)\.md$/.exec(path)[1], result: content.trim() };
  };
  return { ...repo, jobOf };
}

const dispatch = (repo, client_payload) => {
  repo.alice.runWorkflow();
  const { payload, ...event } = repo.github.events.pop();
  return {
    ...event,
    name: "repository_dispatch",
    payload: { ...payload, inputs: undefined, action: "forgeline", client_payload },
  };
};

describe("on the Action", () => {
  test("a spawn that keeps failing opens a gate, and approving starts it again with the advice", async ({ host }) => {
    const aide = ({ prompt }) => (prompt.includes("Try the attic") ? "Found it." : { status: 400 });
    const repo = await hosted(host, { aide });
    await repo.run(dispatch(repo, { bot: "aide", message: "Find the ladder" }));
    await repo.settle();
    expect(repo.jobOf("aide").status).toBe("failed");
    expect(repo.thread(1).title).toContain("Find the ladder");

    await repo.say("alice", "/approve Try the attic", 1);
    expect(repo.story()).toMatch(/aide-\w+: job done/);
    expect(repo.thread(1).state).toBe("closed");
  });

  test("an async child on a second runner asks its parent a question, and gets the answer", async ({ host }) => {
    const childRan = latch();
    const wait = (request) => childRan.opened.then(() => AWAIT(request));
    const boss = (request) => {
      if (request.turn === 0) return spawnOf("aide", "async");
      if (request.last.includes("is completed")) return echo(request);
      if (request.last.includes("Which colour?")) return onChild("chatAgent", { message: "Blue." })(request);
      return wait(request);
    };
    const repo = await hosted(host, { boss, aide: [call("askMainAgent", { question: "Which colour?" }), echo] });
    repo.alice.runWorkflow({ bot: "boss", message: "Paint it." });
    const first = repo.step();
    await eventually(() => expect(repo.github.events).toHaveLength(1));
    expect((await repo.step()).code).toBe(0);
    const [parent, child] = [repo.jobOf("boss"), repo.jobOf("aide")];
    expect([parent.status, child.status, child.waits_for]).toEqual(["running", "waiting", "parent"]);
    expect(child.run_url).not.toBe(parent.run_url);

    childRan.open();
    expect((await first).code).toBe(0);
    await repo.settle();
    expect(repo.jobOf("boss")).toMatchObject({
      status: "completed",
      by: "@alice",
      result: expect.stringContaining("boss says:\nBlue."),
    });
    expect(repo.model.requests.filter(({ system }) => system.includes("BOT-aide"))).toHaveLength(2);
    expect(repo.github.threads()).toEqual([]);
  });

  test("a job asks a person, holds nothing, and resumes days later with its files", async ({ host }) => {
    const boss = [
      call("writeFile", { path: "paint.txt", content: "Primer\n" }),
      call("askHuman", { question: "Which colour?" }),
      ({ last }) => call("writeFile", { path: "coat.txt", content: last }),
      "Painted.",
    ];
    const repo = await hosted(host, { boss });
    repo.alice.runWorkflow({ bot: "boss", message: "Paint it." });
    await repo.settle();
    expect(repo.jobOf("boss")).toMatchObject({ status: "waiting", waits_for: "person" });
    expect(repo.jobOf("boss").claim).toBeUndefined();
    expect(repo.thread().body).toContain("Which colour?");

    repo.wait(9 * 24 * 60);
    expect((await repo.sweep()).outputs.changed).toBe("false");
    await repo.say("alice", "/approve Blue.");
    const { status, attempt, work } = repo.jobOf("boss");
    expect([status, attempt, repo.model.requests.length]).toEqual(["completed", 1, 4]);
    expect(["paint.txt", "coat.txt"].map((path) => repo.github.file(work, path))).toEqual([
      "Primer\n",
      "@alice says:\nBlue.",
    ]);
    expect(repo.github.threads()).toMatchObject([
      { state: "closed" },
      { state: "open", body: expect.stringContaining("paint.txt") },
    ]);
  });

  test("an abort from another machine stops a job and its child at their next turn", async ({ host }) => {
    const aborted = latch();
    const slowTurn = async () => {
      await Promise.all([aborted.opened, sleep(1100)]);
      return call("writeFile", { path: "late.txt", content: "Late" });
    };
    const repo = await hosted(host, { boss: [spawnOf("aide", "async"), slowTurn], aide: slowTurn });
    repo.alice.runWorkflow({ bot: "boss", message: "Paint it." });
    const first = repo.step();
    await eventually(() => expect(repo.github.events).toHaveLength(1));
    const second = repo.step();
    await eventually(() => expect(repo.model.requests).toHaveLength(3));

    const laptop = cliIn(scratch());
    laptop.git("clone", "-q", repo.github.gitDir, ".");
    await laptop.ok("job", "abort", repo.jobOf("boss").id);
    aborted.open();
    expect(await Promise.all([first, second])).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect(repo.model.requests).toHaveLength(3);
    expect(["boss", "aide"].map(repo.jobOf)).toMatchObject([
      { status: "aborted", error: "It was aborted by alice.", cost: { tokens: 240 } },
      { status: "aborted", cost: { tokens: 120 } },
    ]);
    expect(git(repo.github.gitDir, "branch", "--list", "forgeline/*")).toBe("");
  });

  test("an outside dispatch starts one job for each key, and a re-run starts none", async ({ host }) => {
    const repo = await hosted(host, { boss: ["Done."] });
    const keyed = { bot: "boss", message: "Triage the alert.", key: "alert-7" };
    await repo.run(dispatch(repo, keyed));
    expect(await repo.run(dispatch(repo, keyed))).toMatchObject({ code: 0, outputs: { changed: "false" } });
    const event = dispatch(repo, { bot: "boss", message: "No key." });
    const { runId } = await repo.run(event);
    await repo.run(event, { rerun: runId });
    expect(repo.model.requests.map(({ prompt }) => prompt)).toEqual(["Triage the alert.", "No key."]);
  });

  test("a bad request fails the run, after the rest of the tick", async ({ host }) => {
    const repo = await hosted(host, { aide: [call("finish", { outcome: "done", summary: "Swept." })] });
    repo.alice.push("main", { "projects/inbox/todos/sweep.md": "---\ntitle: Sweep\nbot: aide\n---\n" });
    const unknown = await repo.run(dispatch(repo, { bot: "bos", message: "Go." }));
    expect(unknown).toMatchObject({ code: 1, log: expect.stringMatching(/::error::There is no bot "bos".*"boss"/) });
    expect(repo.model.requests).toHaveLength(1);
    const shapeless = await repo.run(dispatch(repo, { message: { text: "Go." } }));
    expect(shapeless).toMatchObject({ code: 1, log: expect.stringContaining('needs "bot" and "message" as text') });
  });
});
