"""Profiles and the two loaders."""

import json

import pytest

from tests.support.client import connect
from tests.support.golden import GOLDEN

pytestmark = pytest.mark.quick

INHERITED = json.loads((GOLDEN / "inherited_surface.json").read_text())
CORE = {name for name, tool in INHERITED.items() if tool["group"] == "core"}
DEBUG = {name for name, tool in INHERITED.items() if tool["group"] == "debug"} | {"set_variable", "diagnose_process"}


def listed(session):
    return {tool.name for tool in session.run("list_tools").tools}


def test_the_flag_wins_over_the_variables_and_ours_over_sherlocks():
    variables = {"SHERLOCK_TOOL_PROFILE": "full", "CLRSCOPE_TOOL_PROFILE": "core"}
    with connect(env=variables) as core, connect("--profile", "debug", env=variables) as debug:
        assert listed(core) == CORE
        assert listed(debug) == CORE | DEBUG


def test_every_group_loads_at_once(core_server):
    groups = core_server.data("load_tools")["groups"]
    names = [group["name"] for group in groups]
    assert names[0] == "questions"
    assert names[1:] == ["frameworks", "project", "metadata", "decompile", "config", "legacy", "debug", "diagnose"]
    core_server.data("load_tools", groups="config")
    result = core_server.data("load_tools", groups=names)
    assert result["alreadyLoaded"] == ["config"]
    expected = {tool for group in groups if group["name"] != "config" for tool in group["tools"]}
    assert {tool["name"] for tool in result["loaded"]} == expected
    assert all(group["loaded"] for group in core_server.data("load_tools")["groups"])


def test_the_lean_profile_keeps_to_its_budget():
    with connect("--profile", "lean") as lean:
        tools = lean.run("list_tools").tools
    sizes = {
        tool.name: len(tool.name) + len(tool.description) + len(json.dumps(tool.input_schema, separators=(",", ":")))
        for tool in tools
    }
    assert len(sizes) <= 24
    assert sum(sizes.values()) <= 20_000, sizes


def test_a_profile_that_lists_part_of_a_group_can_load_the_rest():
    with connect("--profile", "lean") as lean:
        before = listed(lean)
        assert "launch" in before
        lean.error("list_sessions", "ToolNotLoaded")
        assert {"core", "debug"} <= {group["name"] for group in lean.data("load_tools")["groups"]}
        loaded = {tool["name"] for tool in lean.data("load_tools", groups=["debug", "core"])["loaded"]}
        assert loaded == (CORE | DEBUG) - before
        assert lean.data("list_sessions")["sessions"] == []
    with connect("--profile", "lean", env={"CLRSCOPE_INSPECT_ONLY": "1"}) as lean:
        assert not listed(lean) & DEBUG


def test_mistakes(core_server):
    error = core_server.error("load_tools", "InvalidArgument", groups=["config", "projcet"])
    assert error["recommendedParams"]["candidates"] == ["project"]
    core_server.error("invoke_tool", "ToolNotLoaded", name="get_runtime_options")
    core_server.error("invoke_tool", "InvalidArgument", name="invoke_tool")
    error = core_server.error("invoke_tool", "ToolNotFound", name="get_type_infos")
    assert error["recommendedParams"]["candidates"][0] == "get_type_info"
    error = core_server.error("invoke_tool", "InvalidArgument", name="get_type_info", arguments='{"assemblyPath": "a"}')
    assert "typeName" in error["message"]


def test_inspect_only_leaves_no_way_to_run_code():
    variables = {"CLRSCOPE_INSPECT_ONLY": "1", "CLRSCOPE_PROJECT_EVALUATION": "auto"}
    with connect(env=variables) as full, connect("--profile", "debug", env=variables) as debug:
        assert not listed(full) & DEBUG
        assert full.data("get_runtime_options")["projectEvaluation"] == "off"
        full.error("update_runtime_options", "InvalidArgument", projectEvaluation="on")
        assert listed(debug) == CORE
        debug.error("load_tools", "InvalidArgument", groups=["debug"])
        debug.error("invoke_tool", "ToolNotFound", name="list_sessions")
