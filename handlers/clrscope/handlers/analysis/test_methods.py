"""The tests of an assembly, by the attributes of xUnit, NUnit, MSTest and TUnit and their subclasses."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import base_chain
from clrscope.handlers.types.members import MethodDef

Framework = Literal["xunit", "nunit", "mstest", "tunit"]

_MSTEST = "Microsoft.VisualStudio.TestTools.UnitTesting"
# Subclasses that the frameworks ship are listed too, since a framework's assembly need not be at hand.
_MARKS: dict[str, Framework] = {
    "Xunit.FactAttribute": "xunit",
    "Xunit.TheoryAttribute": "xunit",
    "NUnit.Framework.TestAttribute": "nunit",
    "NUnit.Framework.TestCaseAttribute": "nunit",
    "NUnit.Framework.TestCaseSourceAttribute": "nunit",
    "NUnit.Framework.TheoryAttribute": "nunit",
    f"{_MSTEST}.TestMethodAttribute": "mstest",
    f"{_MSTEST}.DataTestMethodAttribute": "mstest",
    "TUnit.Core.TestAttribute": "tunit",
}


class TestMethod(NamedTuple):
    type: TypeDef
    """The class that it runs in, which may inherit the method."""
    method: MethodDef
    framework: Framework

    @property
    def name(self) -> str:
        """As runners write it: `Ns.Outer+Inner.Method`."""
        return f"{self.type.name.full}.{self.method.name}"


def framework_of(method: MethodDef) -> Framework | None:
    """None unless it is marked as a test."""
    return next(filter(None, (_mark_of(each.type, method.assembly) for each in method.attributes)), None)


def _mark_of(attribute: NamedType, assembly: Assembly) -> Framework | None:
    name = attribute.name.full
    if name in _MARKS or name.startswith("System."):
        return _MARKS.get(name)
    definition = assembly.resolve(attribute)
    bases = (each.type.name.full for each in (base_chain(definition) if definition else ()))
    return next((_MARKS[each] for each in bases if each in _MARKS), None)


def tests_in(assembly: Assembly) -> list[TestMethod]:
    """An inherited test is listed for each class that can run it."""
    runnable = (
        each for each in assembly.types if not each.is_compiler_made and (each.is_static or not each.is_abstract)
    )
    return [test for each in runnable for test in _tests_of(each)]


def _tests_of(definition: TypeDef) -> Iterator[TestMethod]:
    bases = (each.definition for each in base_chain(definition) if not each.type.name.full.startswith("System."))
    seen = set()
    for owner in (definition, *filter(None, bases)):
        for method in owner.methods:
            if method.name not in seen and (framework := framework_of(method)):
                seen.add(method.name)
                yield TestMethod(definition, method, framework)
