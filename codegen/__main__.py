"""`python -m codegen [--check]`."""

import argparse
import sys
from pathlib import Path

from codegen.outputs import render_all, stale_paths, write
from codegen.reading import SpecError


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m codegen", description="Generate code and docs.")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if a file is out of date")
    parser.add_argument("--root", type=Path, default=Path(__file__).parent.parent, help="the checkout")
    options = parser.parse_args(argv)
    try:
        files = render_all(options.root)
    except SpecError as error:
        print(error, file=sys.stderr)
        return 2
    stale = stale_paths(options.root, files)
    if not options.check:
        write(options.root, files, stale)
        print(f"{len(stale)} of {len(files)} generated files changed")
    elif stale:
        print("Out of date; run `python -m codegen`:", *stale, sep="\n  ", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
