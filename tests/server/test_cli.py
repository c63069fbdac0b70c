"""The command line."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.examples import spec


def clrscope(*arguments, **variables):
    command = [sys.executable, "-m", "clrscope", *map(str, arguments)]
    return subprocess.run(command, env={**os.environ, **variables}, input="", capture_output=True, encoding="utf-8")


def test_call_gives_the_same_reply_as_the_server(server, shop):
    pairs = [f"assemblyPath={shop}", "typeName=Order", "maxItems=3", "kinds=method", "kinds=event"]
    result = clrscope("call", "get_type_members", *pairs)
    expected = server.call("get_type_members", assemblyPath=shop, typeName="Order", maxItems=3, kinds="method,event")
    assert (result.returncode, json.loads(result.stdout)) == (0, expected)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["call", "get_assembly_info", "assemblyPath=missing.dll"], 1, "AssemblyNotFound"),
        (["call", "get_assembly_inf"], 2, "Did you mean get_assembly_info?"),
        (["call", "get_assembly_info", "Shop.dll"], 2, "key=value"),
        (["--profile", "tiny"], 1, "full, core, debug"),
        (["--version"], 0, "clrscope 0."),
        (["tools", "search_members"], 0, "nameContains (string, required)"),
        (["demo", "missing.dll"], 1, "AssemblyNotFound"),
    ],
)
@pytest.mark.quick
def test_status_and_message(arguments, status, words):
    result = clrscope(*arguments)
    assert result.returncode == status
    assert words in result.stdout + result.stderr


@pytest.mark.quick
def test_the_server_ends_quietly_when_stdin_closes():
    result = clrscope()
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.quick
def test_tools_lists_the_profile():
    lines = clrscope("--profile=core", "tools").stdout.splitlines()
    names = {line.split()[0] for line in lines if line.startswith("  ") and line[2] != " "}
    assert names == set(spec().tools_in(["core", "loaders"]))


@pytest.mark.quick
def test_the_demo_needs_no_dotnet(tmp_path):
    result = clrscope("demo", CLRSCOPE_DOTNET_ROOT=str(tmp_path))
    assert result.returncode == 0
    assert "public class PyObject : DynamicObject" in result.stdout
    assert "Represents a generic Python object" in result.stdout
    for tool in ("find_symbol", "show_api", "show_source", "find_usages", "explain_error"):
        assert f"> {tool}" in result.stdout
    assert "used in " in result.stdout


def test_the_demo_tours_a_given_assembly(shop):
    result = clrscope("demo", shop)
    assert (result.returncode, "public void Add(string sku)" in result.stdout) == (0, True)
