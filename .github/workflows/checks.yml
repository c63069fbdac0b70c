name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        # macos-latest is Apple Silicon, which gets another release of netcoredbg.
        system: [ubuntu-latest, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      CLRSCOPE_REQUIRE_DEBUGGER: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install -e ".[dev]"
      - run: clrscope setup netcoredbg
      - name: Static checks
        run: |
          python -m codegen --check
          ruff check .
          ruff format --check .
          mypy --strict
          lint-imports
      - run: pytest -n 2
