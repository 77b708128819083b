# For a tag such as v0.1.0, drafts a release with prebuilt binaries, the site and the npm tarball.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        # Not the latest Ubuntu, so that the binaries run with an older C library too.
        include:
          - { runner: ubuntu-24.04, platform: linux-x86_64 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64 }
          - { runner: macos-latest, platform: macos-arm64 }
          - { runner: windows-latest, platform: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update
      - run: cargo install --locked --path trainer --root staged
      - run: staged/bin/asked-before dedupe web/assets/sample-faq.csv
      - run: |
          cp LICENSE docs/model-card.md staged/bin
          tar -czf "asked-before-${{ matrix.platform }}.tar.gz" -C staged/bin .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: "*.tar.gz"

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - run: ./dev build
      - run: tar -czf asked-before-site.tar.gz -C dist . && npm pack ./dist
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: |
            *.tar.gz
            *.tgz

  release:
    needs: [binary, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum -- * > ../SHA256SUMS && mv ../SHA256SUMS .
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
