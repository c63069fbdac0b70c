"""The surface may grow, but nothing that a client could rely on is removed or narrowed."""

import json

import pytest

from tests.support.golden import GOLDEN
from tests.support.surface import breaks, current_surface

pytestmark = pytest.mark.quick

SNAPSHOT = GOLDEN / "surface.json"
INHERITED = json.loads((GOLDEN / "inherited_surface.json").read_text())
"""The tools of Sherlock MCP 2.15 and mcp-netcoredbg 2.0, with their arguments."""


def test_nothing_in_the_snapshot_is_removed_or_narrowed(pytestconfig):
    surface = current_surface()
    assert breaks(json.loads(SNAPSHOT.read_text()), surface) == []
    if pytestconfig.getoption("--update-golden"):
        SNAPSHOT.write_text(json.dumps(surface, indent=0, sort_keys=True) + "\n", newline="\n")
    assert surface == json.loads(SNAPSHOT.read_text()), "the surface grew; run pytest with --update-golden"


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("tool get_type_info", None),
        ("argument search_members.skip", None),
        ("payload get_type_info.Attributes[].ValidOn", None),
        ("error TypeNotFound", None),
        ("argument search_members.skip", "integer required"),
        ("argument get_type_members.projection", "string =summary default:summary"),
        ("argument get_type_members.projection", "string =full =summary default:full"),
        ("argument search_members.maxItems", "integer maximum:10"),
        ("argument search_members.brandNew", "string required"),
        ("payload get_type_info.Name", "always null string"),
        ("payload get_type_info.Name", "string"),
    ],
)
def test_the_check_notices(key, value):
    changed = dict(current_surface())
    if value is None:
        del changed[key]
    else:
        changed[key] = value
    assert [line for line in breaks(current_surface(), changed) if line.startswith(key)]


@pytest.mark.parametrize("name", INHERITED)
def test_an_inherited_tool_takes_its_arguments(name):
    surface, inherited = current_surface(), INHERITED[name]
    facts = surface[f"tool {name}"].split()
    group = "loaders" if name in ("load_tools", "invoke_tool") else inherited["group"]
    assert f"group:{group}" in facts
    assert inherited["kind"] is None or f"kind:{inherited['kind']}" in facts
    ours = {
        key.partition(".")[2]: value.split() for key, value in surface.items() if key.startswith(f"argument {name}.")
    }
    assert {argument: ours[argument][0] for argument in inherited["arguments"]} == inherited["arguments"]
    assert {key for key, facts in ours.items() if "required" in facts and "." not in key} <= set(inherited["required"])
