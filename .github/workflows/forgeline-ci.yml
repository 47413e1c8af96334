# Wakes the Forgeline workflow when your CI fails on a bot's branch, so that the work goes back at once.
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
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # to send the dispatch
    steps:
      # The Action comes from the default branch, never from the event's commit.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: refs/heads/main
          sparse-checkout: dist
          persist-credentials: false
      - id: forgeline
        uses: ./
