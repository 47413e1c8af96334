import { onTestFinished } from "vitest";
import { openExtensions } from "../../src/agent/extensions/open-extensions.ts";
import { memoryRepository } from "../../src/store/memory-repository.ts";
import { snapshotReader } from "../../src/store/snapshot.ts";

export const page = (front, body = "Be brief.") => `---\n${front}\n---\n${body}\n`;

export async function snapshotOf(files) {
  const repository = memoryRepository();
  const texts = new Map(Object.entries(files).map(([path, text]) => [path, { text }]));
  await repository.publish([{ branch: "main", to: await repository.commit({ message: "Start", files: texts }) }]);
  return snapshotReader(repository)({ fetch: false });
}

/** The extensions of a bot whose front matter is `front`. */
export async function extend(front, files, overrides = {}) {
  const snapshot = await snapshotOf({ ...files, "bots/a.md": page(front) });
  const { definitions, defined, readDefinition } = snapshot;
  const warnings = [];
  const { signal } = new AbortController();
  const extensions = await openExtensions({
    definitions,
    defined,
    readDefinition,
    bot: definitions.bots.get("a"),
    rootDir: "/shop",
    env: { PATH: process.env.PATH },
    signal,
    warn: (text) => warnings.push(text),
    ...overrides,
  });
  onTestFinished(extensions.close);
  const call = (name, input) => extensions.tools.find((tool) => tool.name === name).execute(input, signal);
  return { ...extensions, names: extensions.tools.map(({ name }) => name), warnings, call, snapshot };
}
