import { expect, test } from "vitest";
import { latch } from "../delegation/world.ts";
import { call, newSquad } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { serveIn, TOKEN } from "./world.ts";

const done = () => ({ text: "It is done." });

test("only health answers without the token, and a browser's link opens reading alone, once", async () => {
  const squad = await newSquad({ reply: done });
  const server = await serveIn(squad);
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await server.send("GET", "/health", undefined, {})).toMatchObject({ code: 200, status: "ok" });

  const run = { botId: "worker", message: "Go." };
  const writes = ["/orchestrator/run", "/orchestrator/jobs/x/abort", "/tick", "/login"];
  for (const headers of [{}, { authorization: `Bearer ${TOKEN}x` }, { authorization: TOKEN }]) {
    for (const path of writes) expect((await server.send("POST", path, run, headers)).code).toBe(401);
    for (const path of ["/", "/orchestrator/jobs", `/login?code=${TOKEN}`])
      expect((await server.send("GET", path, undefined, headers)).code).toBe(401);
  }

  const { link } = await server.send("POST", "/login");
  expect(link).not.toContain(TOKEN);
  const setCookie = (await server.send("GET", link, undefined, {})).headers.get("set-cookie");
  expect(setCookie).toMatch(/HttpOnly.*SameSite=Strict/);
  const [cookie] = setCookie.split(";");
  expect(await server.send("GET", "/orchestrator/jobs", undefined, { cookie })).toMatchObject({ code: 200, jobs: [] });
  for (const path of writes) expect((await server.send("POST", path, run, { cookie })).code).toBe(401);
  const asBearer = { authorization: `Bearer ${cookie.split("=")[1]}` };
  expect((await server.send("POST", "/tick", undefined, asBearer)).code).toBe(401);
  expect((await server.send("GET", link, undefined, {})).code).toBe(401);

  expect(squad.log()).toBe("Start");
  expect(server.log()).not.toMatch(new RegExp(`${TOKEN}|code=`));
});

test("it does not start with a weak token, a wrong option or a port in use", async () => {
  const squad = await newSquad();
  const refusal = async (token, ...args) => {
    const { code, stderr } = await squad.run(["serve", ...args], { env: { FORGELINE_TOKEN: token } });
    expect(code).toBe(1);
    return stderr;
  };
  expect(await refusal(undefined)).toMatch(/FORGELINE_TOKEN is not set.*openssl rand/s);
  expect(await refusal("hunter2")).toContain("16 or more");
  expect(await refusal(TOKEN, "--port", "http")).toContain("--port must be a number");
  expect(await refusal(TOKEN, "--every", "30")).toContain("a time with its unit");
  expect(await refusal(TOKEN, "--port", new URL(squad.model.url).port)).toMatch(/Cannot listen.*EADDRINUSE/);
});

test("a bad request is told what is wrong, and starts nothing", async () => {
  const squad = await newSquad({ reply: done });
  const server = await serveIn(squad);
  const good = { botId: "worker", message: "Go." };
  for (const [body, code, words] of [
    ["botId=worker", 400, "not JSON"],
    ["null", 400, "not an object"],
    [{ message: "Go." }, 400, '"botId" is missing'],
    [{ ...good, botId: "wroker" }, 400, 'Did you mean "worker"'],
    [{ ...good, message: " " }, 400, "The message is empty"],
    [{ ...good, mode: "later" }, 400, '"sync" or "async"'],
    [{ ...good, mdoe: "sync" }, 400, 'Did you mean "mode"'],
    [{ ...good, key: {} }, 400, "The key must be text"],
    [{ ...good, message: "a".repeat(70_000) }, 400, "the limit is 65535"],
    [{ ...good, message: "a".repeat(600_000) }, 413, "larger than the limit"],
  ]) {
    expect(await server.send("POST", "/orchestrator/run", body)).toMatchObject({
      code,
      error: expect.stringContaining(words),
    });
  }
  // As `curl -X POST` and many proxies send it, with no length.
  const unsized = (path: string, text: string) =>
    fetch(server.url + path, {
      method: "POST",
      headers: { authorization: `Bearer ${TOKEN}` },
      body: new Blob([text]).stream(),
      duplex: "half",
    });
  expect((await unsized("/orchestrator/run", "a".repeat(600_000))).status).toBe(413);
  expect(await (await unsized("/orchestrator/run", '{"botId": "wroker", "message": "Go."}')).text()).toContain(
    "Did you mean",
  );
  expect((await unsized("/tick", " ")).status).toBe(200);
  expect((await server.job("nothing")).code).toBe(404);
  expect((await server.send("POST", "/orchestrator/jobs/nothing/abort")).code).toBe(404);
  expect((await server.send("GET", "/orchestrator/run")).error).toContain("POST /orchestrator/run");
  expect(squad.log()).toBe("Start");
});

test("a bot's name may be in any script", async () => {
  const squad = await newSquad({
    reply: done,
    files: { "bots/助手.md": "---\ndescription: Helps.\n---\nYou help.\n" },
  });
  const server = await serveIn(squad);
  const { headers, jobId } = await server.start("Go.", { botId: "助手" });
  expect(await server.send("GET", headers.get("location"))).toMatchObject({ code: 200, jobId });
});

test("a sync run answers with its result, and a repeated key starts nothing", async () => {
  const squad = await newSquad({ reply: done });
  const server = await serveIn(squad);
  const answers = await Promise.all([1, 2, 3].map(() => server.start("Go.", { mode: "sync", key: "order-7" })));
  const [{ jobId }] = answers;
  for (const answer of answers)
    expect(answer).toMatchObject({ code: 200, jobId, status: "completed", job: { result: "It is done." } });

  const headers = { authorization: `Bearer ${TOKEN}`, "idempotency-key": "order-7" };
  const again = await server.send("POST", "/orchestrator/run", { botId: "worker", message: "Go." }, headers);
  expect(again).toMatchObject({ code: 200, jobId });
  expect(squad.model.requests).toHaveLength(1);
  expect((await server.send("POST", `/orchestrator/jobs/${jobId}/abort`)).code).toBe(409);
});

test("jobs run side by side up to the limit, and one that is aborted gives way", async () => {
  const { open, opened } = latch();
  const squad = await newSquad({ settings: "limits: { parallel_jobs: 2 }", reply: () => opened.then(done) });
  const server = await serveIn(squad);
  const jobs = [];
  for (const name of ["A", "B", "C", "D"]) jobs.push(await server.start(name));
  expect(jobs.map(({ code, status }) => `${code} ${status}`).join()).toBe(
    "202 running,202 running,202 queued,202 queued",
  );
  await eventually(() => expect(squad.model.requests).toHaveLength(2));
  expect(await server.job(jobs[0].jobId, "?wait=1s")).toMatchObject({ standing: "working" });

  for (const { jobId } of [jobs[1], jobs[2]])
    expect(await server.send("POST", `/orchestrator/jobs/${jobId}/abort`)).toMatchObject({ status: "aborted" });
  open();
  const ends = await Promise.all(jobs.map(({ jobId }) => server.job(jobId, "?wait=1m")));
  expect(ends.map(({ status }) => status)).toEqual(["completed", "aborted", "aborted", "completed"]);
  expect(squad.model.requests).toHaveLength(3);
});

test("the token reaches no bot, commit or log", async () => {
  const squad = await newSquad({
    settings: "sandbox: none",
    files: { "bots/worker.md": "---\ndescription: Works.\ntools: [bash]\n---\nYou do the work.\n" },
    reply: ({ turn }) => (turn === 0 ? call("bash", { command: "env" }) : done()),
  });
  const server = await serveIn(squad);
  expect(await server.start(`Call me with ${TOKEN}.`, { mode: "sync" })).toMatchObject({ status: "completed" });
  expect(squad.model.requests[1].results[0]).toContain("PATH=");
  expect(squad.model.requests[1].results[0]).not.toContain("FORGELINE_TOKEN");
  for (const text of [JSON.stringify(squad.model.requests), squad.git("log", "-p", "--all"), server.log()])
    expect(text).not.toContain(TOKEN);
});
