import { expect, test } from "vitest";
import { writeRules } from "../../src/agent/tools/write-rules.ts";

const refusal = (write, path) =>
  writeRules({ write, isState: (file) => file.startsWith("projects/quiz/") }).refusal(path);

test.each([
  ".git",
  "vendor/lib/.GIT/config",
  ".g\u200cit/config",
  ".git./config",
  "GIT~1/config",
  ".GitHub/workflows/ci.yml",
  "src/../.github/x",
  "Projects/Quiz/project.md",
  "project\u017f/quiz/project.md",
  "../x",
  "/x",
])("%s is never writable", (path) => {
  expect(refusal(undefined, path)).toBeDefined();
  expect(refusal(["**", path], path)).toBeDefined();
});

test.each([
  ["forgeline.yml", "forgeline.yml"],
  ["bots/worker.md", "bots/**"],
  ["bots/worker.md", "{src,bots}/**"],
  ["docs/AGENTS.md", "**/AGENTS.md"],
  ["Claude.md", "Claude.md"],
  [".claude/settings.json", ".claude/"],
  [".mcp.json", "./.mcp.json"],
])("%s is writable only where a glob such as %s names it", (path, glob) => {
  expect(refusal([glob], path)).toBeUndefined();
  for (const write of [undefined, ["**"], ["**/*.md", "*.yml", "docs/**", "b*/**"], ["{docs/**,AGENTS.md}"]]) {
    expect(refusal(write, path)).toMatch(/"write" list names it/);
  }
});

test("other files follow the write list", () => {
  for (const path of ["src/bots/a.ts", ".gitignore", "projects/app/a.ts"])
    expect(refusal(undefined, path)).toBeUndefined();
  const write = ["src/**", "test", "!src/generated/**"];
  for (const path of ["src/.env.example", "test/a/b.ts"]) expect(refusal(write, path)).toBeUndefined();
  for (const path of ["README.md", "src/Generated/a.ts"]) expect(refusal(write, path)).toMatch(/outside this bot's/);
  expect(refusal([], "a")).toBeDefined();
});
