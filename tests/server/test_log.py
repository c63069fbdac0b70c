"""CLRSCOPE_LOG."""

import re
import sys

import pytest

from clrscope.handlers.base.log import MAX_LOG_BYTES
from tests.support.builds import built_dll
from tests.support.checkout import python
from tests.support.client import connect
from tests.support.till import PATIENT


@pytest.mark.quick
def test_calls_and_fallbacks_are_recorded(tmp_path):
    project = tmp_path / "App.csproj"
    project.write_text('<Project Sdk="Microsoft.NET.Sdk" />')
    with connect(env={"CLRSCOPE_LOG": tmp_path / "new" / "log", "CLRSCOPE_DOTNET_ROOT": tmp_path}) as session:
        session.data("analyze_project", projectFilePath=project)
        session.error("get_type_info", "AssemblyNotFound", assemblyPath="Größe.dll", typeName="A")
    text = (tmp_path / "new" / "log").read_text(encoding="utf-8")
    assert re.search(r"clrscope.call analyze_project took [0-9.]+ ms: project.project, \d+ characters", text)
    assert re.search(r"clrscope.fallback Reading .*App.csproj as XML: No .NET SDK", text)
    assert "Größe.dll" in text
    assert re.search(r"get_type_info took .*: AssemblyNotFound", text)


def test_children_and_dap_traffic_are_recorded(netcoredbg, tmp_path):
    with connect(env={"CLRSCOPE_LOG": tmp_path / "log"}) as session:
        session.data("launch", program=built_dll("Names"), timeoutMs=PATIENT)
    text = (tmp_path / "log").read_text(encoding="utf-8")
    pid = re.search(r"clrscope.child (\d+) started .*--interpreter=vscode", text)[1]
    assert re.search(rf"clrscope.dap {pid} <- .*'configurationDone'", text)
    assert re.search(rf"clrscope.dap {pid} -> .*'terminated'", text)


@pytest.mark.quick
def test_the_log_is_bounded(tmp_path):
    (tmp_path / "log").write_bytes(b"\n" * (MAX_LOG_BYTES - 100))
    with connect(env={"CLRSCOPE_LOG": tmp_path / "log"}, cwd=tmp_path) as session:
        session.call("get_type_info", assemblyPath="A.dll", typeName="A" * 500_000)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["log", "log.1"]
    assert (tmp_path / "log").stat().st_size < 10_000


@pytest.mark.parametrize("target", [".", *["/dev/stdout"] * (sys.platform != "win32")])
@pytest.mark.quick
def test_a_log_that_cannot_be_a_file_is_a_warning(target):
    result = python("clrscope", "call", "get_runtime_options", CLRSCOPE_LOG=target)
    assert (result.returncode, result.stdout[0]) == (0, "{")
    assert "CLRSCOPE_LOG cannot be written" in result.stderr
    assert "clrscope.call" not in result.stdout
