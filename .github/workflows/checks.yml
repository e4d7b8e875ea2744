name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # Some tests read the files of release 0.1.0.
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Lint and test, as root for the network namespaces
        if: runner.os == 'Linux'
        run: sudo env "PATH=$PATH" .ci/run lint page test
      - name: Install
        if: runner.os != 'Linux'
        run: python -m pip install --constraint tests/requirements.lock --editable ".[dev]"
      - name: Test
        if: runner.os != 'Linux'
        run: python -m pytest -q -rs -n auto
