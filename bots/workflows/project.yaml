name: project
description: From a goal to a merged pull request. A person approves the plan and merges the result.
start: requirements
nodes:
  requirements:
    bot: project-thinker
    task: |
      Work out what the goal asks for, from the goal and from how the repository behaves today. Do not design yet.
      Report the present behaviour in a few lines; numbered requirements (R1, R2, ...), each a result that can be
      checked, including what must keep working; what is out of scope; and your assumptions.
    inputs: []
    output: requirements.md
    next: spec

  spec:
    bot: project-thinker
    task: |
      Design the smallest change that meets the requirements.
      Report the behaviour that a user or caller will see, with an example; the functions, data and files that
      change; what happens on bad input; and the risks to existing callers and data. Cite requirements by number.
    inputs: [requirements.md]
    output: spec.md
    next: plan

  plan:
    bot: project-thinker
    task: |
      Write the plan that a person will approve and a worker will follow.
      Open with what will change and why, in a few lines. Then give the steps, each with its files, the change and
      the test that shows it works. End, under a heading of its own, with the risks and anything that a person must
      do. Every requirement belongs to a step.
      If there is an earlier plan, revise it to answer the evaluation or the reviewer. Where that overrules the
      requirements or the spec, say so in the plan.
    inputs: [requirements.md, spec.md, plan.md, plan_eval.md]
    output: plan.md
    steps: true
    next: plan_eval

  plan_eval:
    bot: project-evaluator
    task: |
      Judge the plan before a person spends time on it. Check it against the repository: does it meet the goal and
      every requirement, do the files and functions that it relies on exist, is each step tested, and is there a much
      simpler way? What a reviewer asked for outranks the requirements and the spec.
    inputs: [requirements.md, spec.md, plan.md, plan_eval.md]
    output: plan_eval.md
    branches:
      - { condition: the plan can be carried out as written and would meet the goal, next: plan_approval }
      - { condition: the plan has a problem that must be fixed first, next: plan }

  plan_approval:
    gate: issue
    task: |
      Approve the plan
      Approving starts the work on a branch of its own; nothing is merged until you merge it.
    review: [plan.md, spec.md, requirements.md]
    next: execute
    on_changes: plan

  execute:
    bot: project-worker
    task: |
      Carry out the approved plan, tests included. Where the plan and the spec differ, follow the plan.
      If the work has come back, mend the failing tests or the conflict, do what the reviewer asks, and fix the
      problems in the evaluation or the verification that still stand, unless the reviewer waives them.
    inputs: [spec.md, plan.md, execute_eval.md, verify.md]
    todos: plan.md
    max_visits: 8
    next: tests

  tests:
    run: { setting: check }
    branches:
      - { exit_code: 0, next: execute_eval }
      - { exit_code: failure, next: execute }

  execute_eval:
    bot: project-evaluator
    task: |
      Review the diff as you would a pull request. Is every step of the plan done, is the code correct, do the tests
      prove it, and has anything else changed? What a reviewer asked for counts as part of the plan.
    inputs: [spec.md, plan.md, execute_eval.md]
    output: execute_eval.md
    branches:
      - { condition: the change carries out the plan and has no problem, next: verify }
      - { condition: the change has a problem, next: execute_problems }

  execute_problems:
    gate: issue
    task: |
      Decide on the problems found in review
      Approving accepts the change as it is and goes on to verification.
      Asking for changes sends the report and your words to the worker. Rejecting cancels the project.
    review: [execute_eval.md]
    next: verify
    on_changes: execute

  verify:
    bot: project-evaluator
    task: |
      Check the result from the user's side: is the goal met? Follow each requirement from where a user or caller
      comes in to the result. Report a table of requirement, verdict (met, not met or cannot tell) and evidence (the
      code and the test), then what a person should try by hand.
      The approved plan and a reviewer's words may overrule a requirement. A problem in execute_eval.md has been
      accepted by a person: list it, but do not fail the work for it again.
    inputs: [requirements.md, plan.md, execute_eval.md]
    output: verify.md
    branches:
      - { condition: the goal and every requirement are met, next: extract }
      - { condition: "something is not met, or the evidence is too thin to tell", next: verify_problems }

  verify_problems:
    gate: issue
    task: |
      Decide on the requirements that are not met
      Approving accepts the gaps and goes on to the docs and the pull request.
      Asking for changes sends the report and your words to the worker. Rejecting cancels the project.
    review: [verify.md]
    next: extract
    on_changes: execute

  extract:
    bot: project-worker
    task: |
      Bring the docs in line with the diff: update what it made untrue, and describe new behaviour where a reader
      would look for it. Change no code or tests, and add no page that is not needed.
      Report up to five lessons that would save the next project in this repository time, each with its evidence, or
      say that there are none. Propose any addition to AGENTS.md there, and leave that file alone.
      Your summary introduces the whole change to the person who merges it: what it does, how it was checked, and
      any problem that was accepted.
    inputs: [execute_eval.md, verify.md, lessons.md]
    output: lessons.md
    next: final_tests

  # The command runs again only if a file has changed, so that the pull request's result is for what it holds.
  final_tests:
    run: { setting: check }
    output: tests.md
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
