name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    # Later images let only programs with an AppArmor profile make user namespaces.
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    container:
      # Debian 12 with Rust.
      image: rust:1.95-bookworm
      # Bubblewrap and the adb tests make namespaces and mounts, which a plain container may not. Tests that kill
      # processes need an init to reap them, and Chromium needs shared memory.
      options: --privileged --init --shm-size 1g
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: "20"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
