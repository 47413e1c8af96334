import { equal } from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { parse } from "yaml";
import { startModelServer } from "../../test/doubles/model-server.ts";
import type { Bench, Figure } from "../case.ts";
import { cloneOf } from "../clone-of.ts";
import { install } from "../peers/install.ts";
import { runCli } from "../run-cli.ts";

const MOST_ADDED = 2500;
const LEAST_CACHED = 0.8;
const TURNS = 10;
const EXTRA_READS = ["README.md", "src/expenses.js", "package.json"].map((path) => ({
  tool: "readFile",
  input: { path },
}));

interface Request {
  system: string;
  turn: number;
  body: { tools: object[]; messages: object[] };
}

const count = (text: string): number => createRequire(`${install("tokenizer")}/`)("gpt-tokenizer").countTokens(text);

function filesIn(dir: string, prefix = ""): Record<string, string> {
  const paths = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [prefix + relative(dir, path), readFileSync(path, "utf8")]));
}

/** The demo's lifecycle, with its script played over HTTP. It gives each job's requests, by node. */
async function playDemo(bench: Bench): Promise<Map<string, Request[]>> {
  const demo = filesIn(join(bench.packageDir, "templates/demo"));
  const script = parse(demo["script.yaml"] ?? "").jobs.filter(({ node }, at, all) => all[at - 1]?.node !== node);
  const { turns } = script.find(({ node }) => node === "execute");
  turns.unshift(...EXTRA_READS.slice(0, TURNS - turns.length));

  const jobs = new Map<string, Request[]>();
  const model = await startModelServer((request: Request) => {
    if (request.turn === 0) jobs.set(script[jobs.size].node, []);
    const { node, turns } = script[jobs.size - 1];
    jobs.get(node)?.push(request);
    return { calls: [{ name: turns[request.turn].tool, input: turns[request.turn].input }] };
  });
  bench.onClose(model.close);
  const clone = cloneOf(bench, {
    ...filesIn(join(bench.packageDir, "templates/demo/files")),
    ...filesIn(join(bench.packageDir, "bots"), "bots/"),
    "forgeline.yml": `model: local:demo\nproviders: { local: { base_url: "${model.url}" } }\n`,
  });
  const cli = async (...args: string[]) => JSON.parse((await runCli(bench, clone, ...args, "--json")).stdout);
  await cli("project", "new", demo["goal.md"] ?? "");
  for (await cli("run"); jobs.size < script.length; await cli("run")) {
    await cli("approve", (await cli("status")).gates[0].id);
  }
  return jobs;
}

async function added(bench: Bench) {
  const jobs = [...(await playDemo(bench))].map(([node, [first]]) => {
    const { system, body } = first as Request;
    return { node, tokens: count(system) + count(JSON.stringify(body.tools)) };
  });
  const result = jobs.map(({ node, tokens }) => `${node} ${tokens.toLocaleString("en")}`).join(", ");
  return { result, isMet: jobs.every(({ tokens }) => tokens < MOST_ADDED) };
}

/** A cache serves the tools and messages at the start of a request that are the same as in the one before. */
async function cached(bench: Bench) {
  const requests = (await playDemo(bench)).get("execute") ?? [];
  equal(requests.length, TURNS);
  const inputs = requests.map(({ body }) => [body.tools, ...body.messages].map((part) => JSON.stringify(part)));
  const repeated = inputs.map((parts, at) => {
    const firstNew = parts.findIndex((part, index) => part !== inputs[at - 1]?.[index]);
    return parts.slice(0, firstNew);
  });
  const total = (all: string[][]) => all.flat().reduce((sum, part) => sum + count(part), 0);
  const share = total(repeated) / total(inputs);
  return { result: `${(share * 100).toFixed(0)}%`, isMet: share > LEAST_CACHED };
}

export default [
  { name: "Tokens of system prompt and tools, for each of the demo's jobs", aim: "under 2,500", measure: added },
  { name: "Input tokens that a cache can serve, in a job of ten turns", aim: "over 80%", measure: cached },
] satisfies Figure[];
