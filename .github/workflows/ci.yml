name: CI

on:
  push:
    branches: [main]
  pull_request:
  # The agents and gh change weekly.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  ci:
    strategy:
      fail-fast: false
      matrix:
        node: ["20", current]
    runs-on: ubuntu-latest
    # Debian, for its Chromium and PostgreSQL; the capabilities let the soak mount a small filesystem to fill, and
    # give the real programs a network of their own. The sandbox needs user namespaces and a /proc of its own.
    container:
      image: node:${{ matrix.node }}-bookworm
      options: >-
        --init --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined
        --security-opt seccomp=unconfined --security-opt systempaths=unconfined
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - if: github.event_name == 'schedule'
        run: npm run test:real -- --newest
