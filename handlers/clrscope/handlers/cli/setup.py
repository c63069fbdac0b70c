"""`clrscope setup`: fetches what is missing into the user's cache. Safe to interrupt or repeat."""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.settings import variable
from clrscope.handlers.cli import findings
from clrscope.handlers.cli.findings import Finding
from clrscope.handlers.toolchain.conda import install_from_conda_forge
from clrscope.handlers.toolchain.diagnostics import fetch_diagnostics
from clrscope.handlers.toolchain.dotnet import FETCHED_SDK
from clrscope.handlers.toolchain.ilspy import fetch_engine
from clrscope.handlers.toolchain.netcoredbg import require_netcoredbg
from clrscope.handlers.toolchain.processes import Programs

_PERCENT_STEP = 20
_SMALLEST_DOWNLOAD = 100
"""A smaller total counts steps, not bytes."""


class _Part(NamedTuple):
    examine: Callable[[Programs], Finding]
    fetch: Callable[[Programs, Monitor], object]


def _fetch_dotnet(_: Programs, monitor: Monitor) -> None:
    if variable("DOTNET_ROOT"):
        raise ToolError(
            ErrorCode.DOTNET_NOT_FOUND, "A fetched SDK would not be used while CLRSCOPE_DOTNET_ROOT is set."
        )
    monitor.report(0, None, f"Fetching the .NET SDK {FETCHED_SDK[1]} from conda-forge (about 700 MB on disk)")
    install_from_conda_forge(*FETCHED_SDK)


# .NET comes first, because ILSpy is fetched with it.
_PARTS = {
    "dotnet": _Part(findings.sdk, _fetch_dotnet),
    "ilspy": _Part(lambda _: findings.decompiler(), fetch_engine),
    "netcoredbg": _Part(findings.debugger, lambda _, monitor: require_netcoredbg(monitor)),
    "diagnostics": _Part(lambda _: findings.dump_readers(), lambda _, monitor: fetch_diagnostics(monitor)),
}


def run_setup(names: Sequence[str]) -> int:
    """1 if a part is still missing. One failure does not keep the other parts from being fetched."""
    wanted = [name.lower() for name in names] or list(_PARTS)
    if unknown := [name for name in wanted if name not in _PARTS]:
        print(f"clrscope: setup has no part '{unknown[0]}'. Use any of: {', '.join(_PARTS)}.", file=sys.stderr)
        return 1
    programs = Programs(Services())
    failed = [name for name, part in _PARTS.items() if name in wanted and not _provide(part, programs)]
    print(f"\nStill missing: {', '.join(failed)}. Inspection works without." if failed else "\nReady.")
    return int(bool(failed))


def _provide(part: _Part, programs: Programs) -> bool:
    finding = part.examine(programs)
    problem, fix = finding.detail, finding.fix
    if finding.state == "missing":
        try:
            part.fetch(programs, Monitor(_Progress(finding.name)))
            finding = part.examine(programs)
            problem, fix = finding.detail, finding.fix
        except (ToolError, OSError) as error:
            problem = str(error)
    if finding.state == "ok":
        print(f"{finding.name}: {finding.detail}", flush=True)
    else:
        print(f"{finding.name}: failed. {problem}\n  Fix: {fix}", flush=True)
    return finding.state == "ok"


class _Progress:
    """Whole lines, which read as well in a log as on a terminal."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._last = ""

    def __call__(self, done: float, total: float | None, message: str | None) -> None:
        line = f"{self._name}: {message}"
        if total and total >= _SMALLEST_DOWNLOAD:
            line += f", {int(100 * done / total) // _PERCENT_STEP * _PERCENT_STEP}% of {total / 1e6:.1f} MB"
        if line != self._last:
            self._last = line
            print(line, flush=True)
