name: Forgeline
description: Runs a squad of AI bots from a goal to a merged pull request, with all state as markdown in the repository.
branding:
  icon: git-merge
  color: orange
inputs:
  github-token:
    description: The token that pushes state, opens gates and hands off to the next run. No bot sees it.
    default: ${{ github.token }}
  dry-run:
    description: Set to true to show what the run would do, with no write and no model call.
    default: "false"
  time-limit:
    description: How long the run may last, such as 90m. No job is claimed that could outlast it. Keep it under the job's timeout-minutes.
    default: 350m
outputs:
  changed:
    description: '"true" if the run committed to the state, otherwise "false".'
  commit:
    description: The last state commit that the run made. Empty if it made none.
  jobs:
    description: The jobs that the run worked on, as a JSON array.
  gates:
    description: The gates that wait for a person, as a JSON array.
  usd:
    description: What the run spent on models, in US dollars.
runs:
  using: node24
  main: dist/action.js
  post: dist/post.js
