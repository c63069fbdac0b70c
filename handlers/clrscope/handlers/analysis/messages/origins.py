"""The methods that use a message's text, in projects, packages and framework."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from clrscope.handlers.analysis.il.sites import Site, sites_of_members, sites_of_tokens
from clrscope.handlers.analysis.il.user_code import user_method
from clrscope.handlers.analysis.messages.texts import Fit, covered, fits, folded, score, texts_of
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.bodies import read_body
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.operands import USER_STRING, Operands
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.typesigs import STRING, NamedType, is_named
from clrscope.handlers.resolve.lookup import is_own
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.digests import OWN, Digests, paths_by_tier
from clrscope.handlers.types.members import FieldDef, MethodDef
from clrscope.handlers.types.scope import Scope

MAX_MESSAGE_CHARS = 2_000
_MAX_ASSEMBLIES = 16
_MAX_FORWARDING_BYTES = 24
_SHORTEST_SEED = 8
"""In a library, shorter literals count only beside a longer one."""
NEARLY_AS_GOOD = 0.92
_LEAST_SHARE, _ENOUGH_CHARS = 0.3, 24
_PARAMETER = re.compile(r" \(Parameter '([^']*)'\)|\s*Parameter name: (\w+)")
_ADDED_BY_THE_EXCEPTION = re.compile(rf"{_PARAMETER.pattern}|\s*Actual value was .*")


class Origin(NamedTuple):
    assembly: Assembly
    tier: int
    fits: list[Fit]
    """One resource, or the literals that one method puts together."""
    sites: list[Site]
    """Empty if no code uses the text."""
    score: float
    is_whole: bool
    """False if it accounts for too little of the message to be sure."""


def traced_text(message: str) -> str:
    return folded(_ADDED_BY_THE_EXCEPTION.sub("", message[:MAX_MESSAGE_CHARS]) or message)


def origins_of(search: Search, scope: Scope, digests: Digests, message: str) -> list[Origin]:
    """The best, and those that are nearly as good. The user's own come first."""
    wanted = traced_text(message)
    tiers, candidates = paths_by_tier(scope), []
    for path in search.monitor.track(list(tiers), lambda each: each.name):
        found = list(fits(digests.of_module(scope, path, texts_of) or (), wanted))
        shortest = min(3 if tiers[path] == OWN else _SHORTEST_SEED, len(wanted))
        if seeds := [fit for fit in found if covered([fit]) >= shortest]:
            literals = [fit for fit in seeds if not fit.text.key and not fit.missing and " " in fit.text.pieces[0]]
            hope = max(*(score([fit]) for fit in seeds), covered(literals))
            candidates.append((hope, path, found, seeds))
    origins: list[Origin] = []
    candidates.sort(key=lambda each: (tiers[each[1]] != OWN, -each[0]))
    opened = 0
    for hope, path, found, seeds in candidates:
        best = max((each.score for each in origins), default=0)
        is_hopeful = hope >= max(best * NEARLY_AS_GOOD, _least(wanted) / 2) and opened < _MAX_ASSEMBLIES
        if tiers[path] == OWN or is_hopeful:
            opened += tiers[path] != OWN
            with search.surviving(assembly := scope.open(path)):
                origins += _origins_in(assembly, tiers[path], found, seeds, wanted)
    origins = [each for each in origins if each.is_whole or _is_a_phrase(each, wanted)]
    best = max((each.score for each in origins), default=0)
    good = [each for each in origins if each.score >= best * NEARLY_AS_GOOD]
    complete = [each for each in good if each.sites and covered(each.fits) == len(wanted) and not _lacks(each)]
    referenced = {each.name for own in scope.assemblies if is_own(own) for each in own.module.references}

    def order(origin: Origin) -> tuple[object, ...]:
        name = origin.assembly.name
        distance = 0 if name in known.CORE_LIBRARIES else 1 if name in referenced else 2
        return not origin.sites, origin.tier, -round(origin.score / best, 1), distance, name.count("."), len(name)

    return sorted(complete or good, key=order)


def parameter_checks(scope: Scope, message: str) -> list[Site]:
    """Where the user's code loads the name that an ArgumentException reports, as `nameof` and ThrowIfNull do."""
    named = _PARAMETER.search(message[:MAX_MESSAGE_CHARS])
    own = filter(is_own, scope.assemblies)
    return [site for each in own for site in _literal_sites(each, named[1] or named[2])] if named else []


def _is_a_phrase(origin: Origin, message: str) -> bool:
    """One word in common is chance: most words are the name of some parameter."""
    return any(" " in message[start:end].strip() for fit in origin.fits for start, end in fit.spans)


def _lacks(origin: Origin) -> bool:
    return any(fit.missing for fit in origin.fits)


def _least(message: str) -> float:
    return min(_LEAST_SHARE * len(message), _ENOUGH_CHARS)


def is_enough(parts: list[Fit], message: str) -> bool:
    return bool(parts) and covered(parts) >= _least(message)


def is_whole(parts: list[Fit], message: str) -> bool:
    spans = sorted(span for fit in parts for span in fit.spans)
    is_framed = spans[0][0] == 0 or spans[-1][1] >= len(message) - 1
    is_exact = is_framed and not any(fit.missing for fit in parts) and is_enough(parts, message)
    return is_exact or covered(parts) >= 0.8 * len(message)


def _origins_in(assembly: Assembly, tier: int, found: list[Fit], seeds: list[Fit], message: str) -> Iterator[Origin]:
    def origin(parts: list[Fit], sites: list[Site]) -> Origin:
        return Origin(assembly, tier, parts, sites, score(parts), is_whole(parts, message))

    resources = [fit for fit in seeds if fit.text.key and covered([fit]) >= _least(message) / 2]
    best = max((score([fit]) for fit in resources), default=0)
    for fit in (fit for fit in resources if score([fit]) >= best * NEARLY_AS_GOOD):
        yield origin([fit], _resource_sites(assembly, fit.text.key or ""))
    literals = {USER_STRING << 24 | fit.text.offset: fit for fit in found if not fit.text.key}
    seeded = {USER_STRING << 24 | fit.text.offset for fit in seeds if not fit.text.key}
    by_method: dict[int, list[Site]] = defaultdict(list)
    for site in sites_of_tokens(assembly, literals) if seeded else ():
        by_method[site.method_row].append(site)
    for sites in by_method.values():
        if tokens := [site.token for site in sites if site.token in seeded]:
            main = max((literals[token] for token in tokens), key=lambda fit: score([fit]))
            parts = _joined_with(main, [literals[site.token] for site in sites])
            if covered(parts) >= _least(message) / 2:
                at = [site for site in sites if literals[site.token] is main]
                yield origin(parts, _beyond_fields(at))


def _joined_with(main: Fit, others: list[Fit]) -> list[Fit]:
    """An interpolation or a concatenation loads its other pieces just before and after, in the message's order."""
    index = others.index(main)
    parts = [main]
    for fit in reversed(others[:index]):
        if fit.missing or len(fit.spans) > 1 or fit.spans[0][1] > parts[0].spans[0][0]:
            continue
        parts.insert(0, fit)
    parts += [fit for fit in others[index + 1 :] if not fit.missing and fit.spans[0][0] >= main.spans[-1][1]]
    return parts


def _literal_offsets(module: Module) -> dict[str, int]:
    return {module.heaps.user_string(text.offset): text.offset for text in texts_of(module) if not text.key}


def _literal_sites(assembly: Assembly, text: str) -> list[Site]:
    offset = assembly.module.derived(_literal_offsets).get(text)
    return sites_of_tokens(assembly, [USER_STRING << 24 | offset]) if offset else []


def _resource_sites(assembly: Assembly, key: str) -> list[Site]:
    """Past the generated accessors, such as `SR.NoElements` and `Resources.FormatNoService(...)`."""
    pending = _literal_sites(assembly, key)
    found: list[Site] = []
    seen: set[MethodDef] = set()
    for site in pending:  # Grows as it is read.
        method = site.method
        if method in seen or len(seen) > MAX_NESTING * 10:
            continue
        if _is_accessor(method):
            seen.add(method)
            pending += (callers := uses_of(method))
            is_api = not callers and method.declaring_type.is_public and not _has_manager(method.declaring_type)
            found += [site] if is_api else []
        else:
            found += _chosen_by_enum(method, key) or [site]
    return _beyond_fields(found)


def uses_of(member: MethodDef | FieldDef) -> list[Site]:
    """In its own assembly, and for the user's code in all of theirs."""
    home = member.assembly
    assemblies = [each for each in home.scope.assemblies if is_own(each)] if is_own(home) else [home]
    return [site for assembly in assemblies for site in sites_of_members(assembly, [member])]


def _is_accessor(method: MethodDef) -> bool:
    """It only hands the text on: it is tiny, or it sits with the resource manager."""
    if not method.is_static or method.raw_signature.return_type != STRING:
        return False
    if (body := read_body(method.module, method.row)) and len(body.code) <= _MAX_FORWARDING_BYTES:
        return True
    return _has_manager(method.declaring_type)


def _has_manager(owner: TypeDef) -> bool:
    return any(is_named(each.raw_type, "System.Resources.ResourceManager") for each in owner.fields)


def _chosen_by_enum(method: MethodDef, key: str) -> list[Site]:
    """A throw helper may pick its text by an enum whose names are the keys. These calls pass that value."""
    enums = (method.assembly.resolve(each) for each in method.raw_signature.parameters)
    for enum in (each for each in enums if each and each.kind is TypeKind.ENUM):
        for field in enum.members_called(TableId.Field, key):
            if isinstance(field, FieldDef) and field.constant:
                return [
                    site for site in _calls_taking(method.declaring_type, enum) if _passes(site, field.constant.value)
                ]
    return []


def _calls_taking(helper: TypeDef, enum: TypeDef) -> list[Site]:
    def ends_with_it(method: MethodDef) -> bool:
        last = method.raw_signature.parameters[-1:]
        return any(isinstance(each, NamedType) and each.name == enum.name for each in last)

    return sites_of_members(helper.assembly, [each for each in helper.methods if ends_with_it(each)])


def _passes(site: Site, value: object) -> bool:
    body = read_body(site.assembly.module, site.method_row)
    pairs = pairwise(body.instructions() if body else ())
    before = next((first for first, second in pairs if second.offset == site.offset), None)
    return bool(before and before.opcode.name.startswith("ldc.i4") and before.operand == value)


def _beyond_fields(sites: list[Site]) -> list[Site]:
    """A static constructor only stores the text, or a logger that is made from it. What matters is who reads that."""
    found = []
    for site in sites:
        readers = []
        if user_method(site.method).name == ".cctor":
            later = (use for use in Operands(site.assembly.module, [site.method_row]) if use.offset > site.offset)
            store = next((Site(site.assembly, *use) for use in later if use.opcode.name == "stsfld"), None)
            field = store.member.definition if store else None
            readers = [each for each in uses_of(field) if each.opcode.name != "stsfld"] if field else []
        found += readers or [site]
    return found
