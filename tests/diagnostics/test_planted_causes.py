"""Each fault of the Clinic fixture is named in one call, at its marked line, in a Release build."""

import re

import pytest

from tests.support.clinic import ask, crash_dump, patient, place, rounds_of


def line_with(reply, *texts):
    found = [line for line in reply["text"].split("\n") if all(text in line for text in texts)]
    assert found, reply["text"]
    return found[0]


@pytest.fixture(scope="module")
def deadlocked(clinic, major):
    with patient("deadlock", "mixed", "held", major=major) as process:
        reply = ask(clinic, "hang", processId=process.pid, diagram=True)
        assert rounds_of(process) == 0
        return reply


def test_a_lock_cycle_is_called_a_deadlock(deadlocked):
    assert deadlocked["standsOut"]
    assert deadlocked["pausedMs"] > 0
    found = re.fullmatch(
        rf'Deadlock: thread (\d+) "payer" waits at Clinic.Hangs.Pay \({place("pay")}\) for lock Clinic.Hangs.Audit, '
        rf'which thread (\d+) holds; thread \2 "auditor" waits at Clinic.Hangs.Review \({place("review")}\) for lock '
        r"Clinic.Hangs.Accounts, which thread \1 holds\.",
        deadlocked["finding"],
    )
    assert found, deadlocked["finding"]


def test_a_cycle_may_run_through_tasks_joins_and_other_locks(deadlocked):
    places = map(place, ("wait-reading", "read-index", "join", "post"))
    line_with(deadlocked, "Deadlock:", "lock Clinic.Ledger.Index", "lock Clinic.Ledger.Gate", *places)


def test_the_diagram_is_the_cycles(deadlocked):
    labels = dict(re.findall(r'(n\d+)\["(.*)"\]', deadlocked["diagram"]))
    following = dict(re.findall(r"(n\d+) -->\|.*\| (n\d+)", deadlocked["diagram"]))
    assert sorted(following) == sorted(following.values()) == sorted(labels)
    audit = next(node for node, text in labels.items() if text == "lock Clinic.Hangs.Audit")
    assert "auditor" in labels[following[audit]]


def test_threads_are_grouped_behind_the_holder_of_their_lock(deadlocked):
    line_with(deadlocked, 'Blocked: 3 threads "clerk"', place("print"), "Hangs.Printer", '"hog" holds', place("hog"))
    line_with(deadlocked, '3 threads "clerk"', "waiting for lock Clinic.Hangs.Printer, held by")


@pytest.fixture(scope="module")
def stuck(clinic, major):
    with patient("context", "await", major=major) as process:
        return ask(clinic, "hang", processId=process.pid)


def test_sync_over_async(stuck):
    assert stuck["finding"].startswith("Sync over async:")
    assert all(text in stuck["finding"] for text in (place("result"), place("load-title"), "SynchronizationContext"))


@pytest.mark.parametrize(
    ("marker", "cause"),
    [("charge", "task of Clinic.Hangs.Reply"), ("enter-twice", "Hangs.Turnstile"), ("forgotten", "no TaskCompletion")],
)
def test_an_await_that_never_ends(stuck, marker, cause):
    line_with(stuck, "Stuck await:", place(marker), cause)


def test_an_await_chain_names_its_callers(stuck):
    inner = stuck["lines"].index(line_with(stuck, place("charge"), "await Reply.Task"))
    assert stuck["lines"][inner + 1] == f"  Clinic.Hangs.CheckOutAsync ({place('check-out')})"


def test_a_starved_pool(clinic, major):
    with patient("starved", major=major) as process:
        finding = ask(clinic, "hang", processId=process.pid)["finding"]
    assert all(text in finding for text in ("pool is starved", "sync over async", place("handle"))), finding


def test_a_leak_through_a_static_event(clinic, major):
    with patient("leak", major=major) as process:
        reply = ask(clinic, "memory", processId=process.pid, seconds=2)
    start = f"Growing: static event Clinic.Prices.Changed ({place('event')}) gained "
    assert re.match(re.escape(start) + r"[\d,]+ Clinic.Basket ", reply["finding"]), reply["text"]
    line_with(reply, "Prices.Changed → ", "→ Basket")
    line_with(reply, "subscribed in Clinic.Basket.Basket", place("subscribe"), "+= OnChanged")


def test_swallowed_exceptions(clinic, major):
    with patient("swallow", major=major) as process:
        reply = ask(clinic, "exceptions", processId=process.pid, seconds=2)
    assert reply["finding"].startswith("System.FormatException was thrown")
    assert f"at Clinic.Failures.Import ({place('parse')}), and caught in Clinic.Failures.Import:" in reply["finding"]
    line_with(reply, place("fetch"), "throw new TimeoutException")
    line_with(reply, "TimeoutException, and caught in Clinic.Failures.SyncAsync")
    first, second, slow = (int(line_with(reply, ' × "', each).split()[0]) for each in ("'n/a'", "'none'", "depot"))
    # Each round has two of one kind, and one of the other that an await throws again.
    assert abs(first + second - 2 * slow) <= 2
    assert abs(first - second) <= 2


def test_a_crash_dump_agrees_with_the_runtimes_own_trace(clinic, major, tmp_path):
    printed = crash_dump(tmp_path / "dump", major=major)
    reply = ask(clinic, "crash", dump=tmp_path / "dump")
    (tmp_path / "dump").unlink()
    outer, inner = re.findall(r"(System\.[\w.]+Exception): (.*)", printed)
    assert reply["finding"] == (
        f'Unhandled {outer[0]} "{outer[1]}" at Clinic.Failures.Crash ({place("wrap")}), '
        f'caused by {inner[0]} "{inner[1]}" at Clinic.Failures.RateOf ({place("rate")}).'
    )
    assert set(re.findall(r"(\w+\.cs):(\d+)", reply["text"])) == set(re.findall(r"(\w+\.cs):line (\d+)", printed))
    line_with(reply, "return rates[currency] * 2;")


def test_a_stack_overflow(clinic, major, tmp_path):
    """With the heap, since a mini dump may lack the memory of that stack."""
    crash_dump(tmp_path / "dump", "overflow", major)
    reply = ask(clinic, "crash", dump=tmp_path / "dump")
    (tmp_path / "dump").unlink()
    assert reply["finding"].startswith("Stack overflow: the recursion runs through Clinic.Failures.Descend")
    line_with(reply, " × ", place("descend"))


def test_failing_fast_in_a_mini_dump(clinic, major, tmp_path):
    crash_dump(tmp_path / "dump", "failfast", major, kind=1)
    reply = ask(clinic, "crash", dump=tmp_path / "dump")
    assert reply["finding"].startswith("Environment.FailFast")
    assert place("give-up") in reply["finding"]
    refusal = clinic.error("diagnose_process", "InvalidDump", question="memory", dump=tmp_path / "dump")
    assert "lacks the heap" in refusal["message"]


def test_a_healthy_web_application_gets_no_finding(clinic, major):
    with patient("healthy", major=major) as process:
        questions = ("hang", "memory", "exceptions", "cpu")
        replies = {each: ask(clinic, each, processId=process.pid, seconds=1) for each in questions}
    for reply in replies.values():
        assert not reply["standsOut"], reply["text"]
        assert reply["finding"].startswith("Nothing stands out")
    line_with(replies["hang"], place("mailer"))
