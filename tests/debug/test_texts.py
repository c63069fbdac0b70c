"""Log messages, frame names and launch profiles, which need no program."""

import pytest

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.debug.expressions.templates import template_parts
from clrscope.handlers.debug.start.profiles import read_profile, split_arguments
from clrscope.handlers.types.made_names import written_name

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("template", "text", "holes"),
    [
        ("n={n} {{x}}", "n= {x}", ["n"]),
        ('{a is { B: "}" }}!', "!", ['a is { B: "}" }']),
        ("{} {open", "{} {open", []),
    ],
)
def test_a_log_message_splits_into_text_and_expressions(template, text, holes):
    parts = template_parts(template)
    assert "".join(each.text for each in parts if not each.is_hole) == text
    assert [each.text for each in parts if each.is_hole] == holes


@pytest.mark.parametrize(
    ("compiled", "written"),
    [
        ("Ns.T.<Work>d__5.MoveNext()", "Ns.T.Work"),
        ("Ns.T<int>.<Work>d__5<string>.MoveNext()", "Ns.T<int>.Work"),
        ("T.<>c__DisplayClass4_0.<Vars>b__1()", "T.Vars (lambda)"),
        ("T.<>c.<<Run>b__0_1>d.MoveNext()", "T.Run (lambda)"),
        ("Program.<<Main>$>d__0.MoveNext()", "Program.Main"),
        ("Program.<<Main>$>g__Add|0_0()", "Program.Main.Add"),
        ("Program.Main(String[] args)", "Program.Main"),
        ("Program.<Main>$(String[] args)", "Program.Main"),
        ("T.Load[TKey,TValue](Dictionary`2 map, Int32& count)", "T.Load"),
        ("T.get_Name()", "T.Name.get"),
        ("T.Enumerator.MoveNext()", "T.Enumerator.MoveNext"),
    ],
)
def test_frames_have_the_names_that_the_user_wrote(compiled, written):
    assert written_name(compiled) == written


def test_profile_arguments_split_as_dotnet_run_splits_them():
    assert split_arguments(r'a  "b c" --p="x y" "" C:\dir \"q') == ["a", "b c", "--p=x y", "", r"C:\dir", '"q']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_profiles_in_any_encoding(tmp_path, encoding):
    (tmp_path / "Properties").mkdir()
    text = '{"profiles": {/* c */ "é": {"commandLineArgs": "a//b ,}", "workingDirectory": "$(ProjectDir)run",},}}'
    (tmp_path / "Properties" / "launchSettings.json").write_text(text, encoding=encoding)
    profile = read_profile(tmp_path / "App.csproj", "é")
    assert (profile.args, profile.cwd) == (["a//b", ",}"], tmp_path / "run")


@pytest.mark.parametrize("content", [b"", b"[]", b'{"profiles": 1}', b"\xff\xfe{", b"[" * 100_000])
def test_a_damaged_profile_file_is_a_clear_error(tmp_path, content):
    (tmp_path / "Properties").mkdir()
    (tmp_path / "Properties" / "launchSettings.json").write_bytes(content)
    with pytest.raises(ToolError, match=r"launchSettings\.json.*(JSON|profiles object)"):
        read_profile(tmp_path / "App.csproj", "any")
