"""Launch profiles, and a breakpoint's line through an edit, which need no program."""

import json

import pytest

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.debug.start.profiles import read_profile, split_arguments
from clrscope.handlers.debug.watch.moving_lines import moved_line

pytestmark = pytest.mark.quick


def test_profile_arguments_split_as_dotnet_run_splits_them():
    assert split_arguments(r'a  "b c" --p="x y" "" C:\dir \"q') == ["a", "b c", "--p=x y", "", r"C:\dir", '"q']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_profiles_in_any_encoding(tmp_path, encoding):
    (tmp_path / "Properties").mkdir()
    text = '{"profiles": {/* c */ "é": {"commandLineArgs": "a//b ,}", "workingDirectory": "$(ProjectDir)run",},}}'
    (tmp_path / "Properties" / "launchSettings.json").write_text(text, encoding=encoding)
    profile = read_profile(tmp_path / "App.csproj", "é")
    assert (profile.args, profile.cwd(tmp_path / "App.dll")) == (["a//b", ",}"], tmp_path / "run")


@pytest.mark.parametrize("content", [b"", b"[]", b'{"profiles": 1}', b"\xff\xfe{", b"[" * 100_000])
def test_a_damaged_profile_file_is_a_clear_error(tmp_path, content):
    (tmp_path / "Properties").mkdir()
    (tmp_path / "Properties" / "launchSettings.json").write_bytes(content)
    with pytest.raises(ToolError, match=r"launchSettings\.json.*(JSON|profiles object)"):
        read_profile(tmp_path / "App.csproj", "any")


def _profile(folder, **settings):
    (folder / "Properties").mkdir(parents=True)
    (folder / "Properties" / "launchSettings.json").write_text(json.dumps({"profiles": {"p": settings}}))
    return read_profile(folder / "App.csproj", "p")


def test_a_profile_expands_the_variables_that_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("SHELF", "/top")
    written = {"A": "%SHELF%/data", "B": "%NO_SUCH_NAME%/data", "C": "50%, 60%SHELF%", "D": "$SHELF"}
    env = _profile(tmp_path, environmentVariables=written).env
    assert [env[name] for name in written] == ["/top/data", "%NO_SUCH_NAME%/data", "50%, 60/top", "$SHELF"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("$(TargetDir)", "src/App/bin/Debug/net10.0"),
        ("$(SolutionDir)data", "data"),
        ("$(ProjectDir)..\\shared", "src/shared"),
        ("run", "src/App/run"),
    ],
)
def test_the_working_folder_of_a_profile(tmp_path, written, meant):
    (tmp_path / "All.sln").touch()
    profile = _profile(tmp_path / "src/App", workingDirectory=written)
    assert profile.cwd(tmp_path / "src/App/bin/Debug/net10.0/App.dll") == tmp_path / meant


def test_a_property_that_only_msbuild_knows_is_named(tmp_path):
    with pytest.raises(ToolError, match=r"\$\(RepoRoot\)"):
        _profile(tmp_path, workingDirectory="$(RepoRoot)").cwd(tmp_path / "App.dll")


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (["new();", "new();", "open();", "total += 1;", "close();"], (4, True)),
        (["total += 1;", "close();"], (1, True)),
        (["if (ok) {", "    open();", "    total += 1;", "}", "close();"], (3, True)),
        (["open();", "log();", "total += 2;", "close();"], (3, True)),
        (["open();", "close();", "total += 1;"], (3, True)),
        (["open();", "close();"], (2, False)),
    ],
)
def test_a_line_is_followed_through_an_edit(after, expected):
    assert moved_line(["open();", "total += 1;", "close();"], after, 2) == expected
