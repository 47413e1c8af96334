name: deliver
description: Brings the file changes of a todo or a spawned job to a pull request. Forgeline starts it by itself.
start: tests
nodes:
  tests:
    run: { setting: check }
    branches:
      - { exit_code: 0, next: ship }
      - { exit_code: failure, next: execute }

  execute:
    task: |
      The work on this goal has come back. Mend the failing tests or the conflict, or do what the reviewer asks.
      Your summary introduces the whole change to the person who merges it.
    next: tests

  ship:
    gate: pr
    task: Merge the change
    next: done
    on_changes: execute

  done:
    terminal: true
