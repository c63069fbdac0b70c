"""Describes to the compiler the place where an expression stands: a `Frame` of roslyn/Program.cs."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clrscope.handlers.base.settings import cache_folder
from clrscope.handlers.debug.expressions.lookup import outwards
from clrscope.handlers.debug.expressions.spelling import (
    constant_source,
    constraints,
    dotted,
    escaped,
    printed_arguments,
    respelt,
    spelt,
)
from clrscope.handlers.debug.program.code import CORE_LIBRARY, ProgramCode
from clrscope.handlers.debug.program.sources import SourceMap
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.positions import Position
from clrscope.handlers.debug.stops.scope import Variable
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.metadata.pdb_scopes import Import, compiler_options, imports_at
from clrscope.handlers.metadata.typesigs import FunctionPointerType, PointerType
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef

Context = dict[str, Any]

_POINTER = "a pointer cannot be handed to compiled code. `variables` shows what it points to."
_OBJECT = re.compile(r"(?<![@\w])object\b")
_FILE_LEVELS = 2
"""The project's imports, and the file's."""


def bare_context(assembly: Assembly, inside: TypeDef | None = None) -> Context:
    """With no variables. `inside` is taken with its own type parameters."""
    return {
        "module": str(assembly.path),
        "moduleId": str(assembly.module.mvid),
        "document": "",
        "languageVersion": None,
        "isChecked": False,
        "namespace": dotted(inside.name.namespace) if inside else "",
        "outerUsings": [],
        "innerUsings": [],
        "containers": [{"metadataName": e.name.full, "type": spelt(e.signature, assembly)} for e in outwards(inside)],
        "method": "",
        "generics": {"parameters": [], "constraints": "", "arguments": []},
        "variables": [],
    }


def object_context(definition: TypeDef, printed: str) -> Context:
    """As inside an object's own type, with `this` for the object."""
    own = definition.assembly
    context = bare_context(own, definition)
    context["generics"] = {
        "parameters": [escaped(each.name) for each in definition.type_parameters],
        "constraints": constraints(definition.type_parameters, own),
        "arguments": printed_arguments(printed),
    }
    return context | {"variables": [{"name": "this", "type": spelt(definition.signature, own)}]}


def frame_context(frame: Frame, position: Position, variables: Sequence[Variable]) -> Context:
    """Blocks."""
    method, own = position.method, position.method.assembly
    levels = imports_at(position.pdb, own.module, method.row, position.point.offset)
    options = compiler_options(position.pdb) if position.point.document.language == "C#" else {}
    parameters = [*method.declaring_type.type_parameters, *method.type_parameters]
    holders = {each.holder.name: each.holder for each in variables if each.holder}
    return bare_context(own, position.written_type) | {
        "document": position.point.document.path,
        "languageVersion": options.get("language-version"),
        "isChecked": options.get("checked", "").lower() == "true",
        "outerUsings": _usings(levels[:_FILE_LEVELS], own),
        "innerUsings": _usings(levels[_FILE_LEVELS:], own),
        "method": position.written_method,
        "generics": {
            "parameters": [escaped(each.name) for each in parameters],
            "constraints": constraints(parameters, own),
            "arguments": printed_arguments(frame.name) if parameters else [],
        },
        "variables": [_variable(each, own) for each in (*variables, *holders.values())],
    }


def may_hide_dynamic(frame: Frame, context: Context, expression: str) -> bool:
    """Whether the expression may use a variable of a state machine that is `dynamic` in the source."""
    loose = (each["name"] for each in context["variables"] if _OBJECT.search(each["type"]))
    return frame.is_state_machine and any(name in expression for name in loose)


def source_place(position: Position, sources: SourceMap) -> Context | None:
    """A `SourcePlace` of roslyn/Program.cs. Blocks."""
    point, symbols = position.point, compiler_options(position.pdb).get("define", "").split(",")
    if point.document.language != "C#" or not (file := sources.recorded(point.document.path)):
        return None
    text = "\n".join(sources.lines(file))
    return {"text": text, "symbols": [*filter(None, symbols)], "line": point.line, "column": point.column}


def exception_variable(printed: str) -> dict[str, Any]:
    """The compiler's name for `$exception`."""
    return {"name": "__exception", "type": respelt(printed)}


def references(code: ProgramCode, own: Path) -> list[str]:
    """What is loaded, and what lies beside it and could be. Blocks."""
    ours = (cache_folder() / "hosts").resolve()
    loaded = [path for path in list(code.loaded) if path.is_absolute() and not path.resolve().is_relative_to(ours)]
    frameworks = [path.parent for path in loaded if path.stem == CORE_LIBRARY or path.parts[-4:-3] == ("shared",)]
    folders = dict.fromkeys([own.parent, *frameworks])
    beside = (path for folder in folders for path in assemblies_in(folder) if path.suffix == ".dll")
    by_name: dict[str, Path] = {}
    for path in (own, *loaded, *beside):
        by_name.setdefault(path.name.lower(), path)
    return [str(path) for path in by_name.values()][1:]


def _usings(levels: Sequence[Sequence[Import]], own: Assembly) -> list[str]:
    lines = {}
    for each in (each for level in levels for each in level):
        is_namespace = isinstance(each.target, str)
        target = f"global::{dotted(each.target)}" if isinstance(each.target, str) else spelt(each.target, own)
        line = f"{escaped(each.alias)} = {target}" if each.alias else target if is_namespace else f"static {target}"
        lines[each.alias or line] = line
    return list(lines.values())


def _variable(variable: Variable, own: Assembly) -> dict[str, Any]:
    declared = spelt(variable.type, own)
    return {
        "name": variable.name,
        "type": declared,
        "constant": constant_source(variable.constant, declared) if variable.constant else None,
        "holder": variable.holder.name if variable.holder else None,
        "path": ".".join(escaped(each.name) for each in variable.fields),
        "problem": _POINTER if isinstance(variable.type, PointerType | FunctionPointerType) else variable.problem,
        "isAssigned": variable.is_assigned,
        "writeProblem": variable.write_problem,
    }
