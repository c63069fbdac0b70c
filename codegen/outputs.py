"""Runs every emitter and compares or writes the result."""

import tomllib
from pathlib import Path

from codegen.emitters import catalogue, docs, install, models, openapi, python
from codegen.loading import load_spec

OWNED_FOLDERS = ("generated", "docs/reference", ".claude-plugin")


def render_all(root: Path) -> dict[str, str]:
    """Every generated file, by its path relative to the checkout."""
    spec = load_spec(root / "specs")
    sources = python.formatted(models.emit(spec) | python.emit(spec), root / "pyproject.toml")
    readme = (root / "README.md").read_text(encoding="utf-8")
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return sources | catalogue.emit(spec) | openapi.emit(spec) | docs.emit(spec, readme) | install.emit(spec, project)


def stale_paths(root: Path, files: dict[str, str]) -> list[str]:
    """Files that differ, are missing, or are no longer generated."""
    present = {
        path.relative_to(root).as_posix()
        for folder in OWNED_FOLDERS
        for path in (root / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    changed = {
        name
        for name, text in files.items()
        if not (root / name).is_file() or (root / name).read_text(encoding="utf-8") != text
    }
    return sorted(changed | (present - files.keys()))


def write(root: Path, files: dict[str, str], stale: list[str]) -> None:
    for name in stale:
        path = root / name
        if name in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(files[name], encoding="utf-8", newline="\n")
        else:
            path.unlink()
