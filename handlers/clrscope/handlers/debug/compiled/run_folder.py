"""The folder that a build with probes runs from, which looks to the program like its ordinary one. Blocks."""

import shutil
from pathlib import Path

from clrscope.handlers.base.files import is_folder, list_folder
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.resolve.projects import is_solution

_MAX_LINKS = 1_000


def copy_for_run(built: Path, ordinary: Path, project: Path, folder: Path) -> Path:
    """The copy of `built`. The folders above it mirror those above `ordinary`, so that `../../../data` is found."""
    root = _root_above(project, ordinary)
    output = folder / "run" / root.name / ordinary.relative_to(root)
    shutil.copytree(built, output)
    if not project.is_relative_to(ordinary):
        _copy_extras(ordinary, output)
    for real, mirror in zip(ordinary.parents, output.parents, strict=False):
        if not real.is_relative_to(root):
            break
        with falling_back(OSError):  # Windows allows links only in developer mode.
            for entry in list_folder(real)[:_MAX_LINKS]:
                if not (mirror / entry.name).exists():
                    (mirror / entry.name).symlink_to(entry, target_is_directory=is_folder(entry))
    return output


def _root_above(project: Path, ordinary: Path) -> Path:
    """The repository, else the solution's folder, else the project's."""
    shared = [each for each in project.parents if ordinary.is_relative_to(each)]
    repository = next((each for each in shared if (each / ".git").exists()), None)
    solution = (each for each in shared if any(map(is_solution, list_folder(each))))
    return repository or next(solution, None) or next(iter(shared), ordinary)


def _copy_extras(ordinary: Path, output: Path) -> None:
    """What the user or the program has put there, such as local settings. Copies, since the program may write them."""
    for entry in list_folder(ordinary):
        with falling_back(OSError):
            if entry.name != "publish" and entry.suffix not in (".dll", ".pdb") and not (output / entry.name).exists():
                (shutil.copytree if is_folder(entry) else shutil.copy2)(entry, output / entry.name)
