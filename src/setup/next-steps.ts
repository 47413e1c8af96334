import type { Settings } from "../core/definitions.ts";
import { shellWord } from "../core/shell-word.ts";
import { commandFor } from "./choose-action.ts";
import { neededKeys } from "./model-keys.ts";
import { runGit } from "./run-git.ts";
import { type ActionSource, isPinned } from "./workflow-files.ts";

export interface Situation {
  root: string;
  /** Every file that Forgeline needs, whether this run wrote it or not. */
  paths: string[];
  /** Workflow files that were kept although init would now write them otherwise. */
  differing: string[];
  /** Lines that were asked for, and that the kept forgeline.yml lacks. */
  missingSettings: string[];
  /** AGENTS.md could not take the lines for agents. */
  skippedNotes: boolean;
  settings: Settings;
  source: ActionSource;
  defaultBranch: string;
  protectedBranch: boolean;
  unpushedStateBranch?: string;
}

/** Each step is a sentence. Any further lines are shell commands, to be run as they stand. */
export function nextSteps(situation: Situation): string[] {
  const { settings, source, unpushedStateBranch } = situation;
  const [key, ...otherKeys] = neededKeys(settings);
  const hasOrigin = runGit(situation.root, ["remote", "get-url", "origin"]).ok;
  const steps = [
    ...situation.missingSettings.map((line) => `forgeline.yml was kept as it is. Set this in it: ${line}`),
    ...situation.differing.map(
      (path) =>
        `${path} was kept, and differs from what init would write. To replace it, delete it and run init again.`,
    ),
    situation.skippedNotes &&
      `AGENTS.md was left alone, as it is not UTF-8 markdown in this repository. Point your agents to this:\n${commandFor(source)} skill list`,
    (settings.setup || settings.check) &&
      "Look over setup and check in forgeline.yml. The programs that they call must be on the runner.",
    source.kind === "address" &&
      `The workflows run ${source.uses}. If this repository cannot read that one, delete them and run init with --action copy.`,
    source.kind === "address" &&
      !isPinned(source.uses) &&
      "A tag or branch can be moved, and the Action sees your keys: put a full commit id after its @ when you can.",
    !hasOrigin && "Create the repository on GitHub, as the remote origin:\ngh repo create --private --source .",
    unpushedStateBranch &&
      `Push the state branch, and leave it out of your branch protection:\ngit push origin ${shellWord(unpushedStateBranch)}`,
    // After the state branch, or a first run could start that branch without its workflow.
    ...commitStep(situation),
    key &&
      `Add your model key under Settings > Secrets and variables > Actions${otherKeys.length > 0 ? ` (${otherKeys.join(", ")} work too)` : ""}, or run:\ngh secret set ${key}`,
    'Under Settings > Actions > General, turn on "Allow GitHub Actions to create and approve pull requests". Without it, Forgeline gives you a link to open each one yourself.',
    `Check it all, at no cost:\nGH_TOKEN=$(gh auth token) ${commandFor(source)} doctor`,
    'Start a project from Actions > Forgeline > Run workflow, or run:\ngh workflow run forgeline.yml -f goal="Describe the change you want"',
    !hasOrigin &&
      `Or do without GitHub: commit the files, ${key ? `set ${key} in your shell, ` : ""}and run:\n${commandFor(source)} project new "Describe the change you want"\n${commandFor(source)} run`,
  ];
  return steps.filter((step): step is string => Boolean(step));
}

function commitStep({ root, paths, defaultBranch, protectedBranch }: Situation): string[] {
  const status = (path: string) => runGit(root, ["status", "--porcelain", "--ignored", "-uall", "--", path]).output;
  const pending = paths.map((path) => ({ path, status: status(path) })).filter(({ status }) => status !== "");
  if (pending.length === 0) return [];
  const force = pending.some(({ status }) => /^!!/m.test(status)) ? "--force " : "";
  const commit = `git add ${force}${pending.map(({ path }) => shellWord(path)).join(" ")}\ngit commit -m "Set up Forgeline"`;
  const push = "git push -u origin HEAD";
  const onDefault = runGit(root, ["branch", "--show-current"]).output.trim() === defaultBranch;
  if (onDefault && !protectedBranch) return [`Commit and push the files:\n${commit}\n${push}`];
  const branch = onDefault ? "git switch -c set-up-forgeline\n" : "";
  return [
    `Get the files onto ${defaultBranch} by merging a pull request:\n${branch}${commit}\n${push}\ngh pr create --fill`,
  ];
}
