"""Types and members whose names and summaries hold some words."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from clrscope.handlers.analysis.search.searching import Holder, Search
from clrscope.handlers.analysis.search.symbol_search import is_usable
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.digests import FRAMEWORK, OWN, Digests, paths_by_tier
from clrscope.handlers.types.docs.files import doc_paths
from clrscope.handlers.types.docs.ids import find_by_doc_id
from clrscope.handlers.types.docs.summaries import Summaries
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners
from clrscope.handlers.types.scope import Scope

_MAX_WORDS = 8
_MAX_SCORED = 1_500
_MAX_FOUND = 20
_MOST_OF_ONE_TYPE = 2
_FILLER = re.compile("a|an|and|api|are|as|by|can|do|for|from|how|i|in|into|is|it|of|on|or|that|the|to|with")
_ENDING = re.compile(r"(?<=\w{4})(?:ing|ion|ed|es|s|e)$")
# What a word is worth in each place of an entry, and then what multiplies the sum.
_IN_ITS_NAME, _IN_ITS_OWNERS_NAME, _IN_ITS_NAMESPACE, _IN_ITS_SUMMARY, _AS_TYPED = 0.6, 0.45, 0.4, 0.4, 0.3
_IS_A_TYPE, _IS_NEAR, _ONLY_SUPPORTS = 1.2, 1.15, 0.6
_SUPPORTING = ("options", "extensions", "exception", "eventargs", "attribute", "settings", "defaults", "collection")


def documented_symbols(search: Search, scope: Scope, digests: Digests, words: list[str]) -> list[Holder]:
    """The best few of those that hold the most of the words, which must be more than half."""
    kept = [word.lower() for word in words if len(word) > 1 and not _FILLER.fullmatch(word.lower())][:_MAX_WORDS]
    typed = {_ENDING.sub("", word): re.compile(rf"\b{re.escape(word)}s?\b") for word in kept}
    stems = list(typed)
    files = list(_files(search, scope, digests))
    hits = [[file.positions_with(stem.encode()) for stem in stems] for _, _, file in files]
    total = sum(len(file.ids) for _, _, file in files)
    weights = [math.log(2 + total / (1 + sum(len(each[i]) for each in hits))) for i in range(len(stems))]
    counts = [Counter(position for positions in each for position in positions) for each in hits]
    most = max((max(each.values(), default=0) for each in counts), default=0)
    if most * 2 <= len(stems):
        return []
    entries = [
        (file.ids[position], path, tier, file)
        for (path, tier, file), count in zip(files, counts, strict=True)
        for position, held in count.items()
        if held == most
    ]

    def score(entry: tuple[str, Path, int, Summaries]) -> float:
        doc_id, _, tier, file = entry
        *outer, name = doc_id[2:].partition("(")[0].lower().split(".")
        owner = outer.pop() if outer and doc_id[0] != "T" else ""
        namespace, summary = ".".join(outer), file.markup[doc_id].lower()
        points = sum(
            weight
            * (
                (_IN_ITS_NAME if stem in name else _IN_ITS_OWNERS_NAME * (stem in owner))
                + _IN_ITS_NAMESPACE * (stem in namespace)
                + _IN_ITS_SUMMARY * (stem in summary)
                + _AS_TYPED * bool(typed[stem].search(summary))
            )
            for stem, weight in zip(stems, weights, strict=True)
        )
        points *= _IS_A_TYPE if doc_id[0] == "T" else 1
        points *= _IS_NEAR if tier != FRAMEWORK or namespace.startswith("system") else 1
        points *= _ONLY_SUPPORTS if name.endswith(_SUPPORTING) or doc_id[0] == "F" else 1
        return points / (1 + len(name + owner) / 100 + len(outer) / 30 + len(summary) / 2000)

    shortest = heapq.nsmallest(_MAX_SCORED, entries, key=lambda entry: (entry[0][0] != "T", entry[0].find("(")))
    ranked = ((doc_id, path) for doc_id, path, *_ in sorted(shortest, key=score, reverse=True))
    return sorted(_entities(scope, ranked), key=_is_second_choice)


def _is_second_choice(entity: Holder) -> bool:
    return bool(obsolete_mark_with_owners(entity)) or (isinstance(entity, TypeDef) and entity.kind is TypeKind.ENUM)


def _files(search: Search, scope: Scope, digests: Digests) -> Iterator[tuple[Path, int, Summaries]]:
    tiers = paths_by_tier(scope)
    for path in search.monitor.track(list(tiers), lambda each: each.name):
        with falling_back(ToolError):
            beside = path.with_suffix(".xml")
            is_runtime = path.parent.parent.parent.name == "shared"
            is_beside = tiers[path] != OWN and not is_runtime  # Spares opening hundreds of assemblies.
            found = beside if is_beside else next(doc_paths(scope.open(path)), None)
            if found and (file := digests.of_file(found, scope.watch, Summaries)):
                yield path, tiers[path], file


def _entities(scope: Scope, ranked: Iterator[tuple[str, Path]]) -> list[Holder]:
    found: dict[str, Holder] = {}
    by_type: Counter[str] = Counter()
    for doc_id, path in ranked:
        name = re.split(r"\(|``", doc_id[2:])[0]
        owner = name if doc_id[0] == "T" else name.rpartition(".")[0]
        if name not in found and by_type[owner] < _MOST_OF_ONE_TYPE and not name.endswith("#ctor"):
            with falling_back(ToolError):
                if (entity := find_by_doc_id(scope.open(path), doc_id)) and is_usable(entity):
                    found[name] = entity
                    by_type[owner] += 1
        if len(found) == _MAX_FOUND:
            break
    return list(found.values())
