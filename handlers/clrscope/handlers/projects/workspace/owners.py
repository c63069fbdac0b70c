"""From an output folder back to the project that wrote it."""

from pathlib import Path

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file, list_folder
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.projects.assets import Assets, find_assets_file
from clrscope.handlers.projects.workspace.walk import PROJECT_SUFFIXES


def projects_beside(output: Path) -> list[Path]:
    """The project files beside the bin/ or obj/ that holds the folder, or the one of an artifacts layout."""
    depths = [depth for depth, name in enumerate(output.parts) if name.lower() in ("bin", "obj")]
    if not depths:
        return []
    above = Path(*output.parts[: depths[-1]])
    if found := [path for path in list_folder(above) if path.name.lower().endswith(PROJECT_SUFFIXES)]:
        return found
    with falling_back(ToolError):
        assets = find_assets_file(output / "any.dll", Watch())
        recorded = Assets(assets).project_path if assets else None
        if recorded and not recorded.startswith(("\\\\", "//")) and is_file(Path(recorded)):
            return [Path(recorded)]
    return []
