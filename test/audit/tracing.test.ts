import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { spanBelow } from "../../src/core/audit/trace-context.ts";
import { readCollector, wantsTracing } from "../../src/engine/tracing/read-collector.ts";
import { openTracer } from "../../src/engine/tracing/tracer.ts";
import { createSecretFilter } from "../../src/secrets/create-filter.ts";
import { spawnOf, squadOf } from "../delegation/world.ts";
import { startCollector } from "../doubles/collector.ts";
import { call, MODEL_KEY } from "../support/cli.ts";
import { APPROVAL, KEY, PLAN, test } from "../support/hosted.ts";
import { git, scratch } from "../support/scratch.ts";

const TOKEN = "dummy-collector-token-77e1";

test("a project is one trace across runners", async ({ host }) => {
  const collector = await startCollector(onTestFinished);
  const env = { LOCAL_KEY: KEY, OTEL_EXPORTER_OTLP_ENDPOINT: collector.url };
  const repo = await host({ nodes: { plan: PLAN, approval: APPROVAL, review: PLAN } });
  await repo.start({ env });
  repo.alice.comment(1, "/approve");
  await repo.settle({ env });

  const job = ["  agent.execute", "    chat local:double", "    execute_tool finish"];
  expect(collector.tree()).toEqual(["project.run", ...job, "  gate.wait", ...job]);
  const runs = collector.spans.filter(({ name }) => name === "agent.execute");
  expect(runs[0].attributes).toMatchObject({ "gen_ai.agent.name": "project-thinker", "forgeline.node": "plan" });
  expect(runs[0].attributes["forgeline.run_url"]).not.toBe(runs[1].attributes["forgeline.run_url"]);
  expect(runs[0].resource["service.name"]).toBe("forgeline");
  expect(collector.requests[0].headers["content-type"]).toBe("application/x-protobuf");
  const stored = git(repo.github.gitDir, "grep", "-h", "traceparent:", "main").split("\n");
  expect(stored).toEqual(runs.map(({ trace, parent }) => `traceparent: 00-${trace}-${parent}-01`));
});

test("a failed schedule is a tree of spans and of files, with its children and no secret", async () => {
  const collector = await startCollector(onTestFinished);
  const refusal = { status: 400, body: { error: { message: `Bad ${MODEL_KEY} and ${TOKEN}` } } };
  const boss = [spawnOf("aide", "sync"), spawnOf("intern", "async"), call("readFile", { path: "gone.md" }), refusal];
  const settings = 'limits: { attempts: 1 }\nschedules: [{ id: nightly, cron: "@daily", bot: boss, task: Look. }]';
  const squad = await squadOf({ boss, aide: ["Helped."], intern: ["Me too."] }, { settings });
  await squad.ok("run");
  const record = "projects/_forgeline/schedules/nightly.md";
  squad.commit({ [record]: squad.read(record).replace(/^next: .*/m, "next: 2020-01-01T00:00:00.000Z") });
  const env = {
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.url}/v1/traces`,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_EXPORTER_OTLP_COMPRESSION: "gzip",
    OTEL_EXPORTER_OTLP_HEADERS: `authorization=Bearer%20${TOKEN}`,
    OTEL_SERVICE_NAME: "shop",
  };
  await squad.run(["dry-run", "--through"], { env });
  expect(collector.requests).toEqual([]);
  const { stdout, stderr } = await squad.run(["run"], { env });

  const tree = collector.tree();
  expect(tree).toHaveLength(collector.spans.length);
  expect(tree.slice(0, 2)).toEqual(["schedule.fire !", "  agent.execute !"]);
  expect(tree.filter((line) => line === "    agent.execute")).toHaveLength(2);
  expect(tree.filter((line) => line === "      chat local:small")).toHaveLength(2);
  expect(tree).toEqual(expect.arrayContaining(["    execute_tool readFile !", "    chat local:small !"]));
  const fire = collector.spans.find(({ name }) => name === "schedule.fire");
  expect(fire).toMatchObject({
    attributes: { "schedule.id": "nightly", "schedule.cron": "@daily", "schedule.source": "settings" },
    resource: { "service.name": "shop" },
    error: expect.stringContaining("Bad [redacted] and [redacted]"),
  });
  expect(collector.requests[0].headers.authorization).toBe(`Bearer ${TOKEN}`);
  const all = [...collector.requests.map(({ body }) => body), stdout, stderr, squad.git("log", "-p")].join();
  for (const secret of [TOKEN, MODEL_KEY]) expect(all).not.toContain(secret);
  expect(collector.requests.map(({ body }) => body).join()).not.toMatch(/Helped|BOT-boss/);

  const shown = await squad.run(["job", "show", fire.attributes["forgeline.job"], "--tree"]);
  expect(shown.stdout).toMatch(/^schedule\.fire nightly.*\n└─ ✗ agent\.execute nightly-\S+ +boss, failed/);
  expect(shown.stdout).toMatch(/✗ execute_tool readFile +gone\.md\n.*gone\.md/);
  expect(shown.stdout).toMatch(/├─ agent\.execute aide-\w+ +aide, completed/);
  expect(shown.stdout).toMatch(/agent\.execute intern-\w+ +intern, /);
  expect(shown.stdout).toContain("Bad [redacted] and [redacted]");
  const { events } = await squad.ok("logs", "--schedule", "nightly", "--type", "schedule,job_fail");
  expect(events.map(({ type }) => type)).toEqual(["schedule_modify", "schedule_fire", "job_fail", "schedule_complete"]);
});

test("the SDK is loaded only for a collector, whose refusal is one warning and fails nothing", async () => {
  const collector = await startCollector(onTestFinished);
  collector.refusal = 401;
  const squad = await squadOf({ boss: ["Done."] });
  // The SDK registers such a symbol as it loads.
  const probe = join(scratch(), "probe.cjs");
  writeFileSync(
    probe,
    'const real = Symbol.for; Symbol.for = (name) => { if (/^OpenTelemetry SDK/.test(name)) console.error("SDK loaded"); return real(name); };',
  );
  const spawn = (env) =>
    squad.run(["spawn", "boss", "Go.", "--sync"], { env: { NODE_OPTIONS: `-r ${probe}`, ...env } });

  expect((await spawn({ OTEL_EXPORTER_OTLP_ENDPOINT: "" })).stderr).not.toMatch(/SDK loaded|Spans/);
  const { code, stderr } = await spawn({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url });
  expect(code).toBe(0);
  expect(stderr).toContain("SDK loaded");
  expect(stderr.match(/Spans were not sent.*/g)).toEqual([expect.stringContaining(`${collector.url} failed: 401`)]);
});

test("a sampler keeps or drops a trace whole", async () => {
  const collector = await startCollector(onTestFinished);
  const sampling = { OTEL_TRACES_SAMPLER: "parentbased_traceidratio", OTEL_TRACES_SAMPLER_ARG: "0.5" };
  Object.assign(process.env, sampling);
  onTestFinished(() => {
    for (const name of Object.keys(sampling)) delete process.env[name];
  });
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url };
  const tracer = openTracer({ env, filter: createSecretFilter({}), onProgress: (said) => expect.fail(said.text) });
  for (let index = 0; index < 40; index++) {
    const root = spanBelow(undefined, index);
    for (const place of [spanBelow(root, "child", index), root])
      tracer.send({ name: place.parent ? "child" : "root", ...place, start: 2, end: 1, attributes: {} });
  }
  await tracer.flush();
  expect(collector.tree()).toHaveLength(collector.spans.length);
  expect(collector.tree().join()).toMatch(/^(root, {2}child,?){10,30}$/);
});

test("the standard switches turn it off, and a bad setting is named", () => {
  const on = { OTEL_EXPORTER_OTLP_ENDPOINT: "https://collector.test/otlp/" };
  const all = [on, { ...on, OTEL_SDK_DISABLED: "TRUE" }, { ...on, OTEL_TRACES_EXPORTER: "none" }, {}];
  expect(all.map(wantsTracing)).toEqual([true, false, false, false]);
  expect(readCollector(on).url).toBe("https://collector.test/otlp/v1/traces");
  expect(() => readCollector({ ...on, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" })).toThrow(/"grpc" is not supported/);
  expect(() => readCollector({ OTEL_EXPORTER_OTLP_ENDPOINT: "collector.test:4318" })).toThrow(/not an http/);
});

test("headers' values are secrets, unless they only say where spans are filed", () => {
  const { mask } = createSecretFilter({
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: "x-honeycomb-team=onlyletters, authorization=Basic%20ZHVtbXk6a2V5==",
    OTEL_EXPORTER_OTLP_HEADERS: "x-honeycomb-dataset=forgeline",
    OTEL_EXPORTER_OTLP_ENDPOINT: "https://me:dummy%2Fpass@collector.test",
  });
  expect(mask("onlyletters ZHVtbXk6a2V5== dummy/pass forgeline/quiz")).toBe(
    "[redacted] [redacted] [redacted] forgeline/quiz",
  );
});
