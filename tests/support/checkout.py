"""For tests that change a copy of the repository."""

import os
import subprocess
import sys

from tests.support.golden import ROOT


def python(*arguments, cwd=ROOT, **variables):
    command = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env={**os.environ, **variables}, capture_output=True, encoding="utf-8")
