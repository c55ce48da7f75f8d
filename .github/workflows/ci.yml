name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  full:
    name: All tests, lint and types
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          # The oldest that package.json allows.
          node-version: '20.19'
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      # The tests install these only when they run as root.
      - run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends wine wine64 libvulkan1 fonts-dejavu-core fonts-wqy-microhei fonts-lohit-deva
      - run: .ci/run

  platform:
    name: Quick tests and desktop VS Code on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, windows-11-arm, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - id: setup
        run: node scripts/setup.mjs
      - run: npx vitest run --project quick
      - name: Parse in desktop VS Code
        if: ${{ !cancelled() && steps.setup.outcome == 'success' }}
        # @vscode/test-electron needs Node.js 22, so it is not among the project's dependencies.
        run: |
          npm run package
          node dist/cli.js models pull
          npm install --no-save --ignore-scripts @vscode/test-electron@3.1.0
          if [ "$RUNNER_OS" = Linux ]; then
            sudo apt-get update
            sudo apt-get install --yes --no-install-recommends xvfb xauth libgtk-3-0t64 libnss3 libgbm1 libasound2t64
            xvfb-run --auto-servernum npx tsx test/desktop/run.ts
          else
            npx tsx test/desktop/run.ts
          fi

  packages:
    name: The five packages
    if: ${{ github.ref_type == 'tag' }}
    needs: [full, platform]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - name: Check the tag against the version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: node scripts/setup.mjs
      - run: npm run package -- all
      - uses: actions/upload-artifact@v5
        with:
          name: vsix
          path: '*.vsix'
          if-no-files-found: error
