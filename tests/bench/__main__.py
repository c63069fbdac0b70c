import argparse
import importlib
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import clrscope
from tests.support.dotnet import dotnet_environment

SUITES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description="Measure the server over stdio.")
    parser.add_argument("--only", action="append", choices=SUITES, help="run this suite; may be repeated")
    parser.add_argument("--runs", type=int, default=5, help="fresh processes per median")
    parser.add_argument("--peer", type=shlex.split, metavar="COMMAND", help="a Sherlock-compatible server")
    parser.add_argument("--earlier", type=shlex.split, metavar="COMMAND", help="an earlier release of clrscope")
    options = parser.parse_args()
    missed = 0
    with tempfile.TemporaryDirectory() as state:
        os.environ.update(dotnet_environment(), CLRSCOPE_STATE_DIR=state)
        os.environ.update(CLRSCOPE_SOURCE_FETCH="off", CLRSCOPE_DECOMPILER_FEED=state)  # As in the tests.
        # An installed copy has its bytecode, so compiling must not be timed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        subprocess.run([sys.executable, "-m", "compileall", "-q", *clrscope.__path__], check=True)
        for suite in options.only or SUITES:
            rows = list(importlib.import_module(f"tests.bench.bench_{suite}").measure(options))
            print(f"\n### {suite}\n\n| Measure | Result | Target |\n| --- | --- | --- |")
            for row in rows:
                is_miss = row.limit is not None and row.value > row.limit
                missed += is_miss
                target = (
                    ""
                    if row.limit is None
                    else f"at most {round(row.limit, 0 if row.limit >= 100 else 3):g}{' (missed)' if is_miss else ''}"
                )
                digits = ".0f" if row.value >= 100 else ".3g"
                print(f"| {row.measure} | {f'{row.value:{digits}} {row.unit}'.strip()} | {target} |", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
