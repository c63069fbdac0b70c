"""find_usages on the Market solution."""

import json

import pytest

from tests.support.market import built_market
from tests.support.usages import roslyn_uses, sections

STORES = "src/Market.Infra/Stores.cs"


@pytest.fixture(scope="module")
def roslyn():
    root = built_market()
    builds = {
        folder: next(folder.glob(f"bin/Debug/net10.0/{folder.name}.dll"), root / "out/net8.0/Market.Cli.dll")
        for folder in root.glob("*/Market.*")
        if folder.is_dir()
    }
    return roslyn_uses(root, builds)


def listed(market, symbol):
    return sections(market.data("find_usages", symbol=symbol, maxChars=20_000))


def test_the_uses_of_every_member_are_roslyns(market, roslyn):
    """Those of the projects, the package and the framework. We add the calls that may arrive by a virtual call."""
    members = {name: uses for (_, name), uses in roslyn.items() if name[0] in "MPFE"}
    assert len(members) > 45
    differences = {}
    for name, expected in members.items():
        found = listed(market, name)
        exact = [
            each for each in found.get("Uses", ()) if "through " not in each[2] and "SqlStore.Save;" not in each[2]
        ]
        by_text = [each for each in found.get("Lines that name it", ()) if " enum " not in each[2]]
        if name.partition(".#ctor")[0].endswith("Attribute"):
            expected = {(file, line + 1) for file, line in expected}  # We give the line of what bears it.
        if (ours := {(file, line) for file, line, _ in (*exact, *by_text)}) != expected:
            differences[name] = ours ^ expected
    assert differences == {}


def test_no_mention_of_a_type_is_missed(market, roslyn):
    """We add the statements that use its members without naming it, and leave out its own code."""
    types = {
        name: uses for (home, name), uses in roslyn.items() if name[0] == "T" and home.startswith(("Market", "Acme"))
    }
    assert len(types) > 12
    missed = {
        name: expected - {(file, line) for entries in listed(market, name).values() for file, line, _ in entries}
        for name, expected in types.items()
    }
    assert {name: lines for name, lines in missed.items() if lines} == {}


def test_depth_goes_through_interfaces_to_every_kind_of_start(market):
    data = market.data("find_usages", symbol="Audit.Write", depth=5)
    assert [text for _, _, text in sections(data)["Reaches"]] == [
        "POST /refunds: lambda > RefundHandler.Handle // src/Market.Web/Program.cs:10",
        "POST /orders/{sku}: lambda > Checkout.Place > SqlStore.Save (as IStore<T>.Save)"
        " // src/Market.Web/Program.cs:8",
        "handles Refund: RefundHandler.Handle // src/Market.Web/Features.cs:27",
        "entry point of Market.Cli: Program.Main > Checkout.Place > SqlStore.Save (as IStore<T>.Save)"
        " // src/Market.Cli/Program.cs:3",
        "test: OrderTests.Saves > SqlStore.Save // tests/Market.Tests/OrderTests.cs:13",
    ]
    assert "note" not in data
    assert market.data("find_usages", symbol="Audit.Write", depth=2)["note"] == "There are callers beyond depth 2."
    assert "reaches no endpoint" in market.data("find_usages", symbol="Order.Forget", depth=5)["note"]


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [("IStore", ["MemoryStore", "SqlStore"]), ("IStore.Save", ["MemoryStore.Save", "SqlStore.Save"])],
)
def test_implementers_include_internal_ones(market, symbol, expected):
    assert [text for _, _, text in listed(market, symbol)["Implementers"]] == expected


def test_what_il_does_not_hold_is_found_in_the_text(market):
    assert [text for _, _, text in listed(market, "Reports.Legacy")["Named in nameof or a string"]] == [
        "nameof(Legacy),"
    ]
    assert [text for _, _, text in listed(market, "Clock.Coarse")["In code that #if left out"]] == ["Coarse();"]


@pytest.mark.parametrize(
    ("symbol", "reason"),
    [
        ("SamplesController.Get", "A framework or the runtime calls it: GET /api/samples/{count}."),
        ("Program.Main, Market.Cli", "A framework or the runtime calls it: entry point of Market.Cli."),
        ("Clock.ToString", "It implements Object.ToString"),
        ("MarketContext.Orders", "by reflection"),
        ("Reports.Legacy", "It is obsolete (warning: Use Describe)."),
    ],
)
def test_no_use_is_not_always_dead_code(market, symbol, reason):
    data = market.data("find_usages", symbol=symbol)
    assert "Uses" not in sections(data)
    assert reason in data["note"]


def test_a_reply_is_short_and_says_how_to_get_the_rest(market):
    whole = market.call("find_usages", symbol="Order")
    assert str(built_market()) not in json.dumps(whole)
    assert whole["data"].keys() == {"lines"}
    cut = market.call("find_usages", symbol="Order", maxChars=1000)
    assert len(json.dumps(cut, separators=(",", ":"))) <= 1000
    size = int(cut["data"]["omitted"].partition("maxChars=")[2].split()[0])
    assert market.call("find_usages", symbol="Order", maxChars=size) == whole
