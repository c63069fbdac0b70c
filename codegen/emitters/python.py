"""Enums, the typed stubs that register each handler, and formatting of all generated Python."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from codegen.emitters import NOTICE, PACKAGE, render
from codegen.model import Spec


def emit(spec: Spec) -> dict[str, str]:
    files = {
        f"{PACKAGE}/py.typed": "",
        f"{PACKAGE}/__init__.py": f"# {NOTICE}\n",
        f"{PACKAGE}/stubs/__init__.py": f"# {NOTICE}\n",
        **{f"{PACKAGE}/{name}.py": render(f"{name}.py", spec=spec) for name in ("contract", "errors", "kinds")},
    }
    for area in spec.areas:
        files[f"{PACKAGE}/stubs/{area.module}.py"] = render("stubs.py", spec=spec, area=area)
    return files


def formatted(files: dict[str, str], config: Path) -> dict[str, str]:
    with TemporaryDirectory() as scratch:
        for name, text in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text, encoding="utf-8")
        for step in (["check", "--fix-only"], ["format"]):
            options = ["--quiet", "--no-cache", f"--config={config.resolve()}"]
            subprocess.run([sys.executable, "-m", "ruff", *step, *options, "."], cwd=scratch, check=True)
        return {name: Path(scratch, name).read_text(encoding="utf-8") for name in files}
