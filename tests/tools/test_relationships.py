"""The reverse lookups, against the source of the Calls fixture."""

import pytest

from tests.support.builds import built_dll
from tests.support.dotnet import runtime_folder


@pytest.fixture
def lookup(server, calls):
    def run(tool, type_name, *keys, **more):
        found = server.all_pages(tool, "results", **{"assemblyPath": calls, "typeName": type_name, **more})
        return [each[keys[0]] if len(keys) == 1 else tuple(each[key] for key in keys) for each in found]

    return run


@pytest.mark.parametrize(
    ("type_name", "expected"),
    [
        *(
            (name, "PaymentHandler RefundHandler")
            for name in ("IHandler", "IHandler<>", "IHandler<TMessage>", "IHandler`1")
        ),
        ("Calls.Core.IHandler<int>", "RefundHandler"),
        ("IHandler<string>", ""),
        ("IStore<Payment>", "Archive BelowHiding HidingLedger Ledger"),  # Through a base class of another assembly.
        ("hidingledger", "BelowHiding"),
        ("System.Collections.IList", "AsArgument"),
        ("IDisposable", "InheritedCloser Lease OtherLease"),
    ],
)
def test_implementations(lookup, type_name, expected):
    assert lookup("find_implementations_of", type_name, "typeFullName") == [f"Calls.{n}" for n in expected.split()]


def test_non_public_types_are_included_on_request_but_state_machines_never(lookup):
    assert "Calls.QuietHandler" in lookup(
        "find_implementations_of", "IHandler<>", "typeFullName", includeNonPublic=True
    )
    assert len(lookup("find_implementations_of", "IDisposable", "typeFullName", includeNonPublic=True)) == 3


def test_a_missing_dependency_loses_only_what_lies_behind_it(server, calls_copy):
    calls_copy.with_name("Calls.Core.dll").unlink()
    data = server.data("find_implementations_of", assemblyPath=calls_copy, typeName="StoreBase<>")
    assert (data["total"], data["unresolved"]) == (4, ["Calls.Core"])


@pytest.mark.parametrize(
    ("type_name", "expected"),
    [
        ("Ledger", "Empty Copy Open"),
        ("Ledger[]", "All"),
        ("T[]", "All"),
        ("Task<int>", "CountAsync"),
        ("Task<>", "Return CountAsync OpenAsync"),
        ("Task", "Async Return CountAsync OpenAsync"),
        ("System.Threading.Tasks.Task", "Async"),
        ("Func<Task>", "Nested"),
        ("string", "Guarded Literal"),
        ("bool", ""),  # Getters are not methods.
    ],
)
def test_methods_returning(lookup, type_name, expected):
    assert lookup("find_methods_returning", type_name, "methodName") == expected.split()


def test_nullable_and_tuple_returns(lookup):
    core = {"assemblyPath": runtime_folder() / "System.Private.CoreLib.dll"}
    assert set(lookup("find_methods_returning", "(int Quotient, int)", "methodName", **core)) >= {"DivRem"}
    linq = {"assemblyPath": runtime_folder() / "System.Linq.dll"}
    assert set(lookup("find_methods_returning", "long?", "methodName", **linq)) == {"Max", "Min", "Sum"}


@pytest.mark.parametrize(
    ("type_name", "expected"),
    [
        ("List<>", "OnList OnNumbers OnObjects OnSequence OnStructs Second"),
        ("List<Payment>", "OnList OnObjects OnSequence Second"),
        ("List<int>", "OnNumbers OnSequence OnStructs Second"),
        ("Queue<string>", "OnObjects OnSequence"),  # A type that the assembly never mentions.
        ("string", "OnSequence OnStructs"),
        ("int[]", "OnArray OnNumbers OnSequence OnStructs Second"),
        ("BelowHiding", "Empty IsEmpty OnStore"),
        ("Lease", "OnLease"),
        ("Payment", ""),
    ],
)
def test_extensions(lookup, type_name, expected):
    assert sorted(lookup("find_extension_methods_for", type_name, "methodName")) == expected.split()


def test_references_in_declarations(lookup):
    assert set(lookup("find_references_to", "Voucher", "memberName", "referenceKind", includeNonPublic=True)) == {
        ("Derived", "baseType"),
        ("AsArgument", "genericArg"),
        ("Constrained`1", "constraint"),
        ("Declarations", "attributeArg"),
        (".ctor", "parameter"),
        ("Field", "field"),
        ("hidden", "field"),
        ("Property", "property"),
        ("Event", "event"),
        ("Return", "return"),
        ("Get", "return"),
        ("Parameter", "parameter"),
    }
    assert lookup("find_references_to", "MarkAttribute", "memberName", "referenceKind") == [("Marked", "attribute")]


def test_references_in_code(lookup):
    found = lookup("find_references_to", "Voucher", "declaringType", "memberName", "referenceKind", analysisDepth="il")
    assert sorted(each[1:] for each in found if each[0] == "Calls.Bodies") == [
        ("Address", "ilFieldAddress"),
        ("Call", "ilCall"),
        ("Cast", "ilCast"),
        ("Catch", "ilCatch"),
        ("MethodArgument", "ilGenericArg"),
        ("NewArray", "ilTypeUse"),
        ("Read", "ilFieldRead"),
        ("TypeArgument", "ilGenericArg"),
        ("TypeOf", "ilTypeOf"),
        ("Write", "ilFieldWrite"),
    ]


def test_an_iterator_is_not_blamed_for_what_the_compiler_throws(lookup):
    assert not lookup(
        "find_references_to", "NotSupportedException", "memberName", analysisDepth="il", includeNonPublic=True
    )


def test_every_hit_is_reached_and_differs_from_the_others(lookup):
    path = runtime_folder() / "System.Text.Json.dll"
    options = {"analysisDepth": "il", "includeNonPublic": True, "projection": "full", "maxItems": 1000}
    keys = lookup("find_references_to", "JsonSerializerOptions", "dedupeKey", assemblyPath=path, **options)
    assert len(set(keys)) == len(keys) > 500


@pytest.mark.parametrize(
    ("tool", "type_name", "cause"),
    [
        ("find_implementations_of", "IHandlr", "Similar names: IHandler"),
        ("find_implementations_of", "IHandler<string>", "additionalAssemblies"),
        ("find_references_to", "Ledger.Save", "find_callers"),
        ("find_methods_returning", "Task<Ledgr>", "No type named 'Ledgr'"),
        ("find_methods_returning", "Voucher", "includeNonPublic"),
        ("find_references_to", "Audit", "analysisDepth=il"),
        ("find_extension_methods_for", "Payment", "additionalAssemblies"),
    ],
)
def test_an_empty_page_gives_its_cause(server, calls, tool, type_name, cause):
    data = server.data(tool, assemblyPath=calls, typeName=type_name)
    assert data["total"] == 0
    assert cause in data["note"]


@pytest.mark.parametrize("tool", ["find_methods_returning", "find_extension_methods_for", "find_references_to"])
def test_odd_type_names_give_an_empty_page_or_a_clear_error(server, calls, tool):
    for name in (
        " ",
        "?",
        "[]",
        "()",
        "<",
        ">",
        "<>",
        "List<<>",
        "a.",
        "\0",
        "T",
        "List<" * 200 + ">" * 200,
        "[]" * 500,
    ):
        reply = server.call(tool, assemblyPath=calls, typeName=name)
        assert reply.get("code") == "InvalidArgument" or reply["data"]["total"] == 0, name
    server.error("find_references_to", "InvalidAnalysisDepth", assemblyPath=calls, typeName="Audit", analysisDepth="x")


@pytest.mark.parametrize(
    ("tool", "type_name", "hinted"),
    [
        ("find_implementations_of", "ControllerBase", ["find_endpoints"]),
        ("find_implementations_of", "IRequestHandler<,>", ["find_handlers"]),
        ("find_extension_methods_for", "IServiceCollection", ["find_service_registrations"]),
        ("find_references_to", "ShopContext", ["find_ef_entities"]),
        ("find_references_to", "string", []),
    ],
)
def test_a_framework_type_brings_a_hint(server, tool, type_name, hinted):
    reply = server.call(tool, assemblyPath=built_dll("WebShop"), typeName=type_name)
    assert [(each["tool"], each["group"]) for each in reply.get("hints", [])] == [(n, "frameworks") for n in hinted]


def test_a_generic_type_that_could_be_constructed_to_fit_is_named(server, calls):
    core = calls.with_name("Calls.Core.dll")
    assert "StoreBase<T>" in server.data("find_implementations_of", assemblyPath=core, typeName="IStore<int>")["note"]
    assert "note" not in server.data("find_implementations_of", assemblyPath=core, typeName="IStore<>")
