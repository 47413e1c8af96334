import type { Worktree } from "../../workspace/workspaces.ts";
import type { Tool } from "../tool.ts";
import { readingTools } from "./reading-tools.ts";
import type { WriteRules } from "./write-rules.ts";
import { writingTools } from "./writing-tools.ts";

export function fileTools({ worktree, rules }: { worktree: Worktree; rules: WriteRules }): Tool[] {
  return [...readingTools(worktree), ...writingTools(worktree.dir, rules)];
}
