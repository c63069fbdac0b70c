"""A running server notices edits and builds, and says when its answer is older than the sources."""

import os
import re
import shutil

import pytest

from tests.support.client import connect
from tests.support.market import market_environment, run_in_market
from tests.support.usages import sections

ORDER = "src/Market.Domain/Order.cs"
DOMAIN = "src/Market.Domain/Market.Domain.csproj"


@pytest.fixture
def session(market_copy):
    with connect(cwd=market_copy, env=market_environment()) as session:
        yield session


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def stale(session, **scope):
    """Without the advice. The same question each time, so that a kept reply would show."""
    found = session.data("get_type_members", typeName="Order", **scope).get("stale", {})
    return {key: value for key, value in found.items() if key != "advice"}


def test_what_counts_as_a_difference(market_copy, session):
    order, ports = market_copy / ORDER, market_copy / "src/Market.Domain/Ports.cs"
    original = order.read_bytes()
    assert stale(session) == {}, "a checkout that was moved"
    order.write_bytes(original.replace(b"\n", b"\r\n"))
    os.utime(ports)
    for ignored in ("Drafts/Idea.cs", "notes.md", "obj/Made.cs"):
        (order.parent / ignored).parent.mkdir(exist_ok=True)
        (order.parent / ignored).write_text("class Idea;")
    assert stale(session) == {}, "other line ends, a touched file, and files that are not compiled"

    edit(order, "= 50", "= 60")
    assert stale(session) == {"changed": [ORDER]}
    assert stale(session, assemblyPath="src/Market.Web/bin/Debug/net10.0/Market.Domain.dll") == {"changed": [ORDER]}
    order.write_bytes(original)
    assert stale(session) == {}, "the edit was undone"

    (market_copy / "src/Market.Web/Pages").mkdir()
    ports.rename(market_copy / "src/Market.Web/Pages/Ports.cs")
    assert stale(session) == {"added": ["src/Market.Web/Pages/Ports.cs"], "deleted": ["src/Market.Domain/Ports.cs"]}
    assert stale(session, assemblyPath="Market.Cli") == {"deleted": ["src/Market.Domain/Ports.cs"]}


def test_a_name_that_was_just_written_is_found_in_the_source(market_copy, session):
    added = "src/Market.Domain/Coupon.cs"
    lines = ["namespace Market.Domain;", "public sealed class Coupon", "{", "    public int Redeem(int times)"]
    lines += ["    {", "        return Redeem(times - 1);", "    }", "}"]
    (market_copy / added).write_text("\n".join(lines))
    for symbol, line in {"Coupon": 2, "Market.Domain.Coupon": 2, "Coupon.Redeem(int)": 4, "Redeem": 4}.items():
        error = session.error("find_usages", "TypeNotFound", symbol=symbol)
        assert f"declared at {added}:{line}." in error["message"]
        assert "recommendedParams" not in error
    assert session.data("find_symbol", query="Coupon")["lines"][1:3] == [added, f"  2: {lines[1]}"]
    assert "declared at" not in session.error("show_api", "MemberNotFound", symbol="Order.Redeem")["message"]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ('Fail("Redeem() can only be called once.");', "Redeem() can only be called once."),
        ('Fail($"Coupon {code} has lapsed for {user.Name}");', "Coupon X1 has lapsed for ann"),
        ('Fail("Coupon \\"" + code + "\\" is not for this shop");', 'Coupon "X1" is not for this shop'),
        ('if (n < 0) { Fail("A coupon cannot be negative"); }', "A coupon cannot be negative"),
        ('Fail($"Coupon {code ?? "none"} is for another shop");', "Coupon X1 is for another shop"),
        ('log.Warn("Gave back {Count} spent coupons", n);', "[12:00:01 WRN] Gave back 3 spent coupons"),
        ("A coupon needs a basket that is not empty.", "System.Exception: A coupon needs a basket that is not empty."),
    ],
)
def test_a_message_that_no_build_has_is_found_in_the_source(market_copy, session, statement, message):
    added = "src/Market.Domain/Coupon.cs"
    (market_copy / added).write_text(f'// {message}\n{statement}\nFail("It can only be so");')
    data = session.data("explain_error", text=message)
    assert data["lines"] == ["In code that is not built yet (a text search):", added, f"  2: {statement}"]
    assert "note" not in data


def test_a_few_words_in_unbuilt_code_do_not_hide_the_framework(market_copy, session):
    (market_copy / "src/Market.Domain/Coupon.cs").write_text('Fail("The basket contains no elements");')
    lines = session.data("explain_error", text="Sequence contains no elements")["lines"]
    assert lines[0].startswith('"Sequence contains no elements" // resource')
    assert not any("Coupon.cs" in line for line in lines)


def test_a_failed_restore_is_not_called_restored(market_copy, session):
    folder = market_copy / "src/Market.New"
    folder.mkdir()
    (folder / "Market.New.csproj").write_text(
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>'
        '<ItemGroup><PackageReference Include="No.Such.Package" Version="1.0.0" /></ItemGroup></Project>'
    )
    with pytest.raises(AssertionError, match="NU1101"):
        run_in_market("restore", "src/Market.New", cwd=market_copy)
    assert "src/Market.New restore failed" in session.data("describe_workspace")["lines"]


def test_a_project_file_that_is_ahead_of_its_build(market_copy, session):
    project = market_copy / DOMAIN
    edit(project, "1.2.0", "1.3.0")
    assert stale(session) == {"behind": [DOMAIN]}
    edit(project, "1.3.0", "1.2.0")
    assert stale(session) == {}
    edit(market_copy / "src/Market.Cli/Market.Cli.csproj", "net8.0", "net10.0")
    assert stale(session) == {"behind": ["src/Market.Cli/Market.Cli.csproj"]}


def test_one_bad_project_hides_no_other(market_copy, session):
    edit(market_copy / "src/Market.Cli/Market.Cli.csproj", "</Project>", "")
    edit(market_copy / "Market.slnx", "</Solution>", '<Project Path="gone/Gone.csproj" /></Solution>')
    (market_copy / "tests/Market.Tests/bin/Debug/net10.0/Market.Tests.dll").write_bytes(b"MZ")
    (market_copy / "Broken.sln").write_bytes(b"\0\1")
    data = session.data("find_usages", symbol="Order.Add(string, int)")
    assert {file.split("/")[1] for file, _, _ in sections(data)["Uses"]} == {
        "Market.Cli",
        "Market.Domain",
        "Market.Web",
    }
    assert {each["path"] for each in data["unreadable"]} == {
        "Broken.sln",
        "gone/Gone.csproj",
        "src/Market.Cli/Market.Cli.csproj",
        "tests/Market.Tests/bin/Debug/net10.0/Market.Tests.dll",
    }


def test_the_advice_to_build_works_and_old_copies_do_not_count(market_copy, session, tmp_path):
    old = shutil.copytree(market_copy / "tests/Market.Tests/bin/Debug/net10.0", tmp_path / "old")
    edit(market_copy / ORDER, "public void Archive() => Forget();", "public void Reset() => Forget();")
    (market_copy / "src/Market.Domain/Reset.cs").write_text(
        "class User { void Use() => new Market.Domain.Order().Reset(); }"
    )

    error = session.error("find_usages", "MemberNotFound", symbol="Order.Reset")
    assert "differ from the build" in error["message"]
    found = sections(session.data("find_usages", symbol="Order.Forget"))
    assert (ORDER, 30, "public void Reset() => Forget();") in found["In code that is not built yet"]

    (command,) = re.findall("`dotnet (.*?)`", error["details"]["stale"]["advice"])
    run_in_market(*command.split(), cwd=market_copy)
    data = session.data("find_usages", symbol="Order.Reset")
    assert data == {"lines": ["Uses (1):", "src/Market.Domain/Reset.cs", "  1: User.Use"]}

    for name in ("Market.Domain.dll", "Market.Domain.pdb"):
        shutil.copy2(old / name, market_copy / "tests/Market.Tests/bin/Debug/net10.0")
    outputs = [f"{each}/bin/Debug/net10.0" for each in ("src/Market.Web", "tests/Market.Tests")]
    for scope in ({}, {"assemblyPath": f"{outputs[0]}/Market.Web.dll", "additionalAssemblies": outputs}):
        callers = session.data("find_callers", **scope, typeName="Market.Domain.Order", memberName="Forget")
        assert [each["memberName"] for each in callers["results"]] == ["Reset"]
        assert "stale" not in callers
