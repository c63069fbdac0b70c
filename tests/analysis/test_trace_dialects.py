"""Traces as test runners, telemetry services and rewriting libraries print them."""

import json

import pytest

from clrscope.handlers.analysis.traces.parsing import parse_trace
from tests.support.builds import built_dll
from tests.support.crashes import marked

ASSEMBLY = "R, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null"
PAY = ("Shop.Pay", ["String", "Int32"], "P.cs", 4, None)
FRAMES = {
    f"   at Shop.Pay ({ASSEMBLY}: P.cs:4)": ("Shop.Pay", None, "P.cs", 4, None),
    f"   at Shop.Pay ({ASSEMBLY}{ASSEMBLY}: D:\\a b\\P.cs: 4)": ("Shop.Pay", None, "D:\\a b\\P.cs", 4, None),
    f"   at Shop+<Pay>d__1.MoveNext ({ASSEMBLY})": ("Shop.<Pay>d__1.MoveNext", None, None, None, None),
    "   at void Shop.Pay(string who, int sum) in P.cs:line 4": PAY,
    "   at async Task<(int a, bool b)> Shop.Pay(string who, int sum) x 3 in P.cs:line 4": PAY,
    "   at (string a, bool) Shop.Pay(string who, int sum) in P.cs:4": PAY,
    "   at IEnumerable<string> Shop.Pay(string who, int sum)+MoveNext() in P.cs:line 4": PAY,
    "   at void Shop.Main()+(?) => { } in P.cs:line 2": ("Shop.Main", [], "P.cs", 2, "lambda"),
    "   at void Shop.Main(?)+(int n)=>{} [1]": ("Shop.Main", None, None, None, "lambda"),
    "   at void Shop.<Main>$(string[] args)+Add(int n)": (
        "Shop.<Main>$",
        ["String[]"],
        None,
        None,
        "local function Add",
    ),
    "   at new Ns.Box<T>+Lid(ref List<int> a, int? b)": (
        "Ns.Box`1.Lid..ctor",
        ["List`1&", "Nullable`1"],
        None,
        None,
        None,
    ),
    "   at T Ns.Map<K, V>.Get<T>((int, int) p)": ("Ns.Map`2.Get", ["ValueTuple`2"], None, None, None),
    "   at string string.Join(params object[] all)": ("System.String.Join", ["Object[]"], None, None, None),
    "   at async Shop.Pay(?) in P.cs:line 4": ("Shop.Pay", None, "P.cs", 4, None),
    "   at Shop.pay the bill (twice)(String who) in P.fs:line 4": (
        "Shop.pay the bill (twice)",
        ["String"],
        "P.fs",
        4,
        None,
    ),
    "   at Shop.it works@12.Invoke(Unit u)": ("Shop.it works@12.Invoke", ["Unit"], None, None, None),
    "   at Shop.Pay(String, Int32) + 0x4a": ("Shop.Pay", ["String", "Int32"], None, None, None),
    "[xUnit.net 00:00:00.12]         P.cs(4,0): at Shop.Pay(String who, Int32 sum)": PAY,
    "    at Shop.Pay(String who, Int32 sum) in P.cs:4": PAY,
    "    Shop.Pay(String who, Int32 sum) line 4": ("Shop.Pay", ["String", "Int32"], None, 4, None),
    ">\tR.dll!Shop.Pay(string who, int sum) Line 4\tC#": ("Shop.Pay", ["String", "Int32"], None, 4, None),
    "Shop.Pay(string who, int sum) in P.cs": ("Shop.Pay", ["String", "Int32"], "P.cs", None, None),
    '  File "P.cs", line 4, col 9, in void Shop.Pay(string who, int sum)': PAY,
    "Shop:Pay (string,int) (at P.cs:4)": PAY,
    "00007FFD1B2C3D40 00007F10A0B1C2D3 Shop.Pay(System.String, Int32) [P.cs @ 4]": PAY,
}


@pytest.mark.quick
@pytest.mark.parametrize("line", FRAMES)
def test_a_rewritten_frame(line):
    trace = parse_trace(f"System.FormatException: bad\n{line}\n{line}")
    frame = trace.entries[0].frame
    types = None if frame.parameters is None else [each.type for each in frame.parameters]
    assert (frame.name, types, frame.file, frame.line, frame.part) == FRAMES[line]
    assert [(each.type, each.message) for each in trace.exceptions] == [("System.FormatException", "bad")]
    assert trace.entries[0].repeats == (6 if " x 3" in line else 2)


OUTER, INNER = "   at A.Outer() in A.cs:line 1", "   at A.Inner() in A.cs:line 2"
NESTED = {
    "xunit": "  Failed T.Pays [3 ms]\n  Error Message:\n   X.OuterException : out\n---- X.InnerException : in\n"
    f"  Stack Trace:\n  {OUTER}\n----- Inner Stack Trace -----\n{INNER}",
    "nunit": "  Error Message:\n   X.OuterException : out\n  ----> X.InnerException : in\n"
    f"  Stack Trace:\n  {OUTER}\n--InnerException\n{INNER}",
    "mstest": "  Error Message:\n   Test method T.Pays threw exception: \n"
    "X.OuterException: out ---> X.InnerException: in\n"
    f"  Stack Trace:\n{INNER}\n--- End of inner exception stack trace ---\n{OUTER}",
    "application insights": json.dumps(
        [
            {"type": f"X.{name}Exception", "message": message, "parsedStack": [{"method": f"A.{name}", "level": 0}]}
            for name, message in (("Outer", "out"), ("Inner", "in"))
        ]
    ),
    "sentry": json.dumps(
        {
            "exception": {
                "values": [
                    {
                        "type": f"X.{name}Exception",
                        "value": text,
                        "stacktrace": {"frames": [{"function": f"void A.{name}()"}]},
                    }
                    for name, text in (("Inner", "in"), ("Outer", "out"))
                ]
            }
        },
        indent=2,
    ),
}


@pytest.mark.quick
@pytest.mark.parametrize("form", NESTED)
def test_an_inner_exception_keeps_its_frames(form):
    trace = parse_trace(NESTED[form])
    expected = [("X.OuterException", "out", None), ("X.InnerException", "in", 0)]
    assert [(each.type, each.message, each.outer) for each in trace.exceptions] == expected
    assert {each.frame.name: each.exception for each in trace.entries} == {"A.Outer": 0, "A.Inner": 1}


@pytest.mark.quick
def test_failed_assertions_stay_apart():
    failure = (
        "  Failed T.{0} [1 ms]\n  Error Message:\n   {0} differs\n  Stack Trace:\n     at T.{0}() in T.cs:line 3\n"
    )
    trace = parse_trace(failure.format("One") + failure.format("Two"))
    assert [each.message for each in trace.exceptions] == ["One differs", "Two differs"]
    assert [each.exception for each in trace.entries] == [0, 1]


def test_rewritten_frames_reach_their_members(decompiling_server):
    def at(marker, word="line "):
        return f"{marked(marker)[0]}:{word}{marked(marker)[1]}"

    trace = f"""System.FormatException:
   at Crashes.Library.Prices.Parse ({ASSEMBLY}: D:\\src\\{at("parse-ref", "")})
   at int Crashes.Library.Prices.Sum(List<string> items) in /src/{at("sum")}
   at int Crashes.Orders.Total(int factor)+Scale(int n) in /src/{at("scale")}
   at async Task<int> Crashes.Orders.LoadAsync(string id)+(?) => {{ }} in /src/{at("async-lambda")}"""
    frames = decompiling_server.data("explain_stack_trace", stackTrace=trace, assemblyPath=built_dll("Crashes"))[
        "frames"
    ]
    assert [(each["signature"], each.get("part"), each.get("note")) for each in frames] == [
        ("int Parse(string text, ref int count, params int[][] more)", None, None),
        ("int Sum(List<string> items)", None, None),
        ("int Total(int factor)", "local function Scale", None),
        ("Task<int> LoadAsync(string id)", "lambda", None),
    ]


def test_a_decompiled_frame_shows_the_throw_that_the_trace_is_of(decompiling_server):
    trace = "System.Threading.SemaphoreFullException: Full\n   at System.Threading.SemaphoreSlim.Release(Int32 count)"
    data = decompiling_server.data(
        "explain_stack_trace", stackTrace=trace, assemblyPath="System.Private.CoreLib", maxLines=2
    )
    assert "throw new SemaphoreFullException" in data["frames"][0]["source"]["text"]
