import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { latch } from "../delegation/world.ts";
import { eventually } from "../support/eventually.ts";
import { APPROVAL, PLAN, test } from "../support/hosted.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { hostedClone } from "./hosted-clone.ts";
import { serveIn } from "./world.ts";

test("two servers and the Action share the jobs, one is killed mid-job, and each completes once", async ({ host }) => {
  const { open, opened } = latch();
  const asked: string[] = [];
  async function reply({ prompt }) {
    const [name] = /task-\d/.exec(prompt);
    asked.push(name);
    await opened;
    return { text: `Did ${name}.` };
  }
  // A spawn has no node.
  const repo = await host({ bots: { undefined: reply }, settings: { limits: { parallel_jobs: 3 } } });
  const [doomed, survivor] = await Promise.all([1, 2].map(async () => serveIn(await hostedClone(repo))));
  const start = (server, number) => server.start(`task-${number}`, { botId: "project-thinker", key: number });

  const held = [await start(doomed, 1), await start(survivor, 2)];
  repo.github.events.length = 0;
  repo.alice.runWorkflow({ bot: "project-thinker", message: "task-3" });
  const action = repo.step();
  await eventually(() => expect(asked.toSorted()).toEqual(["task-1", "task-2", "task-3"]));
  // Both servers get each of these at once, and there is no place for them yet.
  const queued = await Promise.all([4, 5, 6].flatMap((number) => [start(doomed, number), start(survivor, number)]));
  await survivor.send("POST", "/tick");
  expect(asked).toHaveLength(3);

  doomed.kill("SIGKILL");
  await doomed.ended;
  open();
  await Promise.all([survivor.send("POST", "/tick"), action]);
  expect((await action).code).toBe(0);
  await repo.settle();
  await survivor.send("POST", "/tick");
  await Promise.all([...held, ...queued].map(({ jobId }) => survivor.job(jobId, "?wait=1m")));

  const { jobs } = await survivor.send("GET", "/orchestrator/jobs");
  const ends = jobs.map(({ status, result, attempt }) => `${result} ${status} ${attempt}`).sort();
  expect(ends).toEqual([1, 2, 3, 4, 5, 6].map((number) => `Did task-${number}. completed ${number === 1 ? 2 : 1}`));
  expect(asked.toSorted()).toEqual([1, 1, 2, 3, 4, 5, 6].map((number) => `task-${number}`));
  for (const { id } of jobs) expect(repo.story().match(new RegExp(`${id}: job done`, "g"))).toHaveLength(1);
});

test("a server and the Action each read the answers to the other's gates", async ({ host }) => {
  const repo = await host({ nodes: { first: { ...APPROVAL, review: [] }, plan: PLAN, second: APPROVAL } });
  await repo.start();
  const server = await serveIn(await hostedClone(repo));
  repo.alice.comment(1, "/approve");
  await server.send("POST", "/tick");
  await eventually(() => expect(repo.story()).toMatch(/#2|issue 2|thread 2/));
  expect(repo.github.events.filter(({ name }) => name === "push")).toEqual([]);
  await repo.say("alice", "/approve", 2);
  expect(repo.project().status).toBe("done");
  expect(repo.github.threads().map(({ author }) => author)).toEqual([expect.stringContaining("[bot]"), "bob"]);
  expect(repo.ran()).toEqual(["plan"]);
});

test.runIf(process.platform === "linux")(
  "a server with no sandbox leaves the jobs that need one to the Action",
  async ({ host }) => {
    const repo = await host({
      stateBranch: true,
      bots: { undefined: () => ({ text: "Done." }) },
      files: { "bots/reader.md": "You read.\n" },
    });
    const bin = scratch();
    writeFiles(bin, { bwrap: "#!/bin/sh\necho 'No permissions to create a new namespace' >&2; exit 1\n" });
    chmodSync(join(bin, "bwrap"), 0o755);
    const server = await serveIn(await hostedClone(repo, { PATH: `${bin}${delimiter}${process.env.PATH}` }));

    expect((await server.start("Read.", { botId: "reader", mode: "sync" })).status).toBe("completed");
    const { jobId, status } = await server.start("Build.", { botId: "project-worker" });
    expect(status).toBe("queued");
    await server.logged(/left to the Action/);
    await repo.settle();
    await server.send("POST", "/tick");
    expect((await server.job(jobId)).job).toMatchObject({ status: "completed", run_url: expect.any(String) });
  },
);
