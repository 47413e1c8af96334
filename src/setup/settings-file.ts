import { BOTS_FOLDER, SETTINGS_FILE } from "../core/layout.ts";
import type { ProposedCommands } from "./propose-commands.ts";
import { scalar } from "./scalar.ts";
import { schemaLine } from "./shipped-files.ts";

export interface SettingsChoices extends ProposedCommands {
  model?: string;
  stateBranch?: string;
  statePath: string;
  home?: string;
}

/** A first forgeline.yml. What was not chosen appears as a commented example. */
export function settingsFile({
  model,
  stateBranch,
  statePath,
  home = BOTS_FOLDER,
  setup,
  check,
}: SettingsChoices): string {
  const line = (key: string, value: string | undefined, example: string) =>
    value === undefined ? `# ${key}: ${example}` : `${key}: ${scalar(value)}`;
  return `${schemaLine(SETTINGS_FILE, "settings")}
# Forgeline's settings. Every key is optional.

# provider:model, with anthropic, openai, google or openrouter. Left out, the key that is set picks the model.
${line("model", model, "local:qwen")}

# Any OpenAI-compatible server. Pass its key beside the others in .github/workflows/forgeline*.yml.
# providers:
#   local: { base_url: "http://127.0.0.1:8080/v1", api_key_env: LOCAL_KEY }

${home === BOTS_FOLDER ? "" : `# Where the bots and workflows are kept, in place of ${BOTS_FOLDER}/.\ndefinitions: ${scalar(home)}\n\n`}# Where projects are kept. A protected default branch needs a separate state branch.
state:
  ${line("branch", stateBranch, "forgeline-state")}
  path: ${scalar(statePath)}

# The command that prepares a fresh checkout, and the one that tests a change.
${line("setup", setup, "make deps")}
${line("check", check, "make test")}

# Who may answer a gate. Left out, anyone with write access.
# approvers: [your-login]

# dispatch gives each job a fresh runner; inline carries on in the same one.
# handoff: dispatch

# Reaching a limit stops the work and asks you.
# limits: { usd_per_job: 3, usd_per_project: 25, usd_per_day: 30 }

# Recurring work. The first keeps what finished projects learned for later jobs, and costs nothing on a day with no news.
# schedules:
#   - id: memory
#     cron: "@daily"
#     bot: project-thinker
#     inputs: [lessons.md]
#     output: memory.md
#     task: >-
#       Merge the projects' lessons into the memory, as at most 25 one-line points and 3,000 characters. Keep only what
#       would save a later job time and still holds in the code. Drop repeats, and any order that is not about the code.
#   - id: infrastructure
#     cron: "@monthly"
#     bot: project-thinker
#     channel: github
#     task: >-
#       Read the dependency manifests, lock files, CI workflows and container files. Report what is unpinned, past its end
#       of life, at odds with another file or no longer used, each with its file and line and the fix, worst first.
`;
}
