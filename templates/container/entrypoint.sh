#!/bin/sh
# Clones FORGELINE_REPOSITORY, and runs the given forgeline command in the clone. All state is in the remote.
set -eu

: "${FORGELINE_REPOSITORY:?must be the https address of your repository}"
: "${GIT_TOKEN:=${GITHUB_TOKEN:?or GIT_TOKEN must be a token that may push to your repository}}"
export GIT_TOKEN
cli="$(cd "$(dirname "$0")" && pwd)/forgeline-package/dist/cli.js"

# Git asks for the token each time, so it is in no file and no argument. Only this address gets it.
# shellcheck disable=SC2016
helper='!f() { echo "username=${GIT_USERNAME:-x-access-token}"; echo "password=$GIT_TOKEN"; }; f'

# A container that is started again finds its clone, with any result that it could not push.
clone="$HOME/repository"
if [ ! -d "$clone" ]; then
  rm -rf "$clone.part"
  GIT_TERMINAL_PROMPT=0 git clone --quiet --depth 1 --config "credential.$FORGELINE_REPOSITORY.helper=$helper" \
    -- "$FORGELINE_REPOSITORY" "$clone.part"
  mv "$clone.part" "$clone"
fi

cd "$clone"
exec node "$cli" "$@"
