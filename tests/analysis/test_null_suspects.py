"""The dereferences of a statement, with no debugger to read values. tests/debug/test_nulls.py has one."""

import pytest

from clrscope.handlers.analysis.nulls.effects import Effects
from clrscope.handlers.analysis.nulls.suspects import Statement
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.types.references import methods_named
from clrscope.handlers.types.scope import Scope
from tests.support.builds import built_dll


def return_statement(name):
    assembly = Scope(built_dll("Depot"), (), open_module).primary
    (method,) = methods_named(assembly.own_type("Depot.Nulls"), name)
    pdb = assembly.symbols.pdb
    *_, statement, _brace = (each for each in pdb.sequence_points(method.row) if not each.is_hidden)
    return Statement(method, pdb, statement, Effects([assembly]))


@pytest.mark.parametrize(
    ("name", "values", "suspects"),
    [
        ("Chain", {}, ["person", "person.Boss", "person.Boss.Boss", "person.Boss.Boss.Name"]),
        ("Chain", {"person": "other", "person.Boss": "null"}, ["person.Boss"]),
        ("Guarded", {}, ["used"]),
        ("FirstOfTwo", {"first": "null", "second": "null"}, ["first"]),
        ("FirstOfTwo", {"first": "other", "second": "other"}, []),
        ("BeforeCall", {"person": "other", "person.Boss": "null"}, ["person.Boss"]),
        ("Changed", {"person": "other", "person.Boss": "null", "other": "null"}, ["person.Boss", "other"]),
    ],
)
def test_values_rule_dereferences_out(name, values, suspects):
    statement = return_statement(name)
    readings = {each: values[each.text] for each in statement.subjects if each.text in values}
    assert statement.verdict(readings).suspects == suspects
