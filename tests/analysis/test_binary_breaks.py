"""Both checking tools against what the runtime does when a program's library is really swapped."""

import pytest

# What still runs after the swap, but depends on a change.
NEEDS_EDIT = {"WritesReadOnly", "LosesOverride", "LacksRequired", "NamesHiddenType"}
UNDECIDABLE = {"OmitsArgument", "UsesEnumValue", "Upcasts"}


@pytest.fixture(scope="module")
def thrown(upgrade):
    assert set(upgrade.outcomes(upgrade.program).values()) == {"ok"}
    return {case: outcome for case, outcome in upgrade.outcomes(upgrade.swapped).items() if outcome != "ok"}


@pytest.fixture(scope="module")
def report(server, upgrade):
    arguments = {"assemblyPath": upgrade.program / "App.dll", "additionalAssemblies": [upgrade.program]}
    reply = server.data("check_upgrade_impact", **arguments, **upgrade.versions, maxItems=100)
    assert reply["nextToken"] is None
    return reply


def located(entries):
    """A constructor that the compiler wrote has no line. Its type is reported as well."""
    sites = [(entry, site) for entry in entries for site in entry["sites"]]
    assert {site["member"] for _, site in sites if not site["line"]} <= {"FromConcealed()"}
    return [(entry, site) for entry, site in sites if site["line"]]


def test_the_swap_really_breaks_the_program(thrown):
    assert len(thrown) >= 35
    assert len(set(thrown.values())) >= 10


def test_find_missing_references_predicts_each_exception_and_no_other(server, upgrade, thrown):
    problems = server.all_pages("find_missing_references", "problems", assemblyPath=upgrade.swapped, maxItems=15)
    predicted = {(upgrade.case_at(site), problem["exception"]) for problem, site in located(problems)}
    assert predicted == set(thrown.items())
    for problem in problems:
        assert problem["certainty"] == "certain"
        assert problem["present"] == {"version": "2.0.0.0", "path": str(upgrade.swapped / "Library.dll")}
        assert problem["neededBy"][0]["wantsVersion"] == "1.0.0.0"


def test_check_upgrade_impact_predicts_each_exception_and_no_other(upgrade, report, thrown):
    sites = [site for _, site in located(report["impacts"]) if "exception" in site]
    assert {(upgrade.case_at(site), site["exception"]) for site in sites} == set(thrown.items())


def test_breaks_that_do_not_throw(upgrade, report):
    quiet = {upgrade.case_at(s): each["effect"] for each, s in located(report["impacts"]) if "exception" not in s}
    assert quiet.keys() == NEEDS_EDIT | UNDECIDABLE
    assert {case for case, effect in quiet.items() if effect == "possible"} == UNDECIDABLE


def test_unused_breaks_are_not_reported(server, upgrade, report):
    def unused(changes):
        return {name for each in changes if "Unused" in (name := f"{each['type']}.{each['member']}")}

    assert len(unused(server.all_pages("compare_api_surface", "changes", **upgrade.versions))) == 5
    assert not unused([*report["impacts"], *report["obsolete"]])
    assert "Library.Api.UnusedConstant" in report["warnings"][0]


def test_code_in_a_lambda_belongs_to_the_method_that_the_user_wrote(report):
    (impact,) = (each for each in report["impacts"] if each["member"] == "RemovedToo")
    assert [(site["type"], site["member"]) for site in impact["sites"]] == [("Cases", "Task InAsyncLambda()")]


@pytest.mark.parametrize(
    ("name", "replacement"),
    [
        ("Fetch", ("Library.Api", "public static void Download(string url, int tries)")),
        ("Send", ("Library.Api", "public static void Send(string text, bool flush = false)")),
        ("Count", ("Library.Api", "public static long Count()")),
        ("Level", ("Library.Api", "public int Level { get; set; }")),
        (".ctor", ("Library.Api", "public Api(long size)")),
        ("Field", ("Library.Parent", "public int Field")),
        ("Library.Widget", ("Library.Controls.Widget", "public class Widget")),
        ("Library.Gone", None),
        ("Removed", None),
    ],
)
def test_nearest_replacement(report, name, replacement):
    (found,) = (each["replacement"] for each in report["impacts"] if (each["member"] or each["type"]) == name)
    assert (found and (found["type"], found["signature"])) == replacement


def test_newly_obsolete_members_are_listed_apart(upgrade, report):
    (used,) = report["obsolete"]
    assert [upgrade.case_at(site) for site in used["sites"]] == ["CallsObsolete"]
    assert used["replacement"]["signature"] == "public static void Modern()"
    assert "Aging" not in [each["member"] for each in report["impacts"]]


def test_pages_hold_the_same_impacts(server, upgrade, report):
    arguments = {"assemblyPath": upgrade.program / "App.dll", "additionalAssemblies": [upgrade.program]}
    assert (
        server.all_pages("check_upgrade_impact", "impacts", **arguments, **upgrade.versions, maxItems=9)
        == report["impacts"]
    )


def test_the_same_version_has_no_impact(server, upgrade):
    left = upgrade.versions["left"]
    reply = server.data("check_upgrade_impact", assemblyPath=upgrade.program / "App.dll", left=left, right=left)
    assert (reply["scope"], reply["impacts"]) == (["App"], [])


def test_code_that_does_not_use_the_library(server, upgrade, shop):
    reply = server.data("check_upgrade_impact", assemblyPath=shop, **upgrade.versions)
    assert "references Library" in reply["note"]


def test_code_built_against_another_version_than_left(server, upgrade):
    right, left = upgrade.versions.values()
    reply = server.data("check_upgrade_impact", assemblyPath=upgrade.program / "App.dll", left=left, right=right)
    assert any("built against Library 1.0.0.0, but left is 2.0.0.0" in each for each in reply["warnings"])
