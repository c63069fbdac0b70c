"""find_callers, get_method_calls, get_method_il and search_strings, against the source of the Calls fixtures."""

from pathlib import PurePosixPath

import pytest

from tests.support.builds import built_dll
from tests.support.dotnet import reference_pack, runtime_folder

AUTHORS = {
    "initializer": (".ctor", "lambda"),
    "direct": ("Direct", None),
    "async": ("Async", "state machine"),
    "iterator": ("Iterator", "state machine"),
    "finally": ("Iterator", "state machine"),
    "asyncIterator": ("AsyncIterator", "state machine"),
    "lambda": ("Lambda", "lambda"),
    "otherLambda": ("Lambda", "lambda"),
    "nested": ("Nested", "local function Inner"),
    "never": ("Uncalled", "local function Never"),
    "getter": ("Getter", "lambda"),
    "explicit": ("System.IAsyncDisposable.DisposeAsync", "state machine"),
}


@pytest.fixture
def callers(server, calls, marked_lines):
    """Results by the marker of their line, or else by the caller's name."""

    def find(type_name, member, fixture="Calls", path=calls, **more):
        markers = {place: marker for marker, place in marked_lines(fixture).items()}
        found = server.all_pages(
            "find_callers", "results", assemblyPath=path, typeName=type_name, memberName=member, **more
        )
        places = [(PurePosixPath(each["file"].replace("\\", "/")).name, each["line"]) for each in found]
        by_marker = {markers.get(place, each["memberName"]): each for place, each in zip(places, found, strict=True)}
        assert len(by_marker) == len(found)
        return by_marker

    return find


def values(found, key):
    return {marker: each.get(key) for marker, each in found.items()}


@pytest.mark.parametrize("configuration", ["Debug", "Release"])
def test_moved_code_belongs_to_the_method_that_the_user_wrote(callers, configuration):
    path = built_dll("Calls", configuration)
    found = callers("Audit", "Log", path=path, parameterTypes="string", projection="full", maxItems=5)
    assert {marker: (each["memberName"], each.get("within")) for marker, each in found.items()} == AUTHORS
    assert {each["declaringType"] for each in found.values()} == {"Calls.Authors"}
    assert found["lambda"]["signature"] == "Func<int> Lambda(int step)"
    assert found["otherLambda"]["signature"] == "Func<int> Lambda(string other)"


def test_visual_basic(callers, server):
    basic = {"fixture": "Calls.Basic", "path": built_dll("Calls.Basic")}
    authors = {"async": "Later", "iterator": "Sequence", "capturing": "Capturing", "nested": "Nested"}
    assert values(callers("Audit", "Log", **basic), "memberName") == authors
    assert values(callers("Authors", "Shut", **basic), "via") == {"release": "System.IDisposable.Dispose"}
    extensions = server.data("find_extension_methods_for", assemblyPath=basic["path"], typeName="Authors")
    assert [each["methodName"] for each in extensions["results"]] == ["Review"]


@pytest.mark.parametrize(
    ("type_name", "member", "kinds"),
    [
        ("Ledger", "Balance", {"setBalance": "write", "getBalance": "read"}),
        ("Ledger", "get_Balance", {"getBalance": "call"}),
        ("Ledger", "Opened", {"backingWrite": "write"}),
        ("Ledger", "Posted", {"subscribe": "add", "raise": "read"}),
        (
            "Ledger",
            "Entries",
            {"setEntries": "write", "getEntries": "read", "addressEntries": "address", "inBlock": "read"},
        ),
        ("Extensions", "IsEmpty", {"extensionProperty": "read"}),
        ("Audit", "Trace", {"group": "delegate"}),
        ("Modified", "Flag", {"Modifiers": "write"}),
        ("Modified", "Size", {"Modifiers": "write"}),
    ],
)
def test_kinds_of_use(callers, type_name, member, kinds):
    assert values(callers(type_name, member), "kind") == kinds


STORE, BASE, DISPOSE = "Calls.Core.IStore`1.Save", "Calls.Core.StoreBase`1.Save", "System.IDisposable.Dispose"


@pytest.mark.parametrize(
    ("type_name", "member", "routes"),
    [
        # Not `base.Save`, not IStore<string>, not a sibling class, and not the method that hides it.
        ("Ledger", "Save", {"concrete": None, "base": BASE, "interface": STORE, "generic": STORE}),
        ("BelowHiding", "Save", {"hiding": "Calls.HidingLedger.Save"}),
        ("PaymentHandler", "Handle", {"variant": "Calls.Core.IHandler`1.Handle"}),
        ("Closer", "Dispose", {"close": DISPOSE}),
        ("Lease", "Dispose", {"Leased": None, "close": DISPOSE}),
        ("OtherLease", "Dispose", {"close": DISPOSE}),
    ],
)
def test_virtual_calls(callers, type_name, member, routes):
    assert values(callers(type_name, member), "via") == routes


def test_each_construction_of_an_interface_has_its_own_callers(callers):
    assert list(callers("RefundHandler", "IHandler.Handle")) == ["variant"]
    assert not callers("RefundHandler", "Handle", parameterTypes="int")


def test_callers_in_other_assemblies(server, calls):
    asked = {"assemblyPath": calls.with_name("Calls.Core.dll"), "typeName": "Audit", "memberName": "Log"}
    alone = server.data("find_callers", **asked)
    assert alone["total"] == 0
    assert "additionalAssemblies" in alone["note"]
    assert server.data("find_callers", **asked, additionalAssemblies=[calls.parent])["total"] == len(AUTHORS) + 1


def test_a_second_copy_of_an_assembly_adds_no_results(server, calls, calls_copy):
    asked = {"assemblyPath": calls, "typeName": "Audit", "memberName": "Log", "additionalAssemblies": [calls_copy]}
    assert server.data("find_callers", **asked)["total"] == len(AUTHORS) + 1


def test_a_member_of_a_missing_assembly_is_found_by_name(callers, server, calls_copy):
    calls_copy.with_name("Calls.Core.dll").unlink()
    assert callers("Audit", "Log", path=calls_copy, parameterTypes="string").keys() == AUTHORS.keys()
    assert callers("Audit", "Audit.Log(string text)", path=calls_copy).keys() == AUTHORS.keys()
    assert not callers("Audit", "Log(Guid)", path=calls_copy)
    assert values(callers("Modified", "Size", path=calls_copy), "kind") == {"Modifiers": "write"}
    data = server.data("find_callers", assemblyPath=calls_copy, typeName="Audit", memberName="Log")
    assert data["unresolved"] == ["Calls.Core"]


def test_without_a_pdb_there_are_no_lines_and_the_reply_says_why(server, calls_copy):
    calls_copy.with_suffix(".pdb").unlink()
    data = server.data("find_callers", assemblyPath=calls_copy, typeName="Ledger", memberName="Balance")
    assert [each.get("line") for each in data["results"]] == [None, None]
    assert "Calls.pdb" in data["note"]


def test_a_constant_has_no_callers_for_a_stated_reason(server, calls):
    assert (
        "constant" in server.data("find_callers", assemblyPath=calls, typeName="Ledger", memberName="Currency")["note"]
    )


@pytest.mark.parametrize("method", sorted({name for name, _ in AUTHORS.values()}))
def test_calls_include_those_of_moved_code_and_none_of_its_plumbing(server, calls, method):
    data = server.data(
        "get_method_calls", assemblyPath=calls, typeName="Authors", methodName=method, includeNonPublic=True
    )
    assert "Calls.Core.Audit.Log" in data["calls"]
    made = ("<", "MethodBuilder", "NotSupportedException")
    assert not [each for each in data["calls"] + data["fieldAccesses"] if any(part in each for part in made)]


def test_methods_that_cannot_be_shown(server, calls):
    server.error("get_method_calls", "MethodNotFound", assemblyPath=calls, typeName="Nothing", methodName="Run")
    server.error("get_method_calls", "MethodNotFound", assemblyPath=calls, typeName="Ledger", methodName="Entries")
    hidden = server.error("get_method_calls", "MethodNotFound", assemblyPath=calls, typeName="Bodies", methodName="Get")
    assert hidden["recommendedParams"] == {"includeNonPublic": True}
    server.error(
        "get_method_calls", "InvalidArgument", assemblyPath=calls, typeName="Ledger", methodName="Open", depth=2
    )


def test_methods_without_code_say_why(server, calls):
    core = calls.with_name("Calls.Core.dll")
    abstract = server.data("get_method_calls", assemblyPath=core, typeName="IStore<>", methodName="Save")
    assert abstract["anyBodyless"]
    assert "abstract" in abstract["note"]
    stub = {"assemblyPath": reference_pack() / "System.Console.dll", "typeName": "Console", "methodName": "Beep"}
    assert "reference assembly" in server.data("get_method_il", **stub)["note"]


@pytest.mark.parametrize("max_nodes", [1, 7, 200])
def test_a_call_graph_stops_at_its_limit(server, max_nodes):
    data = server.data(
        "get_method_calls",
        assemblyPath=runtime_folder() / "System.Text.Json.dll",
        typeName="JsonSerializer",
        methodName="Deserialize",
        format="mermaid",
        depth=5,
        maxNodes=max_nodes,
    )
    assert data["nodeCount"] == data["diagram"].count('["') <= max_nodes
    assert data["edgeCount"] == data["diagram"].count("-->")
    assert data["truncated"] == (data["nodeCount"] == max_nodes)


def test_a_listing_holds_the_state_machine_and_pages(server, calls, marked_lines):
    asked = {"assemblyPath": calls, "typeName": "Authors", "methodName": "Async"}
    whole = server.data("get_method_il", **asked)["source"]
    assert f'// Authors.cs:{marked_lines("Calls")["async"][1]}  Audit.Log("async");\n' in whole
    assert "call int Calls.Core.Audit::Log(string)" in whole
    pages = [server.data("get_method_il", **asked, maxLines=50)]
    while token := pages[-1]["continuationToken"]:
        pages.append(server.data("get_method_il", **asked, maxLines=50, continuationToken=token))
    assert len(pages) > 1
    assert "\n".join(page["source"] for page in pages) == whole


def test_strings_of_every_kind(server, calls, marked_lines):
    def search(text, **more):
        return server.data("search_strings", assemblyPath=calls, textContains=text, **more)["results"]

    assert {each["kind"]: (each["memberName"], each["value"]) for each in search("eur")} == {
        "literal": ("Literal", 'Total in eur:\n"quoted"'),
        "utf8": ("Bytes", "EUR in bytes"),
        "constant": ("Currency", "EUR in a constant"),
        "default": ("Marked", "EUR as a default"),
        "attribute": ("Marked", "EUR in an attribute"),
    }
    assert [each["line"] for each in search("eur", caseSensitive=True)] == [marked_lines("Calls")["literal"][1]]
    assert [each["memberName"] for each in search("async iterator")] == ["AsyncIterator"]
    assert [each["memberKind"] for each in search(".NETCoreApp,Version")] == ["assembly"]
    assert not search("explicit", includeNonPublic=False)


def test_written_code_comes_before_the_members_that_a_record_is_given(server, shop):
    found = server.all_pages("find_callers", "results", assemblyPath=shop, typeName="Money", memberName="Amount")
    names = [each["memberName"] for each in found]
    assert names.index("op_Implicit") < names.index("Equals")
