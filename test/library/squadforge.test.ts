import { cpSync, existsSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { call } from "../support/cli.ts";
import { eventually } from "../support/eventually.ts";
import { commitFiles, git, scratch, writeFiles } from "../support/scratch.ts";
import { folderWith, KEY, modelThat, startLeader } from "./world.ts";

const CORPUS = resolve(import.meta.dirname, "../../../shared/corpus/squadforge");

const tool = (name, code) =>
  `import fs from "node:fs";\nexport default { name: "${name}", parameters: { type: "object" }, execute: (args, { runtime }) => ${code} };\n`;
const start = (type) => call("subagent_start", { type, prompt: `Go, ${type}` });
const isChild = ({ tools }) => tools.includes("ask_main_agent");

test.skipIf(!existsSync(CORPUS)).for(["outside", "inside"])("Squadforge's own example runs %s git", async (where) => {
  const dir = scratch();
  cpSync(CORPUS, dir, { recursive: true });
  writeFiles(dir, {
    "package.json": '{ "type": "module" }',
    "project/sum.js": "a - b",
    "tools/files/list.js": tool("list_project_files", 'fs.readdirSync(runtime.rootDir + "/project")'),
    "tools/files/read.js": tool("read_project_file", 'fs.readFileSync(runtime.rootDir + "/project/sum.js", "utf8")'),
    "tools/check.js": tool("run_project_check", "({ passed: false })"),
  });
  if (where === "inside") {
    git(dir, "init", "-q", "-b", "main");
    commitFiles(dir, {}, "Start");
  }
  const model = await modelThat((request) => {
    const { said, isResult, results, tools, system } = request;
    if (isChild(request)) {
      const own = tools.filter((name) => name.includes("project"));
      return own[results.length] ? call(own[results.length], {}) : { text: `Found ${results.join(" and ")}` };
    }
    if (said === "Debug it") return call("read_file", { path: /\((skills\/.+?)\)/.exec(system)[1] });
    if (said.includes("# Research Report Skill")) return start("researcher");
    if (isResult) return { text: "Working." };
    if (said.includes('Found ["sum.js"] and a - b')) return start("builder");
    return { text: said.includes('Found {"passed":false}') ? "It subtracts." : said };
  });
  const { receive, texts } = await startLeader(dir, model);
  await receive({ sessionId: "a", content: "Debug it" });
  await eventually(() => expect(texts()).toEqual(["Working.", "Working.", "It subtracts."]));

  const [first] = model.requests;
  const builtIn = ["get_datetime", "read_file", "send_file", "subagent_chat", "subagent_list", "subagent_start"];
  expect(first.tools.toSorted()).toEqual(builtIn);
  expect(first.system).toMatch(/You are the leader[\s\S]*- researcher: Inspects[\s\S]*- subagent_start: /);
  expect(first.headers.authorization).toBe(`Bearer ${KEY}`);
  expect(new Set(model.requests.map(({ body }) => body.model))).toEqual(new Set(["x-ai/grok-4.1-fast"]));
  expect(model.requests.find(isChild).system).toMatch(/^# Subagent Instructions/);
  if (where === "outside") return;
  expect([git(dir, "log", "--all", "--format=%s"), git(dir, "status", "--porcelain")]).toEqual(["Start", ""]);
});

test("a child's question wakes its leader, whose answer lets it finish", async () => {
  const model = await modelThat((request) => {
    const { said, isResult } = request;
    if (isChild(request))
      return said.includes("Blue") ? { text: "Painted blue." } : call("ask_main_agent", { question: "Which colour?" });
    const subagent_id = /helper-\w+/.exec(said)?.[0];
    if (said === "Paint") return start("helper");
    if (isResult)
      return { text: said.startsWith("Sent") ? "Answered." : `Started ${Object.keys(JSON.parse(said))[0]}` };
    if (said.includes("Which colour?")) return call("subagent_chat", { subagent_id, prompt: "Blue" });
    return { text: said.includes("Painted blue.") ? "It is blue." : said };
  });
  const { receive, texts } = await startLeader(folderWith(), model);
  await receive({ sessionId: "a", content: "Paint" });
  await eventually(() => expect(texts()).toEqual(["Started subagent_id", "Answered.", "It is blue."]));
  expect(model.requests[0].body.model).toBe("acme/small");
});

test("a child that a stop interrupted finishes after the restart, and its leader is woken once", async () => {
  let isRestarted = false;
  const model = await modelThat((request) => {
    if (isChild(request)) return isRestarted ? { text: "Finished late." } : new Promise(() => {});
    if (request.said === "Go") return start("helper");
    return { text: request.said.includes("Finished late.") ? "It is done." : "Noted." };
  });
  const dir = folderWith();
  const first = await startLeader(dir, model);
  await first.receive({ sessionId: "a", content: "Go" });
  await eventually(() => expect(model.requests.some(isChild)).toBe(true));
  await first.leader.stop();

  isRestarted = true;
  const second = await startLeader(dir, model);
  await eventually(() => expect(second.out).toMatchObject([{ sessionId: "a", content: "It is done." }]));
  await second.leader.stop();
  const third = await startLeader(dir, model);
  await third.receive({ sessionId: "a", content: "Thanks" });
  expect([first.texts(), third.texts()]).toEqual([["Noted."], ["Noted."]]);
});

test("a child whose key is refused is reported, and tried again at the next start", async () => {
  let isMended = false;
  const model = await modelThat((request) => {
    if (isChild(request)) return isMended ? { text: "Made it." } : { status: 401 };
    return request.said === "Go" ? start("helper") : { text: request.said };
  });
  const dir = folderWith();
  const first = await startLeader(dir, model);
  await first.receive({ sessionId: "a", content: "Go" });
  await eventually(() => expect(first.texts()[1]).toContain("cannot start"));
  await first.leader.stop();
  isMended = true;
  const second = await startLeader(dir, model);
  await eventually(() => expect(second.texts().join()).toContain("Made it."));
});

test("a module may have a built-in tool's name, and learns whose message it serves", async () => {
  const dir = folderWith({
    "agents/leader.md": "---\nallowed_tools: [write_file, bash]\n---\nYou lead.\n",
    "tools/write.mjs": 'export default { name: "write_file", execute: (_, { sessionId }) => "For " + sessionId };',
  });
  const model = await modelThat(({ said, isResult }) => (isResult ? { text: said } : call("write_file", {})));
  const { leader } = await startLeader(dir, model);
  expect((await leader.send("Write", { sessionId: "a" })).response).toBe("For a");
  expect(model.requests[0].tools).not.toContain("bash");
});

test("a finished child expires after sessionTtlMs", async () => {
  const model = await modelThat((request) => {
    const { said, isResult } = request;
    if (isChild(request) || isResult) return { text: said };
    if (said === "Go") return start("helper");
    return call("subagent_chat", { subagent_id: /helper-\w+/.exec(said)[0], prompt: "More" });
  });
  const { receive, texts } = await startLeader(folderWith(), model, { sessionTtlMs: 0 });
  await receive({ sessionId: "a", content: "Go" });
  await eventually(() => expect(texts()[1]).toContain("has expired"));
});

test("a leader and a child that keep each other talking are stopped, and the person hears the last news", async () => {
  const model = await modelThat((request) => {
    const { said, isResult } = request;
    if (isChild(request) || isResult) return { text: "Again." };
    if (said === "Go") return start("helper");
    return call("subagent_chat", { subagent_id: /helper-\w+/.exec(said)[0], prompt: "More" });
  });
  const { receive, texts } = await startLeader(folderWith(), model);
  await receive({ sessionId: "a", content: "Go" });
  await eventually(() => expect(texts().at(-1)).toMatch(/^Job helper-\w+ is completed/));
  expect(texts()).toHaveLength(12);
});
