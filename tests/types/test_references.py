"""Binding of member references, where the answer turns on one detail."""

import pytest

from clrscope.handlers.analysis.search.inheritance import implementations_of
from clrscope.handlers.metadata.cross_references import member_references_named
from clrscope.handlers.types.references import MemberReference, methods_named
from tests.support.assemblies import open_assembly


def references(assembly, name):
    return [MemberReference(assembly, token) for token in member_references_named(assembly.module, [name])]


@pytest.mark.parametrize(("member", "modifier"), [("set_Size", b"IsExternalInit"), ("Flag", b"IsVolatile")])
def test_a_member_with_another_required_modifier_is_another_member(calls, calls_copy, member, modifier):
    assert [each.definition.name for each in references(open_assembly(calls), member)] == [member]
    core = calls_copy.with_name("Calls.Core.dll")
    core.write_bytes(core.read_bytes().replace(modifier, modifier.upper()))
    assert [each.definition for each in references(open_assembly(calls_copy), member)] == [None]


def test_a_method_is_found_in_a_base_class_but_a_constructor_is_not(calls):
    assembly = open_assembly(calls)
    voucher, derived = assembly.own_type("Calls.Voucher"), assembly.own_type("Calls.Derived")
    (redeem,) = methods_named(voucher, "Redeem")
    assert MemberReference(assembly, redeem.token).find_in(derived) == redeem
    (of_exception,) = (each for each in voucher.assembly.resolve(voucher.base_type).methods if takes_text(each))
    assert MemberReference(of_exception.assembly, of_exception.token).find_in(voucher) is None


def takes_text(method):
    return method.name == ".ctor" and [each.name for each in method.parameters] == ["message"]


@pytest.mark.parametrize(
    ("owner", "name", "expected"),
    [
        ("IStore`1", "Save", {"Calls.Ledger", "Calls.Core.StoreBase`1"}),  # Archive inherits the latter's.
        ("StoreBase`1", "Copy", {"Calls.Ledger"}),  # With a covariant return.
        ("IStore`1", "Flush", set()),  # Every type keeps the default.
    ],
)
def test_implementations_of_a_method(calls, owner, name, expected):
    assembly = open_assembly(calls)
    (method,) = methods_named(assembly.scope.find("Calls.Core").own_type(f"Calls.Core.{owner}"), name)
    assert {each.declaring_type.name.full for each in implementations_of(assembly, method)} == expected
