"""A real trace, as logs and other runtimes write it, reads the same as the clean one."""

import html
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clrscope.handlers.analysis.traces.parsing import parse_trace
from tests.support.crashes import crash


def each_line(change):
    return lambda text: "\n".join(change(number, line) for number, line in enumerate(text.splitlines()))


def translated(at, location, inner, previous="--- Ende der Stapelüberwachung vom vorhergehenden Ort ---"):
    def change(text):
        text = re.sub(r" in (\S+):line ([0-9]+)", location, text).replace("   at ", f"   {at} ")
        text = text.replace("--- End of stack trace from previous location ---", previous)
        return text.replace("End of inner exception stack trace", inner)

    return change


def as_dotnet_json(text):
    """System.Text.Json escapes more than it must."""
    return re.sub(
        "[<>`+']", lambda each: f"\\u{ord(each[0]):04X}", json.dumps({"Exception": text, "State": {"Id": "7"}})
    )


FORMS = {
    "crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "timestamps": each_line(lambda n, line: f"2026-03-01T09:14:{n:02}.{n * 37}Z [ERR] web-1  | {line}"),
    "logger": lambda text: "fail: Shop.Worker[0]\n      It broke\n" + re.sub("(?m)^", "      ", text) + "\ninfo: Done",
    "colours": each_line(lambda _, line: f"\x1b[31m{line}\x1b[0m"),
    "no indentation": each_line(lambda _, line: line.strip()),
    "tabs": lambda text: text.replace("   at", "\tat"),
    "non-breaking spaces": lambda text: text.replace("   ", "\xa0" * 3),
    "quoted in mail": each_line(lambda _, line: f"> {line}"),
    "json": lambda text: json.dumps({"@t": "2026-03-01", "@l": "Error", "@x": text.replace("\n", "\r\n")}),
    "indented json": lambda text: json.dumps({"level": "error", "error": {"stack": text}}, indent=2),
    "dotnet json": as_dotnet_json,
    "json in json": lambda text: json.dumps({"log": as_dotnet_json(text) + "\n", "stream": "stderr"}),
    "json per line": each_line(lambda _, line: json.dumps({"log": line + "\n", "stream": "stderr"})),
    "json string": json.dumps,
    "json fragment": lambda text: json.dumps(text)[1:-1],
    "logfmt": lambda text: f"level=error err={json.dumps(text)} id=7",
    "syslog": lambda text: "Mar  1 09:14:02 host app[7]: " + text.replace("\n", "#012"),
    "html": html.escape,
    "german": translated("bei", r" in \1:Zeile \2.", "Ende der internen Ausnahmestapelüberwachung"),
    "french": translated("à", r" dans \1:ligne \2", "Fin de la trace de la pile d'exception interne"),
    "russian": translated("в", r" в \1:строка \2", "Конец трассировки внутреннего стека исключений"),
    "chinese": translated("在", r" 位置 \1:行号 \2", "内部异常堆栈跟踪的结尾"),
    "japanese": translated("場所", r" 場所 \1:行 \2", "内部例外スタック トレースの終わり"),
    "turkish": translated("konum:", r" \1 içinde: satır \2", "İç özel durum yığını izlemesinin sonu"),
    "headings on one line": lambda text: re.sub(r"\n( ---> System)", r"\1", text),
}


def summary(text):
    trace = parse_trace(text)
    assert not trace.unreadable
    return [(each.type, each.message, each.outer) for each in trace.exceptions], trace.entries


@pytest.mark.parametrize("scenario", ["async", "lambdas", "aggregate"])
@pytest.mark.parametrize("form", FORMS)
def test_a_logged_trace_reads_as_the_clean_one(form, scenario):
    clean = summary(crash(scenario))
    assert len(clean[1]) == crash(scenario).count("   at ")
    assert summary(FORMS[form](crash(scenario))) == clean


@pytest.mark.parametrize("scenario", ["lambdas", "aggregate"])
def test_a_trace_that_was_joined_into_one_line(scenario):
    assert summary(crash(scenario).replace("\n", " ")) == summary(crash(scenario))


@pytest.mark.parametrize("escape", [str, json.dumps, lambda text: text.replace("\n", "\\n")])
@pytest.mark.quick
def test_windows_paths_keep_their_backslashes(escape):
    path = r"C:\new\repos (x86)\test.app\Order.cs"
    text = f"System.Exception: no\n   at Shop.Order.Add(String sku) in {path}:line 12\n   at Shop.Order.Run()"
    frames = [entry.frame for entry in parse_trace(escape(text)).entries]
    assert [(each.name, each.file, each.line) for each in frames] == [
        ("Shop.Order.Add", path, 12),
        ("Shop.Order.Run", None, None),
    ]


@pytest.mark.parametrize("frame", ["lambda_method3(Closure, Object, Object[])", "lambda_method(Closure , Object )"])
@pytest.mark.quick
def test_a_compiled_expression_is_a_frame(frame):
    _, entries = summary(f"System.Exception: no\n   at Shop.Orders.Get()\n   at {frame}\n   at Mvc.Executor.Run()")
    assert [each.frame.text for each in entries] == ["Shop.Orders.Get()", frame, "Mvc.Executor.Run()"]


@pytest.mark.quick
def test_mono_frames():
    text = (
        "  at Shop.Order+<Load>d__1.MoveNext () [0x0001c] in /src/Order.cs:12 \n"
        "  at Shop.Box`1[T].Put[U] (System.Collections.Generic.List`1[T] all, System.Int32[] at) [0x00002] in <ab12>:0 "
    )
    first, second = (entry.frame for entry in parse_trace(text).entries)
    assert (first.name, first.file, first.line) == ("Shop.Order.<Load>d__1.MoveNext", "/src/Order.cs", 12)
    assert (second.name, second.is_generic, second.line, second.il_offset) == ("Shop.Box`1.Put", True, None, 2)
    assert second.parameters == (("List`1", "all"), ("Int32[]", "at"))


@pytest.mark.quick
def test_a_message_may_be_json():
    body = '400 {"message":"No such order"}'
    assert summary(f"System.Net.WebException: {body}\n   at A.B()")[0] == [("System.Net.WebException", body, None)]


def test_a_paste_that_starts_in_the_middle():
    text = crash("inner")
    exceptions, entries = summary(text[text.index("   at Crashes") :])
    assert exceptions == [(None, None, 1), (None, None, None)]
    assert [entry.exception for entry in entries] == [0, 0, 1, 1, 1]


PIECES = ["   at ", "A.B", "(", ")", "[", "]", "\n", "\\n", '"', '{"log":', " ---> ", "<---", "--- inner ---", " in "]
PIECES += ["x.cs", ":line 3", "AException: ", "\\u", "\\ud800", " [0x1]", "Repeated 3 times:", "-" * 32, ",", "`1"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
@pytest.mark.quick
def test_any_text_gives_a_consistent_trace(text):
    trace = parse_trace(text + "\n   at Last.Frame()")
    assert trace.entries[-1].frame.name == "Last.Frame"
    assert all(0 <= entry.exception < len(trace.exceptions) for entry in trace.entries)


@pytest.mark.quick
def test_syslog_with_windows_paths():
    clean = "System.Exception: bad\n   at Shop.Pay() in C:\\new\\Shop.cs:line 4\n   at Shop.Main()\n"
    assert summary(FORMS["syslog"](clean)) == summary(clean)
