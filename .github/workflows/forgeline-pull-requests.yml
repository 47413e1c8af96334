# These events run the pull request's own copy of this file, so the job gets no model key and takes no work.
# It only wakes the Forgeline workflow on the default branch.
name: Forgeline pull requests

on:
  pull_request:
    types: [closed]
  pull_request_review:
    types: [submitted]

permissions: {}

jobs:
  forgeline-wake:
    if: >-
      github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.event.pull_request.head.ref, 'forgeline/')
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
