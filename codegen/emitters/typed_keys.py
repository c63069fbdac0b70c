"""Gives each payload model a typed `to_keys`, so that mypy checks a reply that is built from another shape."""

import ast
import re
from collections.abc import Iterator, Mapping

from codegen.model import Spec

_IMPORTS = "from typing import TYPE_CHECKING, Any, Literal, TypedDict"


def with_typed_keys(spec: Spec, modules: Mapping[str, str]) -> dict[str, str]:
    """The same model modules. What is added exists only for the type checker, so it costs no start-up time."""
    classes = {name: _classes(text) for name, text in modules.items()}
    every = {each.name: each for listed in classes.values() for each in listed}
    extended = {base for shape in spec.shapes.values() if not shape.is_arguments for base in shape.bases}
    related = {name for name, shape in spec.shapes.items() if name in extended or extended & set(shape.bases)}
    result = dict(modules)
    for module, listed in classes.items():
        lines, declarations = modules[module].splitlines(), []
        for each in reversed([each for each in listed if each.name in related]):
            fields = dict(field for shape in spec.lineage(each.name) for field in _fields(every[shape.name]))
            declarations += [f"class {each.name}Keys(TypedDict):", *(f"    {k}: {v}" for k, v in fields.items())]
            for name in sorted(set(re.findall(r"\w+", " ".join(fields.values()))) & every.keys()):
                if (home := spec.shapes[name].module) != module:
                    declarations.insert(0, f"from .{home} import {name}")
            method = ["    if TYPE_CHECKING:", f"        def to_keys(self) -> {each.name}Keys: ..."]
            lines[each.end_lineno or 0 : each.end_lineno or 0] = method
        if declarations:
            lines.insert(lines.index("from __future__ import annotations") + 1, _IMPORTS)
            lines += ["if TYPE_CHECKING:", *(f"    {line}" for line in declarations)]
            result[module] = "\n".join(lines) + "\n"
    return result


def _classes(text: str) -> list[ast.ClassDef]:
    return [node for node in ast.parse(text).body if isinstance(node, ast.ClassDef)]


def _fields(model: ast.ClassDef) -> Iterator[tuple[str, str]]:
    for node in model.body:
        if isinstance(node, ast.AnnAssign):
            match node.annotation:
                case ast.Subscript(value=ast.Name(id="Annotated"), slice=ast.Tuple(elts=[bare, *_])) | bare:
                    yield ast.unparse(node.target), ast.unparse(bare)
