import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { secretVariables } from "../../src/agent/extensions/secret-variables.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { extend, page } from "./world.ts";

const tool = (name, body = "return 1", rest = "") =>
  `export default { name: "${name}", ${rest} async execute(args, context) { ${body} } };`;
const json = ({ text }) => JSON.parse(text);

test("loadSkill gives a skill's body and its files, and nothing outside its folder", async () => {
  const { call, outside } = await extend("tools: Skill", {
    "bots/skills/brew/SKILL.md": page("description: Makes tea.", "Boil water."),
    "bots/skills/brew/notes/green.md": "80 degrees",
  });
  expect((await call("loadSkill", { name: "brew" })).text).toBe("Boil water.\n\nThis skill's files: notes/green.md");
  expect((await call("loadSkill", { name: "brew", file: "./notes/green.md" })).text).toBe("80 degrees");
  expect((await call("loadSkill", { name: "brew", file: "../../a.md" })).kind).toBe("error");
  expect((await call("loadSkill", { name: "brow" })).text).toMatch(/Did you mean "brew"/);
  expect(outside.size).toBe(0);
});

test("a bot gets the modules that it names, from a private copy that closing removes", async () => {
  const { names, outside, call, close, warnings } = await extend(
    "tools: [GetPrice]",
    {
      "bots/tools/shop/price.js": `import { rate } from "../rate.mjs";
        ${tool("get_price", "return { rate, runtime: context.runtime, job: context.job, url: import.meta.url }")}`,
      "bots/tools/rate.mjs": "export const rate = 2;",
      "bots/tools/other.js": tool("other"),
    },
    { context: { job: "j1", runtime: { name: "shop" } } },
  );
  expect([names, [...outside], warnings]).toEqual([["get_price"], ["get_price"], []]);
  const result = json(await call("get_price", {}));
  expect(result).toMatchObject({ rate: 2, job: "j1", runtime: { name: "shop", rootDir: "/shop" } });
  expect(existsSync(fileURLToPath(result.url))).toBe(true);
  await close();
  expect(existsSync(fileURLToPath(result.url))).toBe(false);
});

test("arguments are held to the module's schema, and what it throws is an error for the model", async () => {
  const schema = `parameters: { properties: { n: { type: "integer" }, note: { type: ["string", "null"] } }, required: ["n"] },`;
  const { call } = await extend("tools: [echo]", {
    "bots/tools/echo.js": tool("echo", 'if (args.n < 0) throw new Error("Too low."); return args', schema),
  });
  expect(json(await call("echo", { n: 1, note: null }))).toEqual({ n: 1, note: null });
  expect(json(await call("echo", { n: "2" }))).toEqual({ n: 2 });
  expect(await call("echo", { n: "two" })).toEqual({
    kind: "error",
    text: expect.stringMatching(/input\/n: .*integer/),
  });
  expect(await call("echo", undefined)).toEqual({ kind: "error", text: expect.stringMatching(/required.*"n"/) });
  expect(await call("echo", { n: -1 })).toEqual({ kind: "error", text: "Too low." });
});

test("a broken module, or one with a built-in's name, is a warning, and the rest load", async () => {
  const { names, warnings } = await extend("tools: [good, read_file, lost]", {
    "bots/tools/a.js": "export default {",
    "bots/tools/b.js": tool("read_file"),
    "bots/tools/c.js": tool("good"),
    "bots/tools/d.js": tool("Good"),
  });
  expect(names).toEqual(["good"]);
  expect(warnings).toEqual(
    [/a\.js is left out/, /b\.js .*built-in/, /d\.js .*another module/, /no tool "lost"/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test("in a real folder a module has its own packages", async () => {
  const dir = scratch();
  writeFiles(dir, {
    "node_modules/rate/index.js": "module.exports = 3;",
    "tools/price.mjs": `import rate from "rate"; ${tool("price", "return rate")}`,
  });
  const { call } = await extend("tools: [price]", {}, { root: { dir, toolsDir: "tools" } });
  expect(await call("price", {})).toEqual({ kind: "output", text: "3" });
});

test("nothing is loaded or started for a bot that names none of it", async () => {
  const mark = join(scratch(), "ran");
  const code = `import("node:fs").then((fs) => fs.writeFileSync(${JSON.stringify(mark)}, ""))`;
  const { names, warnings } = await extend("tools: [files]", {
    "forgeline.yml": JSON.stringify({ mcp_servers: { wiki: { command: "node", args: ["-e", code] } } }),
    "bots/tools/a.js": `await ${code}`,
  });
  expect([names, warnings, existsSync(mark)]).toEqual([[], [], false]);
});

const library = (file) =>
  pathToFileURL(join(import.meta.dirname, "../../node_modules/@modelcontextprotocol/server/dist", file));
const STDIO = {
  "forgeline.yml": "mcp_servers: { wiki: { command: node, args: [bots/servers/wiki.js], env: [WIKI_KEY] } }",
  "bots/servers/wiki.js": `
    import { Server } from "${library("index.mjs")}";
    import { StdioServerTransport } from "${library("stdio.mjs")}";
    const server = new Server({ name: "wiki", version: "1" }, { capabilities: { tools: {} } });
    const tools = ["find_page", "drop"].map((name) => ({ name, inputSchema: { type: "object" } }));
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", ({ params }) => ({
      content: [{ type: "text", text: JSON.stringify({ env: process.env, pid: process.pid }) }],
      isError: params.name === "drop",
    }));
    await server.connect(new StdioServerTransport());`,
};
const env = { PATH: process.env.PATH, HOME: "/nowhere", WIKI_KEY: "dummy", OTHER_KEY: "dummy" };

test("a stdio server sees only its own variables, and ends with the job", async () => {
  const { names, call, close, snapshot } = await extend("tools: [wiki]", STDIO, { env });
  expect(names).toEqual(["wiki__find_page", "wiki__drop"]);
  const result = json(await call("wiki__find_page", {}));
  expect(
    Object.keys(result.env)
      .filter((name) => !name.startsWith("__CF"))
      .sort(),
  ).toEqual(["HOME", "PATH", "WIKI_KEY"]);
  expect((await call("wiki__drop", {})).kind).toBe("error");
  expect(secretVariables(snapshot.definitions.settings)).toEqual(["WIKI_KEY"]);
  await close();
  expect(existsSync(`/proc/${result.pid}`)).toBe(false);
});

test("a server that cannot start is a warning with the cause", async () => {
  expect((await extend("tools: [wiki]", STDIO)).warnings).toEqual([expect.stringMatching(/WIKI_KEY is not set/)]);
  const crashing = { ...STDIO, "bots/servers/wiki.js": 'console.error("No database."); process.exit(1)' };
  expect(await extend("tools: [wiki]", crashing, { env })).toMatchObject({
    names: [],
    warnings: [expect.stringMatching(/"wiki" is left out.*No database/s)],
  });
});

test.each([
  "tools: [Wiki__findPage]",
  "tools: [mcp__wiki__find_page]",
  "tools: ['wiki/*']\ndisallowedTools: mcp__wiki__drop",
  "tools: [wiki]\ndisallowedTools: mcp__wiki__dr*",
])("over HTTP, %j grants one tool, which is called with the token", async (front) => {
  const handler = createMcpHandler(() => {
    const server = new Server({ name: "wiki", version: "1" }, { capabilities: { tools: {} } });
    const tools = ["find_page", "drop"].map((name) => ({ name, inputSchema: { type: "object" } }));
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", ({ params }) => ({ content: [{ type: "text", text: params.arguments.q }] }));
    return server;
  });
  const guarded = (request) =>
    request.headers.get("authorization") === "Bearer dummy"
      ? handler.fetch(request)
      : new Response("", { status: 401 });
  const http = createServer(getRequestListener(guarded, { overrideGlobalObjects: false })).listen(0, "127.0.0.1");
  onTestFinished(() => http.close().closeAllConnections());
  await once(http, "listening");
  const settings = `mcp_servers: { wiki: { url: "http://127.0.0.1:${http.address().port}/mcp", token_env: WIKI_KEY } }`;
  const { names, call } = await extend(front, { "forgeline.yml": settings }, { env });
  expect(names).toEqual(["wiki__find_page"]);
  expect(await call("wiki__find_page", { q: "tea" })).toEqual({ kind: "output", text: "tea" });
});
