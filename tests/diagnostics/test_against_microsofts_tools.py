"""Shares of time against dotnet-trace, and counts of objects against dotnet-dump."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from defusedxml.ElementTree import fromstring

from clrscope.handlers.diagnostics.profiles import flame_graph
from tests.support.clinic import ask, microsoft_tool, patient, place

METHODS = ("Discount", "Tax")


def own_shares(reply):
    return {name: float(own) for own, name in re.findall(r"^([\d.]+)% [\d.]+% (\S+)", reply["text"], re.MULTILINE)}


@pytest.fixture(scope="module")
def profiled(clinic, major, tmp_path_factory):
    trace = tmp_path_factory.mktemp("trace") / "hot.nettrace"
    with patient("hot", major=major) as process, ThreadPoolExecutor() as pool:
        collect = ("collect", "-p", process.pid, "-o", trace, "--duration", "00:00:04")
        tracing = pool.submit(microsoft_tool, "dotnet-trace", *collect)
        reply = ask(clinic, "cpu", processId=process.pid, seconds=4)
        tracing.result()
    return reply, microsoft_tool("dotnet-trace", "report", trace, "topN", "-n", 20)


def test_the_hot_method_is_found_among_idle_threads(profiled):
    reply, _ = profiled
    assert reply["finding"].startswith(f"Clinic.Work.Discount ({place('discount')}) takes "), reply["text"]
    assert sum(own_shares(reply)[f"Clinic.Work.{each}"] for each in METHODS) > 97
    assert f"  Clinic.Work.PriceAll ({place('discount-call')})" in reply["lines"]
    assert reply["pausedMs"] > 0


def test_shares_are_within_three_points_of_dotnet_trace(profiled):
    reply, report = profiled
    # It counts waiting threads too, so its shares are taken among the methods that run.
    theirs = {each: float(re.search(rf"Work\.{each}\(.*? ([\d.]+)%", report)[1]) for each in METHODS}
    for each in METHODS:
        expected = 100 * theirs[each] / sum(theirs.values())
        assert own_shares(reply)[f"Clinic.Work.{each}"] == pytest.approx(expected, abs=3)


def test_the_files_hold_the_same_profile(profiled):
    reply, _ = profiled
    share = own_shares(reply)["Clinic.Work.Discount"]
    file = json.loads(Path(reply["speedscope"]).read_text())
    (profile,) = file["profiles"]
    hot = file["shared"]["frames"].index({"name": "Clinic.Work.Discount"})
    weight = sum(w for stack, w in zip(profile["samples"], profile["weights"], strict=True) if stack[-1] == hot)
    assert 100 * weight / profile["endValue"] == pytest.approx(share, abs=0.1)
    titles = "\n".join(each.text for each in fromstring(Path(reply["flameGraph"]).read_bytes()).findall(".//{*}title"))
    assert float(re.search(r"Work.Discount \(([\d.]+)%", titles)[1]) == pytest.approx(share, abs=0.2)


@pytest.mark.quick
def test_a_name_stays_text_in_a_flame_graph():
    name = '</text><script>alert("x")</script>&'
    svg = fromstring(flame_graph({("Main", name + "\0"): 1, ("Main",): 3}, []))
    assert [each.text for each in svg.findall(".//{*}title")] == ["Main (100.0%)", f"{name}? (25.0%)"]
    assert [each.get("width") for each in svg.findall(".//{*}rect")] == ["1200.0", "300.0"]


def test_the_sleep_of_a_working_thread_is_not_counted(clinic, major):
    with patient("bursts", major=major) as process:
        reply = ask(clinic, "cpu", processId=process.pid, seconds=2)
    assert own_shares(reply)["Clinic.Work.Tax"] > 90, reply["text"]


def test_object_counts_equal_dotnet_dumps(clinic, major, tmp_path):
    dump = tmp_path / "crowd.dmp"
    with patient("crowd", "await", major=major, env={"CLINIC_VISITORS": "500000"}) as process:
        microsoft_tool("dotnet-dump", "collect", "-p", process.pid, "--type", "Heap", "-o", dump)
    commands = ("-c", "dumpheap -stat -live", "-c", "dumpheap -stat", "-c", "exit")
    _, *tables = microsoft_tool("dotnet-dump", "analyze", dump, *commands).split("Statistics:")
    rows = (re.findall(r"^\w+ +([\d,]+) +[\d,]+ ([\w.]+(?:\[\])?)\s*$", each, re.MULTILINE) for each in tables)
    live, whole = ({name: int(count.replace(",", "")) for count, name in each} for each in rows)
    reply = ask(clinic, "memory", dump=dump, maxChars=40_000)
    ours = re.findall(
        r"^(\S+): (\d+) in [^,\n]+(?:, (\d+) more)?", re.sub(r"(?<=\d),(?=\d)", "", reply["text"]), re.MULTILINE
    )
    shared = [(name, int(count), int(count) + int(garbage or 0)) for name, count, garbage in ours if name in live]
    assert len(shared) > 30
    assert shared == [(name, live[name], whole[name]) for name, _, _ in shared]
    assert ("Clinic.Visitor", 500_000, 500_000) in shared
    assert re.search(r"Live heap: ([\d,]+)", reply["text"])[1] == re.search(r"Total ([\d,]+) objects", tables[0])[1]
    assert reply["finding"].startswith("Largest: static Clinic.Web.Visitors (Web.cs:")
    # The same dump answers the other questions.
    assert place("charge") in ask(clinic, "hang", dump=dump)["text"]
    assert not ask(clinic, "crash", dump=dump)["standsOut"]
    dump.unlink()
