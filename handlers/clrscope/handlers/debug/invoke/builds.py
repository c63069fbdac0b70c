"""The builds that `invoke` has begun, so that a second call joins one that outlasted the first."""

from pathlib import Path

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.start.background import Background, build_wait_seconds
from clrscope.handlers.debug.start.building import build_project


class Builds:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._begun: dict[Path, Background[Path]] = {}

    async def assembly_of(self, project: Path, monitor: Monitor) -> Path | None:
        """None if the build goes on. One that ended unseen is repeated, since the sources may have changed."""
        build = self._begun.get(project)
        if build is None or build.result.done():
            build = self._begun[project] = Background(lambda own: build_project(project, self._services, own))
        return build.result.result() if await build.wait(build_wait_seconds(), monitor) else None
