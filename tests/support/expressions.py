"""The fixture whose output is the right value of each expression in it."""

import hashlib
import os
from functools import cache

from clrscope.handlers.base.settings import cache_folder
from tests.support.builds import built_dll
from tests.support.dotnet import dotnet_root
from tests.support.expression_generator import generated_source
from tests.support.till import PATIENT, apphost_of, at

FRAMES = (
    *("top-level", "static", "instance", "async", "dynamic", "dynamic in a lambda", "iterator", "lambda"),
    *("async lambda", "local function"),
    *("captured", "generic", "struct", "constructor", "nested", "generic async", "async iterator", "catch"),
    *("ref struct", "interface", "generated"),
)
_SEED = 12
_GENERATED = generated_source(_SEED, 125)


@cache
def expressions_program(major=10, configuration="Debug"):
    return apphost_of(built_dll("Expressions", configuration, major, GeneratedFile=_generated_file().as_posix()))


def launch_scene(debugger, scene, *breakpoints, major=10, configuration="Debug"):
    arguments = {"args": [scene], "env": {"DOTNET_ROOT": dotnet_root(major)}, "timeoutMs": PATIENT}
    program = expressions_program(major, configuration)
    return debugger.data("launch", program=program, breakpoints=breakpoints, **arguments)


def _generated_file():
    """Named by its content, since a build is kept for as long as its properties are the same."""
    path = cache_folder() / "test-builds" / hashlib.sha256(_GENERATED.encode()).hexdigest()[:12] / "Seeded.cs"
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_text(_GENERATED, encoding="utf-8")
        partial.replace(path)
    return path


def at_line(marker, **options):
    if marker != "generated":
        return at(marker, "Expressions", **options)
    return {"file": "Seeded.cs", "line": _GENERATED.partition("// @generated")[0].count("\n") + 1}
