"""Log messages and frame names, which need no program."""

import pytest

from clrscope.handlers.debug.expressions.templates import template_parts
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
        ("T.<>c__DisplayClass4_0`2.<Vars>b__1()", "T.Vars (lambda)"),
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
