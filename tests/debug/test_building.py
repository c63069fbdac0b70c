"""Live: builds that are slow, fail or go elsewhere, and code that is older than its source."""

import os
import shutil

import pytest

from tests.support.builds import build, copy_fixture
from tests.support.client import connect
from tests.support.dotnet import run_dotnet
from tests.support.gate import gate, has_ended
from tests.support.till import BUILD, assert_stopped_at, at, edit, values


@pytest.fixture
def project(tmp_path):
    return copy_fixture("Watched", tmp_path)


@pytest.fixture
def built(debugger):
    """Calls a tool, and waits for its build however long that takes."""

    def call(tool, **arguments):
        report = debugger.data(tool, timeoutMs=BUILD, **arguments)
        return debugger.data("status", timeoutMs=BUILD) if report["state"] == "building" else report

    return call


def test_a_slow_build_goes_on_after_the_call_and_status_picks_it_up(netcoredbg, project):
    progress = []

    async def listen(done, _total, message):
        progress.append((done, message))

    with connect(env={"CLRSCOPE_BUILD_WAIT_SECONDS": 0.2}) as server, gate(project) as held_build:
        assert server.data("launch", program=project)["state"] == "building"
        with held_build():
            server.data("set_breakpoint", **at("start", "Watched"))
            assert server.data("restart")["state"] == "building"
            waited = server.run("call_tool", "status", {"timeoutMs": 2500}, progress_callback=listen)
            assert waited.structured_content["data"]["state"] == "building"
        assert_stopped_at(server.data("status", timeoutMs=BUILD), "start", "Watched")
        assert progress == sorted(set(progress))
        assert progress[-1][1] == "Building Watched.csproj"

        edit(project / "Program.cs", '"first"', "unknown")
        assert server.data("restart", rebuild=True)["state"] == "building"
        held_build().close()
        assert "CS0103" in server.error("status", "BuildFailed", timeoutMs=BUILD)["message"]
        report = server.data("status")
        assert (report["state"], "CS0103" in report["notes"][0]) == ("exited", True)

        assert server.data("restart", rebuild=True)["state"] == "building"
        with held_build() as waiter:
            assert server.data("terminate")["outcome"] == "terminated"
            assert has_ended(waiter)


@pytest.mark.parametrize(
    ("switch", "folder"),
    [("-p:Platform=x64", "Watched/bin/x64/Release/net10.0"), ("-p:Platform=AnyCPU", "artifacts/bin/Watched/release")],
)
def test_a_rebuild_goes_where_the_launched_program_lies(built, project, tmp_path, switch, folder):
    if folder.startswith("artifacts"):
        layout = "<Project><PropertyGroup><UseArtifactsOutput>true</UseArtifactsOutput></PropertyGroup></Project>"
        (tmp_path / "Directory.Build.props").write_text(layout)
    run_dotnet("build", "-c", "Release", switch, "--disable-build-servers", cwd=project)
    edit(project / "Program.cs", '"first"', '"second"')
    report = built("launch", program=tmp_path / folder / "Watched.App.dll")
    assert report["output"].endswith("the first edition")
    assert report["notes"] == ["This is old code: Program.cs changed after the build. Call restart with rebuild."]
    report = built("restart", rebuild=True)
    assert (report["output"].endswith("the second edition"), "notes" in report) == (True, False)


def test_old_code_in_a_referenced_project_is_told_by_launch_restart_and_invoke(debugger, built, tmp_path):
    for name in ("Depot", "Depot.Core"):
        shutil.copytree(build("Depot").with_name(name), tmp_path / name)
    dll = tmp_path / "Depot/bin/Debug/net10.0/Depot.dll"
    assert "notes" not in built("launch", program=dll, args=["writes"])
    with (tmp_path / "Depot.Core/Core.cs").open("a") as source:
        source.write("class Added;\n")
    (tmp_path / "Depot/New.cs").write_text("class New;\n")
    os.utime(tmp_path / "Depot/Depot.csproj")
    assert built("restart")["notes"][0].startswith("This is old code: New.cs, Depot.csproj, Core.cs changed")
    refusal = debugger.data("invoke", assembly=dll.with_stem("Depot.Core"), type="Shelf", method="JustWritten")
    assert refusal["note"].startswith("This is old code: Core.cs changed")


def test_a_second_launch_builds_beside_files_that_windows_would_lock(debugger, built, project):
    first = built("launch", program=project, args=["serve", "0"], breakpoints=[at("serving", "Watched")])
    refusal = """<Error Code="MSB3027" Text="The file is locked" Condition="'$(OutDir)' == '$(OutputPath)'" />"""
    step = f'<Target Name="Lock" BeforeTargets="CoreCompile">{refusal}</Target>'
    (project / "Directory.Build.targets").write_text(f"<Project>{step}</Project>")
    edit(project / "Program.cs", '"first"', '"second"')
    assert built("launch", program=project)["output"].endswith("the second edition")
    edit(project / "Program.cs", '"second"', '"third"')
    assert "old code" in built("restart")["notes"][0]
    still = debugger.data("status", sessionId=first["sessionId"])
    assert (values(still)["edition"], "staleModules" in still) == ('"first"', False)


def test_a_file_based_app(built, project):
    source = shutil.copy(project / "Program.cs", project.with_name("my app.cs"))
    start = {**at("start", "Watched"), "file": source.name}
    assert built("launch", program=source, breakpoints=[start])["location"]["file"] == str(source)
    assert built("continue")["output"].endswith("the first edition")
    edit(source, '"first"', '"second"')
    assert "This is old code: my app.cs" in built("restart")["notes"][0]


def test_invoke_builds_a_project_and_a_later_call_joins_a_slow_build(project):
    (project / "Sums.cs").write_text("static class Sums { static int Add(int a, int b) => a + b; }")
    arguments = {"assembly": project, "type": "Sums", "method": "Add", "args": [2, 3], "timeoutMs": BUILD}
    with connect(env={"CLRSCOPE_BUILD_WAIT_SECONDS": 1}) as server, gate(project) as held_build:
        assert server.data("invoke", **arguments)["error"] == "Still building"
        with held_build():
            (project / "Directory.Build.targets").unlink()
            assert server.data("invoke", **arguments)["error"] == "Still building"
        while (outcome := server.data("invoke", **arguments)).get("error") == "Still building":
            pass
        assert (outcome["returnValue"], "note" in outcome) == (5, False)
