import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { latch } from "../delegation/world.ts";
import { GREET, newSquad, originOf, smallModel } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { serveIn } from "./world.ts";

const done = () => ({ text: "It is done." });

test("while one job hangs, the clock's ticks take a project to its gate", async () => {
  const squad = await newSquad({ reply: (request) => (request.node ? smallModel(request) : latch().opened) });
  const origin = originOf(squad.dir);
  const server = await serveIn(origin.clone(), ["--every", "1s"]);
  const { jobId } = await server.start("Take your time.");

  const laptop = origin.clone();
  laptop.commit(GREET);
  laptop.git("push", "-q");
  await eventually(() => expect(origin.git("show", "main:projects/greet/project.md")).toContain("status: waiting"));
  expect((await server.job(jobId)).status).toBe("running");
});

test("on SIGTERM it takes nothing new, lets a job finish, and frees the rest at no cost to their attempts", async () => {
  const [quick, slow] = [latch(), latch()];
  const squad = await newSquad({
    reply: ({ prompt }) => (prompt.includes("Be quick") ? quick : slow).opened.then(done),
  });
  const server = await serveIn(squad, ["--grace", "1h"]);
  const finishing = await server.start("Be quick.");
  const waiting = server.start("Be slow.", { mode: "sync" });
  await eventually(() => expect(squad.model.requests).toHaveLength(2));

  server.kill("SIGTERM");
  await server.logged(/Stopping/);
  expect(await server.send("GET", "/health")).toMatchObject({ code: 503, status: "stopping" });
  expect((await server.start("One more.")).code).toBe(503);
  quick.open();
  expect((await server.job(finishing.jobId, "?wait=1m")).status).toBe("completed");
  server.kill("SIGTERM");
  const { code, jobId, job } = await waiting;
  expect({ code, ...job }).toMatchObject({ code: 202, status: "queued", attempt: 1 });
  expect((await server.ended).code).toBe(0);

  slow.open();
  await squad.ok("run");
  expect((await squad.ok("job", "show", jobId)).job).toMatchObject({ status: "completed", attempt: 1 });
});

test("a job that outlasts the grace is freed", async () => {
  const squad = await newSquad({ reply: () => latch().opened });
  const server = await serveIn(squad, ["--grace", "1s"]);
  const { jobId } = await server.start("Take your time.");
  await eventually(() => expect(squad.model.requests).toHaveLength(1));
  server.kill("SIGTERM");
  expect((await server.ended).code).toBe(0);
  expect((await squad.ok("job", "show", jobId)).job.status).toBe("queued");
});

test("a result outlives a time when the remote is away, and is not paid for again", async () => {
  const { open, opened } = latch();
  const squad = await newSquad({ reply: () => opened.then(done) });
  const origin = originOf(squad.dir);
  const server = await serveIn(origin.clone());
  const { jobId } = await server.start("Go.");
  await eventually(() => expect(squad.model.requests).toHaveLength(1));

  renameSync(origin.dir, `${origin.dir}-away`);
  try {
    open();
    await server.logged(/warning: The remote/);
    expect((await server.send("POST", "/tick")).code).toBe(503);
    expect(await server.send("GET", "/health")).toMatchObject({ code: 503, status: "failing" });
  } finally {
    renameSync(`${origin.dir}-away`, origin.dir);
  }
  expect((await server.send("POST", "/tick")).code).toBe(200);
  expect(await server.job(jobId, "?wait=1m")).toMatchObject({ status: "completed", job: { attempt: 1 } });
  expect((await server.send("GET", "/health")).code).toBe(200);
  expect(squad.model.requests).toHaveLength(1);
});

test("a claim in its own name that it is not working on is freed at once", async () => {
  const squad = await newSquad({ reply: done });
  const server = await serveIn(squad);
  const { jobId } = await server.start("Go.", { mode: "sync" });
  // This leaves the state as it is after a claim whose push landed, but seemed to fail.
  await server.send("POST", "/tick");
  squad.git("revert", "--no-edit", "HEAD");
  await server.send("POST", "/tick");
  expect((await server.job(jobId, "?wait=1m")).job).toMatchObject({ status: "completed", attempt: 2 });
});

test("it lets git tidy the clone, as nobody else runs git there", async () => {
  const squad = await newSquad();
  for (const name of ["a", "b"]) {
    squad.commit({ [name]: name });
    squad.git("repack", "-q");
  }
  squad.git("config", "gc.autoPackLimit", "1");
  squad.git("config", "gc.autoDetach", "false");
  await serveIn(squad);
  await eventually(() => expect(squad.git("count-objects", "-v")).toContain("packs: 1"));
});
