name: quick
description: For small changes. One plan, your approval, the work and a pull request, with no evaluator.
start: plan
nodes:
  plan:
    bot: project-thinker
    task: |
      Write a short plan that a person will approve and a worker will follow.
      Open with what will change and why. Then give the steps, each with its files, the change and the test that
      shows it works, and include any docs that would become untrue. Close, under a heading of its own, with your
      assumptions and the risks.
      If there is an earlier plan, revise it to answer the reviewer.
    inputs: [plan.md]
    output: plan.md
    steps: true
    next: plan_approval

  plan_approval:
    gate: issue
    task: |
      Approve the plan
      Approving starts the work on a branch of its own; nothing is merged until you merge it.
    review: [plan.md]
    next: execute
    on_changes: plan

  execute:
    bot: project-worker
    task: |
      Carry out the approved plan, tests and docs included. If the work has come back, mend the failing tests or
      the conflict, or do what the reviewer asks.
      No evaluator follows you: your summary introduces the change to the person who merges it.
    inputs: [plan.md]
    todos: plan.md
    max_visits: 8
    next: tests

  tests:
    run: { setting: check }
    branches:
      - { exit_code: 0, next: ship }
      - { exit_code: failure, next: execute }

  ship:
    gate: pr
    task: Merge the change
    next: done
    on_changes: execute

  done:
    terminal: true
