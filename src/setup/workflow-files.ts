import { scalar } from "./scalar.ts";

/** Where a workflow finds the Action: at an address, or in a folder of the default branch. */
export type ActionSource = { kind: "address"; uses: string } | { kind: "local"; uses: string; checkout: string };

export interface WorkflowOptions {
  source: ActionSource;
  defaultBranch: string;
  statePath: string;
  /** The folder of the definitions. */
  home: string;
  /** The secrets that hold model keys, and those that `setup` names. */
  keys: string[];
}

export const MAIN_WORKFLOW = ".github/workflows/forgeline.yml";
const CHECKOUT = "actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1";

export const isPinned = (uses: string) => /@[0-9a-f]{40}$/.test(uses);

const PULL_REQUEST_EVENTS = `  pull_request:
    types: [closed]
  pull_request_review:
    types: [submitted]`;

const OWN_PULL_REQUEST = `github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.event.pull_request.head.ref, 'forgeline/')`;

const WAKE_JOB = `    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # to send the dispatch`;

/** The default branch's workflow files, by path. */
export function workflowFiles(options: WorkflowOptions): Record<string, string> {
  return {
    [MAIN_WORKFLOW]: mainWorkflow(options),
    ".github/workflows/forgeline-sweep.yml": sweepWorkflow(options),
    ".github/workflows/forgeline-pull-requests.yml": pullRequestWorkflow(options),
    ".github/workflows/forgeline-ci.yml": ciWorkflow(options),
  };
}

function mainWorkflow(options: WorkflowOptions): string {
  return `# Wakes Forgeline. An event is only a wake-up: each run finds all due work in git.
# There is no concurrency group, because git is the lock and a group drops waiting runs.
name: Forgeline

on:
  workflow_dispatch:
    inputs:
      goal:
        description: What should the bots do? Leave it empty to carry on with due work.
        type: string
      workflow:
        description: The workflow to follow, such as project or quick
        type: string
        default: project
      bot:
        description: Or give one bot a task, such as project-thinker
        type: string
      message:
        description: That bot's task
        type: string
      dry_run:
        description: Only show what would happen
        type: boolean
        default: false
  repository_dispatch:
    types: [forgeline]
  push:
    branches: [${scalar(literal(options.defaultBranch))}]
    paths:
      - ${scalar(`${literal(options.statePath)}/**`)}
      - forgeline.yml
      - ${scalar(`${literal(options.home)}/**`)}
  issue_comment:
    types: [created]
  issues:
    types: [closed]

permissions: {}

jobs:
  tick:
    # Other comments and issues start no runner. Forgeline itself checks who may give a command.
    if: >-
      (github.event_name != 'issues' || contains(github.event.issue.labels.*.name, 'forgeline')) &&
      (github.event_name != 'issue_comment' || (github.event.comment.user.type != 'Bot' && (
      (startsWith(github.event.comment.body, '/') && contains(github.event.issue.labels.*.name, 'forgeline')) ||
      startsWith(github.event.comment.body, '/pause') ||
      startsWith(github.event.comment.body, '/resume') ||
      startsWith(github.event.comment.body, '/cancel') ||
      startsWith(github.event.comment.body, '/forge'))))
${tickJob(options)}`;
}

function sweepWorkflow(options: WorkflowOptions): string {
  return `# The safety net: picks up work whose event was lost. In a private repository each run is billed as a minute or more.
# It has a file of its own because GitHub disables a scheduled workflow whole after 60 idle days in a public repository.
name: Forgeline sweep

on:
  schedule:
    - cron: "23 * * * *"

permissions: {}

jobs:
  tick:
${tickJob(options)}`;
}

function pullRequestWorkflow(options: WorkflowOptions): string {
  return `# These events run the pull request's own copy of this file, so the job gets no model key and takes no work.
# It only wakes the Forgeline workflow on the default branch.
name: Forgeline pull requests

on:
${PULL_REQUEST_EVENTS}

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      ${OWN_PULL_REQUEST}
${WAKE_JOB}
${steps(options)}`;
}

function ciWorkflow(options: WorkflowOptions): string {
  return `# Wakes the Forgeline workflow when your CI fails on a bot's branch, so that the work goes back at once.
# The job gets no model key, and runs nothing from that branch. CI that passes starts no runner.
name: Forgeline CI results

on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: ["**"]
    types: [completed]
    branches: ["forgeline/**"]
  # These two are for CI outside GitHub Actions.
  check_suite:
    types: [completed]
  status:

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      ((github.event.workflow_run.conclusion == 'failure' || github.event.workflow_run.conclusion == 'timed_out') &&
      github.event.workflow_run.head_repository.full_name == github.repository) ||
      ((github.event.check_suite.conclusion == 'failure' || github.event.check_suite.conclusion == 'timed_out') &&
      startsWith(github.event.check_suite.head_branch, 'forgeline/')) ||
      ((github.event.state == 'failure' || github.event.state == 'error') &&
      contains(toJSON(github.event.branches.*.name), '"forgeline/'))
${WAKE_JOB}
${steps(options)}`;
}

/** The one workflow of a separate state branch, where the default branch's workflows never run. */
export function stateBranchWorkflow(branch: string): string {
  return `# Wakes the Forgeline workflow on the default branch when a person edits the state or answers a pull request on it.
name: Forgeline state

on:
  push:
    branches: [${scalar(literal(branch))}]
${PULL_REQUEST_EVENTS}

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      github.event_name == 'push' || (
      ${OWN_PULL_REQUEST})
${WAKE_JOB}
    steps:
      - name: Dispatch a sweep
        env:
          TOKEN: \${{ github.token }}
        run: >-
          curl --fail-with-body --silent --show-error --retry 2
          --header "Authorization: Bearer $TOKEN" --header "Content-Type: application/json"
          --data '{"event_type":"forgeline"}' "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/dispatches"
`;
}

function tickJob(options: WorkflowOptions): string {
  const keys = options.keys.map(
    (name) => `          ${name}: \${{ secrets.${name} }} # zizmor: ignore[secrets-outside-env]\n`,
  );
  return `    runs-on: ubuntu-latest
    timeout-minutes: 360 # keep it above the Action's time-limit, which is 350m unless set
    permissions:
      contents: write # state, work branches and handoffs
      issues: write # gates
      pull-requests: write # gates
      actions: read # to notice a run that died
      checks: read # your CI's results
      statuses: read # your CI's results
${steps(options)}        # One key is enough. They are repository secrets because private repositories on the free plan have no
        # environments. To keep keys from other branches, move them to one and name it in this job.
        env:
${keys.join("")}`;
}

function steps({ source, defaultBranch }: WorkflowOptions): string {
  const checkout =
    source.kind === "local"
      ? `      # The Action comes from the default branch, never from the event's commit.
      - uses: ${CHECKOUT}
        with:
          ref: ${scalar(`refs/heads/${defaultBranch}`)}
          sparse-checkout: ${source.checkout}
          persist-credentials: false
`
      : "";
  const movable = source.kind === "address" && !isPinned(source.uses);
  const remark = movable ? " # zizmor: ignore[unpinned-uses] as given to init; a full commit id is safer" : "";
  return `    steps:
${checkout}      - id: forgeline
        uses: ${source.uses}${remark}
`;
}

/** GitHub reads branch and path filters as patterns. */
function literal(name: string): string {
  return name.replace(/[*?+![\]\\]/g, "\\$&");
}
