"""Values are parsed from the adapter's text, so another adapter or version could be misread with no error."""

import asyncio
from pathlib import Path

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter
from clrscope.handlers.debug.adapter.probes import Probes
from clrscope.handlers.toolchain.netcoredbg import TESTED_VERSION, version_of

_KNOWN = {
    "0.1 + 0.2": ("double", "0.3"),
    "9.9f": ("float", "9.8999996"),
    "'x'": ("char", "120 'x'"),
    "1 < 2": ("bool", "true"),
}
_KNOWN_BY_RUNNING = {
    "2.5m": ("decimal", "2.5"),
    r'"a\"\n"': ("string", r'"a\"\n"'),
    '"ab".ToCharArray()': ("char[]", "{char[2]}"),
    '"ab".GetType()': ("System.RuntimeType", "{System.RuntimeType}"),
}
"""These cannot be made on a thread that is blocked."""
_ADVICE = f"Values may be shown wrongly. Name netcoredbg {TESTED_VERSION} in CLRSCOPE_NETCOREDBG."


class Dialect:
    def __init__(self, executable: Path | None, adapter: Adapter) -> None:
        self._executable = executable
        self._adapter = adapter
        self._version = asyncio.ensure_future(asyncio.to_thread(lambda: executable and version_of(executable)))
        self._differences: list[str] | None = None

    async def try_known_values(self, frame: int) -> None:
        """Once, and only on an untested netcoredbg."""
        if self._differences is None and await self._version not in (None, TESTED_VERSION):
            self._differences = await self._compare(frame)

    async def warnings(self) -> list[str]:
        version = await self._version
        if version is None and self._executable:
            return [f"{self._executable} is not netcoredbg, the only adapter whose text clrscope reads. {_ADVICE}"]
        return [f"netcoredbg {version} is untested, and {each}. {_ADVICE}" for each in (self._differences or [])[:1]]

    async def _compare(self, frame: int) -> list[str]:
        found = []
        for expression, expected in (_KNOWN | _KNOWN_BY_RUNNING).items():
            printed = None if expression in _KNOWN else expected
            with falling_back(RefusedError):
                value = await self._adapter.evaluate(expression, frame)
                printed = (value.type, value.text)
            if printed != expected:
                found.append(f"it gives {' '.join(printed or ['an error'])} for {expression}, not {' '.join(expected)}")
        if await Probes(self._adapter).type_of("'x'", frame) != "char":
            found.append("it does not name the types of operands, by which large arrays are found")
        return found
