import { modelFacts } from "../../agent/models/model-facts.ts";
import type { Job } from "../../core/records.ts";
import type { GitRepository } from "../../store/git/git-repository.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { gitWorkspaces } from "../../workspace/git-workspaces.ts";
import { modelFor } from "../agents/model-for.ts";
import { systemPromptOf } from "../agents/system-prompt-of.ts";
import { assignmentOf } from "../jobs/assignment.ts";

/** With no key there may be no telling which model will run. The window only decides where huge reports are cut. */
const USUAL_WINDOW = 200_000;

/** The prompt that a job would get, from the branches that are at hand. */
export async function previewPrompt(repository: GitRepository, job: Job, snapshot: Snapshot, env: NodeJS.ProcessEnv) {
  const { bot, role, ending, branch, writes, prompt } = assignmentOf(job, snapshot);
  const { settings } = snapshot.definitions;
  const choice = modelFor(bot, settings, env);
  const facts = choice.kind === "chosen" ? await modelFacts(choice, settings) : undefined;
  const contextWindow = facts?.contextWindow ?? USUAL_WINDOW;
  // No custom tool is loaded, since a dry run runs none of the user's code.
  const tools = bot.tools.map((name) => ({ name, description: "" }));
  const system = await systemPromptOf(snapshot, { bot, role, tools, ending: ending === "finish" ? ending : "reply" });

  if (!branch || !(await repository.tip(branch)))
    return { system, prompt: await prompt({ changed: [], conflicts: [], contextWindow }) };
  const offline = gitWorkspaces({ ...repository, fetch: async () => {} });
  const worktree = await offline.open({ branch, onConflict: writes ? "keep" : "skip", isState: snapshot.isState });
  try {
    return {
      system,
      prompt: await prompt({ changed: await worktree.changes("branch"), conflicts: worktree.conflicts, contextWindow }),
    };
  } finally {
    await worktree.close();
  }
}
