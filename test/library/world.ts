import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { startModelServer } from "../doubles/model-server.ts";
import { PACKAGE, scratch, writeFiles } from "../support/scratch.ts";

export const library = await import(pathToFileURL(join(PACKAGE, "dist/index.js")).href);

export const KEY = "dummy-openrouter-key";

export const AGENTS = {
  "agents/leader.md": "---\nname: Leader\ndescription: Leads.\n---\nYou lead.\n",
  "agents/helper.md": "---\nname: Helper\ndescription: Helps.\n---\nYou help.\n",
};

export function folderWith(files = {}) {
  const dir = scratch();
  writeFiles(dir, { ...AGENTS, ...files });
  return dir;
}

/** Makes `import "forgeline"` work in `dir`, with nothing else installed. */
export function install(dir) {
  mkdirSync(join(dir, "node_modules"));
  symlinkSync(PACKAGE, join(dir, "node_modules/forgeline"));
}

/** A model on loopback. Each request also has `said`, the last message's text, and `isResult` if that is a tool's. */
export async function modelThat(reply) {
  const model = await startModelServer((request) => {
    const { role, content } = request.body.messages.at(-1);
    const said = Array.isArray(content) ? content.map(({ text }) => text).join("\n") : content;
    return reply(Object.assign(request, { said, isResult: role === "tool" }));
  });
  onTestFinished(model.close);
  return model;
}

/** A started leader on OpenRouter's protocol. `out` holds what it has delivered. */
export async function startLeader(rootDir, model, options = {}) {
  const llm = new library.OpenRouterLlm({ apiKey: KEY, baseURL: model.url });
  const leader = await library.forge({ rootDir, llm, model: "acme/small", ...options });
  const world = { leader, out: [], receive: undefined, texts: () => world.out.map(({ content }) => content) };
  leader.onMessage((receive) => Object.assign(world, { receive })).sendMessage((message) => world.out.push(message));
  onTestFinished(() => leader.stop());
  await leader.start();
  return world;
}
