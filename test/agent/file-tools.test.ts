import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { estimateTokens } from "../../src/agent/loop/text-size.ts";
import { datetimeTool } from "../../src/agent/tools/datetime.ts";
import { fileTools } from "../../src/agent/tools/file-tools.ts";
import { finishTool } from "../../src/agent/tools/finish.ts";
import { writeRules } from "../../src/agent/tools/write-rules.ts";
import { git, newRepository, scratch, writeFiles } from "../support/scratch.ts";

function world(files) {
  const dir = newRepository(files);
  const worktree = {
    dir,
    files: async () => git(dir, "ls-files", "-co", "--exclude-standard").split("\n"),
    diff: async (_, paths = []) => git(dir, "diff", "main", "--", ...paths),
  };
  const rules = writeRules({ write: undefined, isState: (path) => path.startsWith("projects/") });
  const tools = fileTools({ worktree, rules });
  const call = (name, input) => tools.find((tool) => tool.name === name).execute(input, new AbortController().signal);
  return {
    dir,
    tools,
    read: (path) => readFileSync(join(dir, path), "utf8"),
    link: (path, target) => symlinkSync(target, join(dir, path)),
    async ok(name, input = {}) {
      const result = await call(name, input);
      expect(result).toMatchObject({ kind: "output" });
      return result.text;
    },
    refuses: async (name, input, reason) =>
      expect(await call(name, input)).toEqual({ kind: "error", text: expect.stringMatching(reason) }),
  };
}

test("files are written, moved, listed, searched, compared and deleted", async () => {
  const { ok, refuses } = world({ "a.md": "Old\n", "src/b.ts": "let b;\n", "srcs/c.ts": "" });
  await ok("writeFile", { path: "new/deep/d.ts", content: "one\nLet d;\n" });
  await ok("moveFile", { from: "new/deep/d.ts", to: "src/lib/d.ts" });
  await refuses("moveFile", { from: "a.md", to: "src/b.ts" }, /already exists/);
  await refuses("writeFile", { path: "a.md/x", content: "" }, /cannot be made/);
  expect(await ok("listFiles", { path: "src/" })).toBe("src/b.ts\nsrc/lib/d.ts");
  expect(await ok("listFiles", { glob: "*.md" })).toBe("a.md");
  expect(await ok("searchFiles", { pattern: "^let", ignoreCase: true })).toBe(
    "src/b.ts:1: let b;\nsrc/lib/d.ts:2: Let d;",
  );
  await ok("deleteFile", { path: "a.md" });
  expect(await ok("diff", { path: "a.md" })).toContain("-Old");
  expect(await ok("diff", { path: "src" })).toBe("No changes.");
});

test("a long file is read in pages, and a binary one not at all", async () => {
  const { ok, refuses } = world({ a: "1\n2\n3\n", big: `${"x".repeat(99)}\n`.repeat(1000), bin: "a\0b" });
  expect(await ok("readFile", { path: "a" })).toBe("1\n2\n3\n");
  expect(await ok("readFile", { path: "a", offset: 2, limit: 1 })).toBe("2\n[Lines 2-2 of 3. Go on with offset 3.]");
  expect(await ok("readFile", { path: "big" })).toMatch(/offset 401\.\]$/);
  expect(await ok("searchFiles", { pattern: "x" })).toMatch(/big:100: x+\n\[More matches/);
  await refuses("readFile", { path: "bin" }, /binary/);
  await refuses("readFile", { path: "nope" }, /does not exist/);
});

test("an edit changes only the text that it names, and keeps the line ends", async () => {
  const { ok, refuses, read } = world({ crlf: "\ufeffa(\r\nb\r\nb\r\n", latin: Buffer.from("caf\xe9", "latin1") });
  await ok("editFile", { path: "crlf", oldText: "a(\nb", newText: "$&\nc\nb" });
  expect(read("crlf")).toBe("\ufeff$&\r\nc\r\nb\r\nb\r\n");
  await refuses("editFile", { path: "crlf", oldText: "b", newText: "" }, /occurs 2 times/);
  await refuses("editFile", { path: "crlf", oldText: "z", newText: "" }, /is not in/);
  await refuses("editFile", { path: "latin", oldText: "c", newText: "" }, /not UTF-8/);
  await ok("editFile", { path: "crlf", oldText: "b\n", newText: "", replaceAll: true });
  expect(read("crlf")).toBe("\ufeff$&\r\nc\r\n");
});

test("an edit may quote a long passage", async () => {
  const text = "const total = sum(items);\n".repeat(4000);
  const { ok, read } = world({ a: `${text}end` });
  await ok("editFile", { path: "a", oldText: text, newText: "" });
  expect(read("a")).toBe("end");
});

test("protected files cannot be changed directly, through .., through a link or in another case", async () => {
  const { dir, refuses, link } = world({
    "bots/me.md": "x",
    "projects/p/gate.md": "x",
    ".github/ci.yml": "x",
    "src/a": "x",
  });
  link("src/state", "../projects");
  link("src/me", "../bots/me.md");
  const before = git(dir, "status", "--porcelain");
  const reason = /no bot may|only if/;
  for (const path of ["bots/me.md", "src/../.github/ci.yml", "src/state/p/gate.md", "src/state/new/x", "BOTS/me.md"]) {
    await refuses("writeFile", { path, content: "y" }, reason);
    await refuses("editFile", { path, oldText: "x", newText: "y" }, reason);
    await refuses("moveFile", { from: "src/a", to: path }, reason);
    await refuses("moveFile", { from: path, to: "src/b" }, reason);
    await refuses("deleteFile", { path }, reason);
  }
  await refuses("writeFile", { path: "src/me", content: "y" }, reason);
  expect(git(dir, "status", "--porcelain")).toBe(before);
});

test("nothing outside the worktree, in .git or special is opened", async () => {
  const outside = scratch();
  writeFiles(outside, { note: "private" });
  const { dir, ok, refuses, link } = world({ a: "x" });
  link("out", outside);
  link("note", join(outside, "note"));
  link("dangling", join(outside, "new"));
  link("config", ".git/config");
  link("loop", "loop");
  execFileSync("mkfifo", [join(dir, "pipe")]);
  for (const path of [
    join(outside, "note"),
    "out/note",
    "note",
    "dangling",
    "dangling/x",
    "loop",
    "config",
    ".git/config",
    "pipe",
  ]) {
    const reason = /outside|nowhere|\.git|not a regular/;
    await refuses("readFile", { path }, reason);
    await refuses("writeFile", { path, content: "y" }, reason);
  }
  expect(await ok("searchFiles", { pattern: "private|core" })).toBe("No matches.");
  await ok("deleteFile", { path: "note" });
  expect(existsSync(join(dir, "note"))).toBe(false);
  expect(readdirSync(outside)).toEqual(["note"]);
});

test("a pattern that is invalid or backtracks without end is an error", async () => {
  const { refuses } = world({ a: `${"a".repeat(60)}!` });
  await refuses("searchFiles", { pattern: "(" }, /Invalid regular expression/);
  await refuses("searchFiles", { pattern: "^(a+)+$" }, /takes too long/);
});

test("the schemas of all the tools leave room for a system prompt", () => {
  expect(estimateTokens([...world().tools, datetimeTool, finishTool({ branches: [] })])).toBeLessThan(1300);
});
