"""Expressions, frame names and launch profiles, which need no program."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.debug.expressions.syntax import parse
from clrscope.handlers.debug.start.profiles import read_profile, split_arguments
from clrscope.handlers.types.made_names import written_name

pytestmark = pytest.mark.quick


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ("a - b - c * d", "(a - b) - (c * d)"),
        ("a || b && !c == d", "a || (b && ((!c) == d))"),
        ("a < b && c > d", "(a < b) && (c > d)"),
        ("a?.b?[1]!.c ?? x ? .5 : 2m", "(a?.b?[1].c ?? x) ? .5 : 2m"),
        ('list.OfType<int>().Contains("=>, new")', 'list.OfType<int>().Contains("=>, new")'),
        ("(a) is not null;", "a != null"),
    ],
)
def test_precedence(text, grouped):
    assert str(parse(text)) == grouped


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("xs.Any(x => x)", "lambda"),
        ("new Order()", "`new`"),
        ("(int)x", "cast"),
        ("x is Order", "`is`"),
        ('$"{x}"', "interpolated"),
        ("x += 1", "set_variable"),
        ("f(1", "its end"),
        ("x[]", "a value"),
        ("(" * 200, "too deeply"),
    ],
)
def test_what_cannot_be_evaluated_is_named(text, named):
    with pytest.raises(ToolError) as refusal:
        parse(text)
    assert named in refusal.value.message


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab1.?:()[]<>=!&|+-\"'\\@$ ,", max_size=14))
def test_any_text_parses_to_something_that_reads_back_or_is_refused(text):
    with contextlib.suppress(ToolError):
        node = parse(text)
        assert parse(str(node)).kind == node.kind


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
