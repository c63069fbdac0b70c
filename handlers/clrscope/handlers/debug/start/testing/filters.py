"""The filter language of VSTest, which MSTest and NUnit also take under Microsoft.Testing.Platform."""

import re

from clrscope.handlers.analysis.patterns.tests import TestMethod
from clrscope.handlers.debug.start.testing.choosing import Choice

_MAX_FILTER_CHARS = 8_000
"""Well below what a Windows command line holds."""
_ARGUMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[[^\]]*\]|\{[^}]*\}|\([^)]*\)|[^,])+""")
_LABEL = re.compile(r"^\w+:\s+")


def filter_for(choice: Choice) -> str:
    if choice.row is not None:
        return _row_filter(choice.tests[0], choice.row)
    exact = "|".join(_whole_method(each) for each in choice.tests)
    if len(exact) <= _MAX_FILTER_CHARS:
        return exact
    return "|".join(dict.fromkeys(f"FullyQualifiedName~{_escaped(each.type.name.full)}." for each in choice.tests))


def _whole_method(test: TestMethod) -> str:
    exact = f"FullyQualifiedName={_escaped(test.name)}"
    # NUnit puts a row's arguments in its full name.
    has_rows = test.framework == "nunit" and test.method.parameters
    return f"{exact}|FullyQualifiedName~{_escaped(f'{test.name}(')}" if has_rows else exact


def _row_filter(test: TestMethod, row: str) -> str:
    """Each framework words a row in its own way, and any of those ways is taken."""
    values = [_LABEL.sub("", each.strip()) for each in _ARGUMENT.findall(row)]
    if test.framework == "nunit":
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
