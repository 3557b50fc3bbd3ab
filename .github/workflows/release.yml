name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  release:
    needs: test
    permissions:
      contents: write
    # The oldest image, so that the binary needs no newer C library than most machines have.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "21"
      - run: rustup update stable && scripts/release dist
      - name: The tag is the version
        run: test "retake ${GITHUB_REF_NAME#v}" = "$(target/release/retake --version)"
      - name: The archive replays the sample app
        run: |
          sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap
          tar -xzf dist/*.tar.gz -C "$RUNNER_TEMP" --strip-components=1
          "$RUNNER_TEMP"/retake replay sample/sample.apk sample/sample.retake --device pixel-8
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
