"""Reads one YAML spec file strictly and checks it against spec.schema.json."""

import json
import re
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

COMBINATORS = ("oneOf", "anyOf", "allOf")


@dataclass(frozen=True)
class Place:
    """A file and a key within it."""

    file: str
    keys: tuple[str | int, ...] = ()

    def __truediv__(self, key: str | int) -> "Place":
        return Place(self.file, (*self.keys, key))

    def __str__(self) -> str:
        return f"{self.file}: {'.'.join(map(str, self.keys))}" if self.keys else self.file


class SpecError(Exception):
    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(f"{place}: {problem}")


class _StrictLoader(yaml.SafeLoader):
    """Refuses duplicate keys, and leaves `on`, `off`, `no` and dates as text."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"duplicate key {key.value!r}", problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


_StrictLoader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if not tag.endswith((":bool", ":timestamp"))]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}
for _first in "tf":
    _StrictLoader.yaml_implicit_resolvers[_first].append(("tag:yaml.org,2002:bool", re.compile("^(?:true|false)$")))


def read_specs(folder: Path) -> dict[Place, dict[str, Any]]:
    validator = Draft202012Validator(json.loads((folder / "spec.schema.json").read_text(encoding="utf-8")))
    documents = {}
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.yaml")):
        place = Place(f"{folder.name}/{name}")
        try:
            document = yaml.load((folder / name).read_text(encoding="utf-8"), _StrictLoader)
        except yaml.YAMLError as error:
            raise SpecError(place, f"is not valid YAML: {error}") from error
        _check(validator, document, place)
        documents[place] = document
    return documents


def _check(validator: Draft202012Validator, document: Any, place: Place) -> None:
    error = best_match(validator.iter_errors(document))
    if error is None:
        return
    place = Place(place.file, tuple(error.absolute_path))
    if error.validator == "additionalProperties" and place.keys[-1:] in (("input",), ("output",)):
        for combinator in COMBINATORS:
            if isinstance(error.instance, dict) and combinator in error.instance:
                raise SpecError(place / combinator, "clients refuse a combinator at the root of a schema")
    raise SpecError(place, error.message)
