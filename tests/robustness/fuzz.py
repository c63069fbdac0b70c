"""`python -m tests.robustness.fuzz TARGET [SECONDS]`: coverage-guided fuzzing. Needs `pip install atheris`."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["clrscope"]):
    from clrscope.handlers.base.errors import ToolError
    from tests.robustness.targets import TARGETS
    from tests.support.dotnet import dotnet_environment


def main(name, seconds="60"):
    os.environ.update(dotnet_environment())
    corpus = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    for number, seed in enumerate(TARGETS[name].seeds()):
        (corpus / f"seed{number}").write_bytes(seed)

    def run(data):
        with contextlib.suppress(ToolError):
            TARGETS[name].run(data)

    limits = [f"-max_total_time={seconds}", "-timeout=5", "-rss_limit_mb=1024", f"-artifact_prefix={corpus}{os.sep}"]
    atheris.Setup([sys.argv[0], str(corpus), *limits], run)
    atheris.Fuzz()


if __name__ == "__main__":
    if not sys.argv[1:] or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    main(*sys.argv[1:])
