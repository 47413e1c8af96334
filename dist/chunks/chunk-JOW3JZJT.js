import{createRequire as __cr}from"node:module";const require=__cr(import.meta.url);
import{a as f}from"./chunk-SFC2E7ZU.js";import{e as p}from"./chunk-ZUFGXFEK.js";var r=p(f(),1);function t(e){return(0,r.stringify)([e],{collectionStyle:"flow",flowCollectionPadding:!1,lineWidth:0}).slice(1,-2)}var d=".github/workflows/forgeline.yml",g="actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",m=e=>/@[0-9a-f]{40}$/.test(e),i=`  pull_request:
    types: [closed]
  pull_request_review:
    types: [submitted]`,a=`github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.event.pull_request.head.ref, 'forgeline/')`,l=`    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # to send the dispatch`;function W(e){return{[d]:w(e),".github/workflows/forgeline-sweep.yml":k(e),".github/workflows/forgeline-pull-requests.yml":b(e)}}function w(e){return`# Wakes Forgeline. An event is only a wake-up: each run finds all due work in git.
# There is no concurrency group, because git is the lock and a group drops waiting runs.
name: Forgeline

on:
  workflow_dispatch:
    inputs:
      goal:
        description: What should the bots do? Leave it empty to carry on with due work.
        type: string
      workflow:
        description: The workflow in bots/workflows/, such as project or quick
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
    branches: [${t(n(e.defaultBranch))}]
    paths:
      - ${t(`${n(e.statePath)}/**`)}
      - forgeline.yml
      - bots/**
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
${u(e)}`}function k(e){return`# The safety net: picks up work whose event was lost. In a private repository each run is billed as a minute or more.
# It has a file of its own because GitHub disables a scheduled workflow whole after 60 idle days in a public repository.
name: Forgeline sweep

on:
  schedule:
    - cron: "23 * * * *"

permissions: {}

jobs:
  tick:
${u(e)}`}function b(e){return`# These events run the pull request's own copy of this file, so the job gets no model key and takes no work.
# It only wakes the Forgeline workflow on the default branch.
name: Forgeline pull requests

on:
${i}

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      ${a}
${l}
${c(e)}`}function _(e){return`# Wakes the Forgeline workflow on the default branch when a person edits the state or answers a pull request on it.
name: Forgeline state

on:
  push:
    branches: [${t(n(e))}]
${i}

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      github.event_name == 'push' || (
      ${a})
${l}
    steps:
      - name: Dispatch a sweep
        env:
          TOKEN: \${{ github.token }}
        run: >-
          curl --fail-with-body --silent --show-error --retry 2
          --header "Authorization: Bearer $TOKEN" --header "Content-Type: application/json"
          --data '{"event_type":"forgeline"}' "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/dispatches"
`}function u(e){let o=e.keys.map(s=>`          ${s}: \${{ secrets.${s} }} # zizmor: ignore[secrets-outside-env]
`);return`    runs-on: ubuntu-latest
    timeout-minutes: 360 # keep it above the Action's time-limit, which is 350m unless set
    permissions:
      contents: write # state, work branches and handoffs
      issues: write # gates
      pull-requests: write # gates
      actions: read # to notice a run that died
      checks: read # your CI's results
      statuses: read # your CI's results
${c(e)}        # One key is enough. They are repository secrets because private repositories on the free plan have no
        # environments. To keep keys from other branches, move them to one and name it in this job.
        env:
${o.join("")}`}function c({source:e,defaultBranch:o}){let s=e.kind==="local"?`      # The Action comes from the default branch, never from the event's commit.
      - uses: ${g}
        with:
          ref: ${t(`refs/heads/${o}`)}
          sparse-checkout: ${e.checkout}
          persist-credentials: false
`:"",h=e.kind==="address"&&!m(e.uses)?" # zizmor: ignore[unpinned-uses] as given to init; a full commit id is safer":"";return`    steps:
${s}      - id: forgeline
        uses: ${e.uses}${h}
`}function n(e){return e.replace(/[*?+![\]\\]/g,"\\$&")}export{t as a,d as b,m as c,W as d,_ as e};
