"""The spec decides at run time, and mypy holds every reply to it."""

import os
import re

import yaml

from tests.support.builds import built_dll
from tests.support.checkout import python
from tests.support.client import connect
from tests.support.examples import spec


def _roots(checkout):
    return os.pathsep.join(str(checkout / folder) for folder in ("generated", "handlers"))


def test_a_changed_default_changes_every_tool_that_uses_it(checkout, server):
    file = checkout / "specs/shapes/arguments.yaml"
    old = "caseSensitive: {type: boolean, default: false"
    file.write_text(file.read_text(encoding="utf-8").replace(old, old.replace("false", "true")), encoding="utf-8")
    assert python("codegen", "--root", checkout).returncode == 0
    names, web = ({"assemblyPath": built_dll(each)} for each in ("Names", "WebShop"))
    in_lower_case = {
        "search_members": {**names, "nameContains": "total"},
        "search_strings": {**names, "textContains": "TEA"},
        "find_service_registrations": {**web, "serviceType": "iclock"},
        "find_ef_entities": {**web, "entityType": "order"},
        "find_handlers": {**web, "messageType": "cancel"},
    }
    of_cart = {**names, "typeName": "cart", "memberName": "Add", "methodName": "Add", "memberKind": "method"}
    with connect(env={"PYTHONPATH": _roots(checkout)}) as changed:
        for name, tool in spec().tools.items():
            takes = spec().properties(tool.request)
            if "caseSensitive" in takes and "ilspy" not in tool.requires:
                known = in_lower_case.get(name, {**of_cart, "parameterIndex": 0})
                arguments = {key: value for key, value in known.items() if key in takes}
                strict = server.call(name, **arguments, caseSensitive=True)
                assert changed.call(name, **arguments) == strict != server.call(name, **arguments), name


def _shapes_in(document):
    outputs = {
        name.title().replace("_", "") + "Result": each["output"] for name, each in document.get("tools", {}).items()
    }
    return {name: each for name, each in (document.get("shapes", {}) | outputs).items() if isinstance(each, dict)}


def test_a_new_required_field_fails_mypy_wherever_its_shape_is_built(checkout):
    """All shapes at once, each with a field of its own, since a run of mypy is slow."""
    of_arguments = {
        part.type
        for tool in spec().tools.values()
        for value in spec().properties(tool.request).values()
        for part in value.walk()
    }
    changed = set()
    for file in (checkout / "specs").glob("*/*.yaml"):
        document = yaml.load(
            re.sub(r"\b(off|on)\b(?=[,\]])", r"\1_", file.read_text(encoding="utf-8")), yaml.SafeLoader
        )
        for name, shape in _shapes_in(document).items():
            if name not in of_arguments:
                shape["properties"] = {**shape.get("properties", {}), f"new{name.lower()}": "integer"}
                changed.add(name)
        file.write_text(re.sub(r"\b(off|on)_\b", r"\1", yaml.dump(document, sort_keys=False)), encoding="utf-8")
    generated = python("codegen", "--root", checkout)
    assert generated.returncode == 0, generated.stderr
    complaints = python("mypy", "--cache-dir", os.devnull, "generated", "handlers", cwd=checkout).stdout
    noticed = set(re.findall(r'Missing named argument "new(\w+)"', complaints))
    noticed |= {name.lower() for name in re.findall(r'"default_factory" .* "type\[(\w+)\]"', complaints)}
    assert {name for name in changed if name.lower() not in noticed} == set()
