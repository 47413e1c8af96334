import type { FileView } from "../../workspace/workspaces.ts";
import type { Tool } from "../tool.ts";
import { readingTools } from "./reading-tools.ts";
import type { WriteRules } from "./write-rules.ts";
import { writingTools } from "./writing-tools.ts";

export function fileTools({ worktree, rules }: { worktree: FileView; rules: WriteRules }): Tool[] {
  return [...readingTools(worktree), ...writingTools(worktree.dir, rules)];
}
