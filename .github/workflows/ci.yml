name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: debian:12
      # The sanitizers trace their own threads and turn off address randomisation.
      options: --cap-add SYS_PTRACE --security-opt seccomp=unconfined
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the last release's examples are run too
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
