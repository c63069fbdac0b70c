"""Finds members from the name and parameter types that a person or an agent typed."""

import re
from collections.abc import Sequence

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.metadata.typesigs import TypeName, without_ref
from clrscope.handlers.types.csharp.declarations import short_signature
from clrscope.handlers.types.csharp.operators import CONVERSIONS, operator_name
from clrscope.handlers.types.csharp.type_text import KEYWORDS, full_name, split_arity, type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.docs.ids import doc_id
from clrscope.handlers.types.lookup import TypeQuery
from clrscope.handlers.types.members import Member, MethodDef, PropertyDef, parameters_of
from clrscope.handlers.types.parameters import Parameter
from clrscope.handlers.types.surface import TOP_LEVEL_STATEMENTS

_MAX_OVERLOADS_LISTED = 60
_WITH_PARAMETERS = re.compile(r"([^(]+)\((.+)\)", re.DOTALL)
_QUALIFIED = re.compile(r"(.*[^.])\.(\.?[^.]+)")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?""")
_KEYWORD_BY_NAME = {name.removeprefix("System.").lower(): keyword for name, keyword in KEYWORDS.items()}
_KEYWORD_BY_NAME |= {"intptr": "nint", "uintptr": "nuint", "dynamic": "object"}


def constructor_names(owner: TypeName) -> tuple[str, ...]:
    return ".ctor", "#ctor", "ctor", "constructor", split_arity(owner.path[-1])[0]


def _names(member: Member) -> tuple[str, ...]:
    """Its metadata name, then the other ways to say it."""
    if member.name == ".ctor":
        return constructor_names(member.declaring_type.name)
    if isinstance(member, PropertyDef) and member.is_indexer:
        return member.name, "this", "this[]"
    if member.name == TOP_LEVEL_STATEMENTS:
        return member.name, "Main"
    if isinstance(member, MethodDef) and member.name in CONVERSIONS:
        keywords = f"{CONVERSIONS[member.name]} {operator_name(member.name)}"
        return member.name, keywords, f"{keywords} {type_text(member.result.type)}"
    if member.name.startswith("op_") and (operator := operator_name(member.name)):
        return member.name, operator, operator.replace(" ", "", 1)
    # `Dispose` and `IDisposable.Dispose` both name the explicit `System.IDisposable.Dispose`.
    parts = re.sub("<.*>", "", member.name).split(".") if "." in member.name[1:] else []
    return member.name, *(".".join(parts[-count:]) for count in (2, 1) if parts)


def members_named(
    definition: TypeDef, candidates: Sequence[Member], name: str, *, case_sensitive: bool = False, what: str = "member"
) -> list[Member]:
    """Every overload among `candidates`. The exact name wins over another spelling or case."""
    wanted = name.strip()
    bare = re.sub(r"(?<=\w)(<.*>|``?[0-9]+)?(\(\))?$", "", wanted)
    found = [member for member in candidates if member.name in (wanted, bare)]
    found = found or [member for member in candidates if not {wanted, bare}.isdisjoint(_names(member))]
    if not found and wanted[1:2] == ":":
        found = [member for member in candidates if doc_id(member) == wanted]
    if not found and not case_sensitive:
        found = [member for member in candidates if bare.lower() in map(str.lower, _names(member))]
    if not found:
        close = nearest(bare, (member.name for member in candidates))
        raise ToolError(
            ErrorCode.MEMBER_NOT_FOUND,
            f"{full_name(definition.signature)} has no {what} named '{name}'.",
            suggestion=None if close else "List its members with get_type_members, or use search_members.",
            recommended_params={"candidates": close} if close else None,
        )
    return found


def split_member_text(owner: TypeName, text: str, parameter_types: str | None) -> tuple[str, str | None]:
    """`Order.Add(int)` gives `Add` and `int`. Parameter types that were given apart win. A doc id stays whole."""
    if text[1:2] == ":":
        return text, parameter_types
    if call := _WITH_PARAMETERS.fullmatch(text):
        text, parameter_types = call[1].strip(), call[2] if parameter_types is None else parameter_types
    qualified = _QUALIFIED.fullmatch(text)
    return qualified[2] if qualified and TypeQuery.parse(qualified[1]).matches(owner) else text, parameter_types


def split_parameters(text: str) -> list[str]:
    """A pasted signature has default values, and a doc id has braces."""
    plain = _QUOTED.sub("", text).translate(str.maketrans("{}", "<>"))
    return [each.partition("=")[0].rstrip() for each in split_types(plain)]


def split_types(text: str) -> list[str]:
    """Splits on the commas that are outside all brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<([") - (character in ">)]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts] if text.strip() else []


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
