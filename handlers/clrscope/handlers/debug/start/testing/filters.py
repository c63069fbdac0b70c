"""The filter language of VSTest, which MSTest and NUnit also take under Microsoft.Testing.Platform."""

import re

from clrscope.handlers.analysis.patterns.tests import TestMethod
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.start.testing.choosing import Choice
from clrscope.handlers.types.definitions import TypeDef

_MAX_FILTER_CHARS = 8_000
"""Well below what a Windows command line holds."""
_ARGUMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[[^\]]*\]|\{[^}]*\}|\([^)]*\)|[^,])+""")
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')
_LABEL = re.compile(r"^\w+:\s+")


def filter_for(choice: Choice) -> str:
    if choice.row is not None:
        return _row_filter(choice.tests[0], choice.row)
    exact = "|".join(_whole_method(each) for each in choice.tests)
    if len(exact) <= _MAX_FILTER_CHARS:
        return exact
    return "|".join(dict.fromkeys(f"FullyQualifiedName~{_escaped(each.type.name.full)}." for each in choice.tests))


def _whole_method(test: TestMethod) -> str:
    if test.framework == "nunit" and _has_variants(test.type):  # Their arguments are in the full name.
        return (
            f"(FullyQualifiedName~{_escaped(test.type.name.full.partition('`')[0])}&Name={_escaped(test.method.name)})"
        )
    return f"FullyQualifiedName={_escaped(test.name)}"


def _has_variants(fixture: TypeDef) -> bool:
    return bool(fixture.type_parameters) or any(each.name == ".ctor" and each.parameters for each in fixture.methods)


def _row_filter(test: TestMethod, row: str) -> str:
    """Each framework words a row in its own way, and any of those ways is taken."""
    values = [_LABEL.sub("", each.strip()) for each in _ARGUMENT.findall(row)]
    values = [each.title() if each in ("true", "false") else each for each in values]
    if test.framework == "nunit":
        # Its adapter looks for the closing parenthesis until it runs out of memory.
        if (bare := _STRING.sub("", row)).count("(") != bare.count(")") or '"' in bare:
            message = f"NUnit cannot pick the row ({row}), which has an unpaired parenthesis or quote."
            raise ToolError(ErrorCode.INVALID_ARGUMENT, message, suggestion="Leave out the row, to run them all.")
        return f"FullyQualifiedName={_escaped(test.name + _listed(values, ','))}"
    method = f"FullyQualifiedName={_escaped(test.name)}"
    if test.framework == "xunit":
        labelled = [f"{each.name}: {value}" for each, value in zip(test.method.parameters, values, strict=False)]
        return f"{method}&DisplayName~{_escaped(_listed([*labelled, *values[len(labelled) :]], ', '))}"
    unquoted = [each.strip('"') for each in values]  # As MSTest had them before version 3.
    return f"{method}&(Name~{_escaped(_listed(values, ','))}|Name~{_escaped(_listed(unquoted, ','))})"


def _listed(values: list[str], separator: str) -> str:
    return f"({separator.join(values)})"


def _escaped(text: str) -> str:
    return re.sub(r"[\\()&|=!~]", r"\\\g<0>", text)
