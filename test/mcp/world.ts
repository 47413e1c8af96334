import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { MODEL_KEY } from "../support/cli.ts";
import { GIT_ENV, PACKAGE, scratch } from "../support/scratch.ts";

/** The SDK's client, talking to `forgeline mcp` started in `dir`. */
export async function connect(dir: string, { flags = [], packageDir = PACKAGE, options = {} } = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const env = { ...GIT_ENV, HOME: scratch(), MODEL_KEY };
  const args = [join(packageDir, "dist/cli.js"), "mcp", ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: dir, env }));
  onTestFinished(() => client.close());

  /** A tool's document, once its two forms and its error flag are seen to agree. */
  async function call(name: string, input = {}, requestOptions = {}) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input }, requestOptions);
    const document = JSON.parse(content[0].text);
    expect(structuredContent).toEqual(document);
    expect(isError).toBe(document.exit_code !== 0);
    return document;
  }
  return { client, call, names: async () => (await client.listTools()).tools.map(({ name }) => name) };
}
