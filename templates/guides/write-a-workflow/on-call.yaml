# Save this as bots/workflows/on-call.yaml. To have it look at set times too, add to forgeline.yml:
#   schedules:
#     - { id: on-call, cron: "@daily", workflow: on-call, task: Find and mend what makes the check fail }
name: on-call
description: A command decides whether anything is wrong. Only then does a bot look, and only a person starts a fix.
on:
  failed: any
single: true
start: probe
nodes:
  probe:
    # Any command will do, such as a request to your health check with its host under `hosts`.
    run: { setting: check }
    output: probe.md
    branches:
      - { exit_code: 0, next: done }
      - { exit_code: failure, next: investigate }

  investigate:
    bot: project-thinker
    task: |
      The probe failed. Find out why from its output and the repository, and change nothing.
      Open with what is wrong and how much it matters. Then give the evidence, the likeliest cause, how sure you
      are, and the smallest fix.
    inputs: [probe.md, findings.md]
    output: findings.md
    next: triage

  triage:
    gate: issue
    task: |
      On-call findings
      Approving has a bot make the fix and offer it as a pull request. Closing this issue lets the matter go.
    review: [findings.md]
    next: fix
    on_changes: investigate
    on_reject: done

  fix:
    bot: project-worker
    task: Make the fix that the findings propose. If the work has come back, mend the tests or do what the reviewer asks.
    inputs: [findings.md]
    next: tests

  tests:
    run: { setting: check }
    branches:
      - { exit_code: 0, next: ship }
      - { exit_code: failure, next: fix }

  ship:
    gate: pr
    task: Merge the fix
    next: done
    on_changes: fix

  done:
    terminal: true
