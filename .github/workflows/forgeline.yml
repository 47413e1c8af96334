# Wakes Forgeline. An event is only a wake-up: each run finds all due work in git.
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
    branches: [main]
    paths:
      - projects/**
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
    runs-on: ubuntu-latest
    timeout-minutes: 360 # keep it above the Action's time-limit, which is 350m unless set
    permissions:
      contents: write # state, work branches and handoffs
      issues: write # gates
      pull-requests: write # gates
      actions: read # to notice a run that died
      checks: read # your CI's results
      statuses: read # your CI's results
    steps:
      # The Action comes from the default branch, never from the event's commit.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: refs/heads/main
          sparse-checkout: dist
          persist-credentials: false
      - id: forgeline
        uses: ./
        # One key is enough. They are repository secrets because private repositories on the free plan have no
        # environments. To keep keys from other branches, move them to one and name it in this job.
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }} # zizmor: ignore[secrets-outside-env]
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }} # zizmor: ignore[secrets-outside-env]
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }} # zizmor: ignore[secrets-outside-env]
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }} # zizmor: ignore[secrets-outside-env]
          SLACK_BOT_TOKEN: ${{ secrets.SLACK_BOT_TOKEN }} # zizmor: ignore[secrets-outside-env]
          TELEGRAM_BOT_TOKEN: ${{ secrets.TELEGRAM_BOT_TOKEN }} # zizmor: ignore[secrets-outside-env]
