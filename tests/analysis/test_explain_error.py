"""explain_error on what real programs print. The right answers are the frames of the runtime's own trace."""

import re
import shutil

import pytest

from tests.support.builds import build, built_dll
from tests.support.client import connect
from tests.support.compiler import compile_library
from tests.support.crashes import run_to_its_crash
from tests.support.dotnet import runtime_folder
from tests.support.messages import messages_of, names_a_user, sampled


@pytest.fixture(scope="module")
def explain(isolated_environment):
    with connect("--profile", "lean", cwd=build("Desk")) as session:
        yield lambda text, **arguments: session.data("explain_error", text=text, **arguments)


def own_frames(trace):
    return re.findall(r"at Desk\.(\w+\.\w+)\(.*\) in .*[\\/](\w+\.cs):line ([0-9]+)", trace)


@pytest.mark.parametrize("scenario", ["full", "empty", "locked", "team"])
def test_a_message_alone_leads_to_the_line_that_threw_it(explain, scenario):
    trace = run_to_its_crash(built_dll("Desk"), scenario)
    answer = explain(re.findall(r"Exception: (.*)", trace)[0])
    thrower, *callers = (f"{name} {file}:{line}" for name, file, line in own_frames(trace))
    assert answer["lines"][1] == f"  used in {thrower}"
    assert "note" not in answer
    if scenario == "full":  # Through two helpers.
        assert answer["lines"][2:] == ["Reached from:", f"  {callers[1]}"]


def test_a_message_of_the_framework_leads_to_its_public_methods_and_the_users_call(explain):
    trace = run_to_its_crash(built_dll("Desk"), "none")
    lines = explain("Sequence contains no elements")["lines"]
    assert "resource NoElements of System.Linq (" in lines[0]
    assert "  Enumerable.First" in lines
    assert any(f"Program.cs:{re.findall('Program.cs:line ([0-9]+)', trace)[0]} calls First" in line for line in lines)


@pytest.mark.parametrize(
    ("text", "method"),
    [
        ("Unable to resolve service for type", "CallSiteFactory.CreateArgumentCallSites"),
        ("Unable to resolve service for type 'App.IStore' while attem", "CallSiteFactory.CreateArgumentCallSites"),
        ("2026-03-01 09:14:02 [ERR] TICKET 12 HAS TOO MANY LINES", "Checks.TooMany"),
        ('{"level":"error","message":"Ticket 3 is locked by \\u0027Bo\\u0027 until tomorrow."}', "Ticket.Lock"),
        ("System.ArgumentException: An item with the same key has already been added. Key: 7", "TryInsert|.Add"),
    ],
)
def test_a_message_as_people_paste_it(explain, text, method):
    assert re.search(method, "\n".join(explain(text)["lines"]))


def test_an_arguments_name_leads_to_the_check_that_failed(explain, tmp_path):
    check = "System.ArgumentNullException.ThrowIfNull"
    (source := tmp_path / "App.cs").write_text(
        f'class App {{ static void Main() => Pay("Ann", null);\n'
        f"static void Pay(string payer, string payee) {{ {check}(payer);\n{check}(payee); }} }}"
    )
    app = compile_library(tmp_path / "App.dll", [source], "-t:exe")
    shutil.copy(built_dll("Crashes").with_suffix(".runtimeconfig.json"), tmp_path / "App.runtimeconfig.json")
    trace = run_to_its_crash(app, "x")
    message, line = re.findall(r"Exception: (.*)", trace)[0], re.findall(r"App.cs:line ([0-9]+)", trace)[0]
    assert explain(message, within=app)["lines"][:2] == [
        "Your code names that parameter in:",
        f"  App.Pay {source}:{line}",
    ]


def test_the_default_message_of_an_exception_asks_for_the_trace(explain):
    assert explain("Object reference not set to an instance of an object.")["note"].startswith("Any NullReferenceExc")


@pytest.mark.parametrize("text", ["The flux capacitor is out of plutonium", "Cannot tickle a sleeping instance"])
def test_a_message_that_is_nowhere(explain, text):
    answer = explain(text)
    assert "lines" not in answer
    assert "Desk" in answer["note"]


def test_a_trace_shows_the_users_frames_and_marks_the_throw(explain):
    trace = run_to_its_crash(built_dll("Desk"), "full")
    lines = explain(trace)["lines"]
    assert lines[0] == "System.InvalidOperationException: Ticket 7 has too many lines"
    assert re.findall(r"(?m)^  (\w+\.\w+) (Tickets\.cs):([0-9]+)", "\n".join(lines)) == own_frames(trace)
    assert next(line for line in lines if line.startswith("  >")).startswith(f"  > {own_frames(trace)[0][2]} private")


def test_messages_of_the_framework_lead_to_methods_that_use_them(explain):
    names = ("System.Private.CoreLib", "System.Text.Json", "System.Net.Http")
    used = [pair for pair in messages_of(runtime_folder() / f"{name}.dll" for name in names) if pair[1]]
    missed = [message for message, users in sampled(used, 20) if not names_a_user(explain(message), users)]
    assert len(missed) <= 2, missed


def test_a_load_failure_names_the_file_that_loads_and_the_line_that_needs_another(explain, tmp_path):
    def library(folder, parameter):
        (tmp_path / "Lib.cs").write_text(f"public class Prices {{ public static void Pay({parameter}) {{}} }}")
        return compile_library(folder / "Lib.dll", [tmp_path / "Lib.cs"])

    (tmp_path / "App.cs").write_text("class App {\n  static void Main() => Prices.Pay();\n}")
    out = tmp_path / "out"
    app = compile_library(out / "App.dll", [tmp_path / "App.cs"], "-t:exe", f"-r:{library(tmp_path / 'old', '')}")
    shutil.copy(built_dll("Crashes").with_suffix(".runtimeconfig.json"), out / "App.runtimeconfig.json")
    absent = "\n".join(explain(run_to_its_crash(app, "x"), within=out)["lines"])
    assert absent.startswith("App.dll cannot load Lib")
    library(out, "int sum")
    changed = "\n".join(explain(run_to_its_crash(app, "x"), within=out)["lines"])
    assert re.search(r"cannot load .*Pay\(\)", changed)
    assert f"from {out / 'Lib.dll'}" in changed
    assert f"needed in App.Main {tmp_path / 'App.cs'}:2" in changed
