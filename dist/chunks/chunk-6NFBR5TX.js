var a=Object.defineProperty;var k=Object.getOwnPropertyDescriptor;var y=Object.getOwnPropertyNames;var v=Object.prototype.hasOwnProperty;var $=(e,t)=>{for(var s in t)a(e,s,{get:t[s],enumerable:!0})},_=(e,t,s,r)=>{if(t&&typeof t=="object"||typeof t=="function")for(let n of y(t))!v.call(e,n)&&n!==s&&a(e,n,{get:()=>t[n],enumerable:!(r=k(t,n))||r.enumerable});return e};var T=e=>_(a({},"__esModule",{value:!0}),e);var C={};$(C,{a:()=>o,b:()=>h,c:()=>c,d:()=>b,e:()=>w});module.exports=T(C);var m=require("./chunk-FJDJ4FU5.js"),g=require("./chunk-3CR36NOX.js"),j=(0,g.e)((0,m.da)(),1);function o(e){return(0,j.stringify)([e],{collectionStyle:"flow",flowCollectionPadding:!1,lineWidth:0}).slice(1,-2)}var h=".github/workflows/forgeline.yml",I="actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1",c=e=>/@[0-9a-f]{40}$/.test(e),p=`  pull_request:
    types: [closed]
  pull_request_review:
    types: [submitted]`,f=`github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.event.pull_request.head.ref, 'forgeline/')`,u=`    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # to send the dispatch`;function b(e){return{[h]:W(e),".github/workflows/forgeline-sweep.yml":q(e),".github/workflows/forgeline-pull-requests.yml":F(e),".github/workflows/forgeline-ci.yml":O(e)}}function W(e){return`# Wakes Forgeline. An event is only a wake-up: each run finds all due work in git.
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
    branches: [${o(i(e.defaultBranch))}]
    paths:
      - ${o(`${i(e.statePath)}/**`)}
      - forgeline.yml
      - ${o(`${i(e.home)}/**`)}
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
${d(e)}`}function q(e){return`# The safety net: picks up work whose event was lost. In a private repository each run is billed as a minute or more.
# It has a file of its own because GitHub disables a scheduled workflow whole after 60 idle days in a public repository.
name: Forgeline sweep

on:
  schedule:
    - cron: "23 * * * *"

permissions: {}

jobs:
  tick:
${d(e)}`}function F(e){return`# These events run the pull request's own copy of this file, so the job gets no model key and takes no work.
# It only wakes the Forgeline workflow on the default branch.
name: Forgeline pull requests

on:
${p}

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      ${f}
${u}
${l(e)}`}function O(e){return`# Wakes the Forgeline workflow when your CI fails on a bot's branch, so that the work goes back at once.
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
${u}
${l(e)}`}function w(e){return`# Wakes the Forgeline workflow on the default branch when a person edits the state or answers a pull request on it.
name: Forgeline state

on:
  push:
    branches: [${o(i(e))}]
${p}

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      github.event_name == 'push' || (
      ${f})
${u}
    steps:
      - name: Dispatch a sweep
        env:
          TOKEN: \${{ github.token }}
        run: >-
          curl --fail-with-body --silent --show-error --retry 2
          --header "Authorization: Bearer $TOKEN" --header "Content-Type: application/json"
          --data '{"event_type":"forgeline"}' "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/dispatches"
`}function d(e){let t=e.keys.map(s=>`          ${s}: \${{ secrets.${s} }} # zizmor: ignore[secrets-outside-env]
`);return`    runs-on: ubuntu-latest
    timeout-minutes: 360 # keep it above the Action's time-limit, which is 350m unless set
    permissions:
      contents: write # state, work branches and handoffs
      issues: write # gates
      pull-requests: write # gates
      actions: read # to notice a run that died
      checks: read # your CI's results
      statuses: read # your CI's results
${l(e)}        # One key is enough. They are repository secrets because private repositories on the free plan have no
        # environments. To keep keys from other branches, move them to one and name it in this job.
        env:
${t.join("")}`}function l({source:e,defaultBranch:t}){let s=e.kind==="local"?`      # The Action comes from the default branch, never from the event's commit.
      - uses: ${I}
        with:
          ref: ${o(`refs/heads/${t}`)}
          sparse-checkout: ${e.checkout}
          persist-credentials: false
`:"",r=e.kind==="address"&&!c(e.uses)?" # zizmor: ignore[unpinned-uses] as given to init; a full commit id is safer":"";return`    steps:
${s}      - id: forgeline
        uses: ${e.uses}${r}
`}function i(e){return e.replace(/[*?+![\]\\]/g,"\\$&")}0&&(module.exports={a,b,c,d,e});
