import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, newRepository, scratch } from "../support/scratch.ts";
import { releaseTo, shellOf } from "./world.ts";

const ROOT = join(import.meta.dirname, "../..");
const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

test("the README's dry run works from a git address, and so does the command that it suggests", async () => {
  const [source, dir, sh] = [scratch(), newRepository(), shellOf(scratch())];
  await releaseTo(source, sh);
  const [line] = /^npx <git address> dry-run\b.*/m.exec(read("README.md"));

  const output = await sh(dir, line.replace("<git address>", `git+file://${source}`));
  expect(output).toContain("nothing was changed");
  expect(git(dir, "status", "--porcelain")).toBe("");

  const [init] = /npx .* init$/m.exec(output);
  expect(await sh(dir, init)).toContain("bots/project-worker.md");
});

test("no page, template or example names a registry's package or an Action that is not ours", () => {
  const pages = ["docs", "templates", "bots", "examples"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((path) => /\.(md|ya?ml|mjs|sh)$|Dockerfile$/.test(path))
      .map((path) => join(folder, path)),
  );
  const byName = /\b(npx|bunx|dlx|(npm|pnpm|yarn) (i|install|add|exec))( -\S+)* (@[\w-]+\/)?forgeline\b.*/;
  const byAddress = /(uses: |github:|github\.com\/|ghcr\.io\/)[\w-]+\/forgeline\b.*/;
  const found = ["README.md", "CONTRIBUTING.md", ...pages].flatMap((page) =>
    [byName, byAddress].flatMap((pattern) => pattern.exec(read(page))?.[0] ?? []),
  );
  expect(found).toEqual([]);
});
