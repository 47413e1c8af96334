# The safety net: picks up work whose event was lost. In a private repository each run is billed as a minute or more.
# It has a file of its own because GitHub disables a scheduled workflow whole after 60 idle days in a public repository.
name: Forgeline sweep

on:
  schedule:
    - cron: "23 * * * *"

permissions: {}

jobs:
  tick:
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
