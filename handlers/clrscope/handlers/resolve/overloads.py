"""Picks overloads by the parameter types that were typed."""

import re
from collections.abc import Sequence

from clrscope.generated.errors import ErrorCode
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.metadata.typesigs import without_ref
from clrscope.handlers.resolve.member_text import split_parameters
from clrscope.handlers.types.csharp.declarations import short_signature
from clrscope.handlers.types.csharp.type_text import KEYWORDS, full_name, type_text
from clrscope.handlers.types.members import Member, parameters_of
from clrscope.handlers.types.parameters import Parameter

_MAX_OVERLOADS_LISTED = 60
_KEYWORD_BY_NAME = {name.removeprefix("System.").lower(): keyword for name, keyword in KEYWORDS.items()}
_KEYWORD_BY_NAME |= {"intptr": "nint", "uintptr": "nuint", "dynamic": "object"}


def select_overloads(overloads: Sequence[Member], parameter_types: str | None) -> list[Member]:
    """All of them for None. `ref`, `out`, `in` and `?` may be left off where that is not ambiguous."""
    if parameter_types is None:
        return list(overloads)
    wanted = split_parameters(parameter_types)
    same_count = [member for member in overloads if len(parameters_of(member)) == len(wanted)]
    for is_strict in (True, False):
        found = [
            member
            for member in same_count
            if all(_fits(text, each, is_strict) for text, each in zip(wanted, parameters_of(member), strict=True))
        ]
        if found:
            return found
    raise ToolError(
        ErrorCode.OVERLOAD_NOT_FOUND,
        f"No overload of {overloads[0].name} takes ({', '.join(wanted)}).",
        recommended_params={"overloads": [short_signature(member) for member in overloads[:_MAX_OVERLOADS_LISTED]]},
    )


def _fits(text: str, parameter: Parameter, is_strict: bool) -> bool:
    modifiers, bare = re.findall(r"^((?:(?:this|params|scoped|ref|readonly|out|in)\s+)*)(.*)", text, re.DOTALL)[0]
    is_by_reference = bare.endswith(("&", "@")) or bool({"ref", "out", "in"} & set(modifiers.split()))
    if is_by_reference != bool(parameter.ref_kind) and (is_strict or is_by_reference):
        return False
    declared = without_ref(parameter.type)
    asked = bare.rstrip("&@").removesuffix(f" {parameter.name}")
    spellings = (type_text(declared), full_name(declared))
    if is_strict:
        return asked.replace(" ", "") in (each.replace(" ", "") for each in spellings)
    return loose_spelling(asked) in map(loose_spelling, spellings)


def loose_spelling(text: str) -> str:
    """Without namespaces, tuple names, `?`, spaces or case, and with keywords for the types that have one."""
    text = re.sub(r"(?<=[\w>\]?)])\s+\w+(?=\s*[,)])", "", text.lower())
    text = re.sub(r"\w+[.+]|[\s?]", "", text)
    return re.sub(r"\w+", lambda word: _KEYWORD_BY_NAME.get(word[0], word[0]), text)
