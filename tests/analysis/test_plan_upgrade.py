"""plan_upgrade against the real build, after the upgrade is really made."""

import json
import re
import shutil

import pytest

from tests.support.client import connect
from tests.support.dotnet import reference_pack
from tests.support.upgrades import build_diagnostics, coded_places, mail_dll, mail_users, plan_groups

TOOL = "plan_upgrade"


@pytest.fixture(scope="module")
def answer(upgrade_server):
    return upgrade_server.data(TOOL, package="mail", maxChars=20_000)


@pytest.fixture(scope="module")
def plan(answer):
    return plan_groups(answer)


def test_errors_and_obsolete_uses_are_those_of_the_build(answer, plan, built_mail_users, mail_feed, tmp_path):
    errors, warnings = build_diagnostics(mail_users(tmp_path, mail_feed, '"1.0.0"', '"2.0.0"'), major=8)
    assert len(errors) >= 13
    assert coded_places(plan["Will"]) == sorted(errors)
    assert coded_places(plan["Newly"]) == sorted(warnings - built_mail_users[1])
    assert answer["note"] == "Mail 1.0.0 to 2.0.0 in App, Quiet, Rules, Strict. Addon 1.0.0 wants Mail [1.0,2.0)."


def test_the_same_for_a_framework(upgrade_server, built_mail_users, mail_feed, tmp_path):
    errors, warnings = build_diagnostics(mail_users(tmp_path, mail_feed, "net8.0", "net10.0"), major=10)
    assert len(errors) >= 2
    plan = plan_groups(upgrade_server.data(TOOL, framework="net10.0"))
    assert coded_places(plan["Will"]) == sorted(errors)
    assert coded_places(plan["Newly"]) == sorted(warnings - built_mail_users[1])
    assert [text.partition(" Use: ")[2] for text in plan["Newly"]] == [
        "System.Security.Cryptography.X509Certificates.X509CertificateLoader",
        "System.Net.Http.HttpClient",
    ]


@pytest.mark.parametrize(
    ("cause", "replacement"),
    [
        ("'Fetch'", "Mail.Client: void Download(string folder, int count)"),
        ("'Make'", "Mail.Client: static Client Make(string host)"),
        ("'Draft'", "Mail.Writing.Draft"),
        ("Client.Login(string)", "Mail.Session: static void Open(string user)"),
        ("Client.Ping()", ""),  # What its message names is obsolete too.
        ("Client.Expunge()", ""),  # Its message names what not to use.
        ("'Purge'", ""),
        ("'Pool'", ""),
    ],
)
def test_replacements(plan, cause, replacement):
    texts = [text for text in (*plan["Will"], *plan["Newly"]) if cause in text]
    assert {text.partition(" Use: ")[2] for text in texts} == {replacement}


def test_what_only_needs_a_rebuild(plan):
    places = [place for each in plan["Compiles"].values() for place in each]
    assert sorted(places, key=str) == sorted(
        [*(("Quiet/Outbox.cs", line) for line in range(6, 11)), "Addon@1.0.0: Addon.Greeter.Greet"], key=str
    )


def test_changed_bodies_without_noise(plan, upgrade_server):
    assert set(plan["Called"]) == {
        "Client.Timeout()",
        "Client.Later()",
        "Client.Subject(string), through Tidy",
        "Client.Subject(), through Tidy",
    }
    lines = upgrade_server.data(TOOL, package="Mail@2.0.0", diff="Subject")["lines"]
    assert [line[0] for line in lines if "Trim()" in line] == ["-", "+"]
    assert "Client.Timeout()" in str(upgrade_server.error(TOOL, "MemberNotFound", package="Mail", diff="Client.Timeot"))


def test_after_an_edit_and_without_a_pdb(built_mail_users, tmp_path):
    repository = shutil.copytree(built_mail_users[0], tmp_path / "moved")
    (repository / "Quiet/Added.cs").write_text("class Added { void Run(Mail.Client client) => client.Purge(); }")
    (repository / "Rules/bin/Debug/net8.0/Rules.pdb").unlink()
    with connect(cwd=repository) as server:
        edited = plan_groups(server.data(TOOL, package="Mail", within="Quiet"))
        bare = server.data(TOOL, package="Mail", within="Rules")
    assert coded_places(edited["Will"]) == [("Quiet/Added.cs", 1, "CS1061")]
    assert "IL alone" in bare["note"]
    assert ["Rules: Spam"] in plan_groups(bare)["Will"].values()


def test_a_finding_with_many_places_hides_no_other(built_mail_users, tmp_path):
    repository = shutil.copytree(built_mail_users[0], tmp_path / "moved")
    for number in range(300):
        body = "c.Purge();" if number else 'c.Purge(); c.Fetch("a", 1); c.Login("a");'
        (repository / f"Quiet/Use{number}.cs").write_text(f"class Use{number} {{ void M(Mail.Client c) {{ {body} }} }}")
    with connect(cwd=repository) as server:
        brief = server.data(TOOL, package="Mail", within="Quiet")
        size = int(re.search(r"maxChars=(\d+) lists every place", brief["note"])[1])
        whole = plan_groups(server.data(TOOL, package="Mail", within="Quiet", maxChars=size))
    assert len(json.dumps(brief, separators=(",", ":"))) < 4_000
    assert list(map(list, plan_groups(brief).values())) == list(map(list, whole.values()))
    assert len(coded_places(whole["Will"])) == 301


def test_nothing_to_do_and_bad_arguments(upgrade_server):
    assert "Already on 1.0.0" in upgrade_server.data(TOOL, package="Mail@1.0")["note"]
    assert "Left on net8.0" in upgrade_server.data(TOOL, framework="net8.0")["note"]
    assert upgrade_server.error(TOOL, "PackageNotFound", package="Mial")["recommendedParams"]["candidates"] == ["Mail"]
    upgrade_server.error(TOOL, "VersionNotFound", package="Mail@3.0")
    assert "net99.0" in upgrade_server.error(TOOL, "VersionNotFound", framework="net99.0")["message"]
    for wrong in ({}, {"package": "a b"}, {"framework": "net48"}, {"package": "Mail", "framework": "net10.0"}):
        upgrade_server.error(TOOL, "InvalidArgument", **wrong)


@pytest.mark.quick
def test_it_is_small_enough_for_the_lean_profile():
    with connect("--profile", "lean") as lean:
        (tool,) = (each for each in lean.run("list_tools").tools if each.name == TOOL)
    assert len(tool.description) + len(json.dumps(tool.input_schema, separators=(",", ":"))) <= 700


def test_check_upgrade_impact_tells_rebuilds_from_edits_and_counts_copies_once(server, built_mail_users):
    outputs = [built_mail_users[0] / each / "bin/Debug/net8.0" for each in ("App", "Quiet")]
    code = {"assemblyPath": outputs[0] / "App.dll", "additionalAssemblies": outputs}
    impacts = server.data("check_upgrade_impact", **code, left=mail_dll("Old"), right=mail_dll("New"))["impacts"]
    sites = [(each["member"], site["assembly"], "recompiles" in site) for each in impacts for site in each["sites"]]
    assert sorted(each for each in sites if each[0] in ("Make", "Send", "Retries", "Purge")) == [
        ("Make", "App", False),
        ("Make", "Quiet", True),
        ("Purge", "App", False),
        ("Retries", "Quiet", True),
        ("Send", "Quiet", True),
    ]


@pytest.mark.parametrize(
    ("name", "replacement"),
    [("System.Security.Cryptography", "X509CertificateLoader"), ("System.Net.ServicePoint", "HttpClient")],
)
def test_check_upgrade_impact_follows_the_obsolete_message(server, built_mail_users, name, replacement):
    sides = {side: reference_pack(major=major) / f"{name}.dll" for side, major in (("left", 8), ("right", 10))}
    app = built_mail_users[0] / "App/bin/Debug/net8.0/App.dll"
    (used,) = server.data("check_upgrade_impact", assemblyPath=app, **sides)["obsolete"]
    assert used["replacement"]["type"].endswith(f".{replacement}")
