# Runs the tests in Electron itself and builds the installers, which are kept as artefacts only.
name: Desktop

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  desktop:
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            display: xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24'
            gyrus: dist/linux-unpacked/resources/bin/gyrus
          - os: windows-2025
            gyrus: dist/win-unpacked/resources/bin/gyrus.cmd
          - os: macos-15
            gyrus: dist/mac-arm64/Gyrus.app/Contents/Resources/bin/gyrus
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - name: Compile SQLite for older Linux systems
        if: runner.os == 'Linux'
        run: |
          "$CONDA/bin/conda" create --yes --prefix "$RUNNER_TEMP/gcc" --override-channels --channel conda-forge gxx_linux-64 sysroot_linux-64=2.28
          sh resources/packaging/build-sqlite-for-linux.sh "$RUNNER_TEMP/gcc"
      - name: Download Electron
        run: npx install-electron
      - name: Let Chromium's sandbox use user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      # The conformance tests need reference data that may not be redistributed.
      - name: Unit tests
        run: npx vitest run test/unit
        env:
          GYRUS_SLOW_TESTS: ${{ runner.os == 'Linux' && '1' || '' }}
      - name: Window tests, in Electron
        if: ${{ !cancelled() }}
        run: ${{ matrix.display }} npm run test:e2e
      - name: The packed app, in Electron
        if: ${{ !cancelled() && runner.os == 'Linux' }}
        run: ${{ matrix.display }} npm run pack:check

      - name: Build the installers
        if: ${{ !cancelled() }}
        run: npm run dist
      - name: The packaged command line
        if: ${{ !cancelled() }}
        run: ./${{ matrix.gyrus }} demo --patients 12 --out "$RUNNER_TEMP/demo"

      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ matrix.os }}
          path: dist/gyrus-*
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ matrix.os }}
          path: test-results
