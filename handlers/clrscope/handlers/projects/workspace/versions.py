"""The packages that a workspace's projects ask for themselves, and so can change."""

from collections.abc import Iterator

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.projects.assets import Assets
from clrscope.handlers.projects.workspace.index import Workspace
from clrscope.handlers.projects.workspace.project import Project


def versions_in_use(workspace: Workspace) -> dict[tuple[str, str], list[Project]]:
    """The users of each id and version, over all their frameworks. One that is not restored is as it was written."""
    users: dict[tuple[str, str], list[Project]] = {}
    for project in workspace.projects:
        restored = dict.fromkeys(_restored(project))
        names = {name.lower() for name, _ in restored}
        written = (each for each in project.declared_packages.items() if each[0].lower() not in names)
        for package in (*restored, *written):
            users.setdefault(package, []).append(project)
    return users


def _restored(project: Project) -> Iterator[tuple[str, str]]:
    with falling_back(ToolError):
        assets = Assets(project.assets_path)
        for target in assets.targets:
            own = assets.own_packages(target)
            yield from ((each.name, each.version) for each in assets.libraries(target) if each.name.lower() in own)
