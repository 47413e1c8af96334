import { Failure } from "../core/failure.ts";
import { runGit } from "./run-git.ts";
import { stateBranchWorkflow } from "./workflow-files.ts";

export const STATE_WORKFLOW = ".github/workflows/forgeline-state.yml";

/** Creates the branch locally, with no parent, unless it exists here or on origin. Says where it now is. */
export function ensureStateBranch(root: string, branch: string, statePath: string): "local" | "origin" {
  const ref = `refs/heads/${branch}`;
  const exists = (name: string) => runGit(root, ["show-ref", "--verify", "--quiet", name]).ok;
  if (exists(`refs/remotes/origin/${branch}`)) return "origin";
  if (runGit(root, ["ls-remote", "--exit-code", "origin", ref]).ok) return "origin";
  if (exists(ref)) return "local";

  const readme = `# Forgeline's state

This branch holds Forgeline's projects, reports, gates and jobs, under \`${statePath}/\`. The bots and \`forgeline.yml\`
are on the default branch.

You may edit these files and push. Do not merge this branch, rewrite its history or protect it from pushes.
`;
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = [
    `commit ${ref}\ncommitter Forgeline <forgeline@localhost> now\n${data("Start Forgeline's state branch\n")}`,
    `M 100644 inline README.md\n${data(readme)}`,
    `M 100644 inline ${STATE_WORKFLOW}\n${data(stateBranchWorkflow(branch))}`,
  ];
  const { ok, error } = runGit(root, ["fast-import", "--quiet", "--date-format=now"], commit.join(""));
  if (!ok) throw new Failure(`Could not create the branch "${branch}". Fix this, then run init again:\n${error}`);
  return "local";
}
