name: Release

on:
  workflow_dispatch:

permissions: {}

concurrency: release

jobs:
  check:
    if: github.ref_name == github.event.repository.default_branch
    uses: ./.github/workflows/ci.yml
    permissions:
      contents: read

  # dist/ is committed and has just been checked, so no dependency runs beside these rights.
  release:
    needs: check
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: release
    permissions:
      contents: write # the tags and the release
      id-token: write # trusted publishing and provenance
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@949feb2413d6458794dcd2491c4babbbce0c15c1 # v7.1.0
        with:
          node-version: 26
          package-manager-cache: false
      - name: Tag, and move the major tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          node scripts/tag-release.mjs > "$RUNNER_TEMP/notes.md"
          tag="v$(node -p 'require("./package.json").version')"
          gh release view "$tag" > /dev/null || gh release create "$tag" --verify-tag --notes-file "$RUNNER_TEMP/notes.md"
      - name: Publish with provenance
        run: |
          npm pkg set repository.type=git repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm publish --provenance --access public
