import * as v from "valibot";
import type { Tool, ToolResult } from "../../agent/tool.ts";
import { defineTool } from "../../agent/tools/define-tool.ts";
import { Failure } from "../../core/failure.ts";
import { fileUrl } from "../../github/text/links.ts";
import type { Agent, Conclusion, Desk } from "../agents/desk.ts";

export function peopleTools(desk: Desk, agent: Agent): Tool<Conclusion>[] {
  const { conversation, worktree, around } = desk;
  return [
    defineTool({
      name: "askHuman",
      description:
        "Asks a person what you cannot find out or decide. You pause, perhaps for days, and go on with the answer.",
      input: v.object({ question: v.pipe(v.string(), v.maxLength(8000)) }),
      run({ question }): ToolResult<Conclusion> {
        // Only a job of its own can wait. In a conversation the question is the reply, and a sync child's goes up.
        const isTalking = agent.role === "leader" && (conversation || desk.job?.cause === "chat");
        if (isTalking) return { kind: "end", value: { kind: "finished", outcome: "done", summary: question } };
        return { kind: "end", value: { kind: "suspended", on: agent.isSync ? "parent" : "person", question } };
      },
    }),
    defineTool({
      name: "sendFile",
      description: "Sends a file of the repository to the person.",
      input: v.object({ path: v.string(), caption: v.optional(v.string()) }),
      async run(file) {
        const path = file.path.replace(/^\.\//, "");
        if (conversation) {
          await conversation.sendFile({ ...file, path });
          return `Sent ${path}.`;
        }
        if (!(await worktree.files()).includes(path)) throw new Failure(`There is no file ${path} in the repository.`);
        const branch = (agent.writes && worktree.branch) || around.repository.defaultBranch;
        const where = around.forge ? fileUrl(around.forge.url, branch, path) : `${path} on ${branch}`;
        return `Files cannot be attached here. Put this in your answer: ${where}`;
      },
    }),
  ];
}
