"""The doc comment of a type or member, with `inheritdoc` resolved."""

import copy
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from clrscope.handlers.base import log
from clrscope.handlers.metadata.typesigs import GenericParameter, substitute
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.docs.files import doc_files
from clrscope.handlers.types.docs.ids import doc_id, find_by_doc_id
from clrscope.handlers.types.hierarchy import supertypes
from clrscope.handlers.types.members import Member, parameters_of
from clrscope.handlers.types.overrides import inherited_declarations

Documented = TypeDef | Member

_MAX_HOPS = 8
_MAX_LOOKUPS = 200


class Comment(NamedTuple):
    element: Element
    inherited_from: str | None = None


def comment_of(entity: Documented) -> Comment | None:
    """An override or implementation with no comment has that of the member above it, as in an editor."""
    return _Resolver().comment(entity, 0)


def _entry(assembly: Assembly, wanted: str, type_id: str | None) -> Element | None:
    return next((entry for file in doc_files(assembly, type_id) if (entry := file.entry(wanted)) is not None), None)


class _Resolver:
    def __init__(self) -> None:
        self._lookups = 0

    def comment(self, entity: Documented, hops: int) -> Comment | None:
        self._lookups += 1
        if hops > _MAX_HOPS or self._lookups > _MAX_LOOKUPS:
            return None
        owner = entity if isinstance(entity, TypeDef) else entity.declaring_type
        element = _entry(entity.assembly, doc_id(entity), doc_id(owner))
        if element is None:
            return self._inherited(entity, None, hops, renames=True) if isinstance(entity, Member) else None
        origin = None
        for section in (element, *element):
            for marker in element.findall("inheritdoc") if section is element else section.findall(".//inheritdoc"):
                cref, has_path = marker.get("cref"), "@name" in marker.get("path", "")
                if source := self._inherited(entity, cref, hops, renames=not (cref or has_path)):
                    origin = origin or source.inherited_from
                    _fill(element, section, marker, source.element, entity)
                elif section is element and len(element) == 1:
                    return None
        return Comment(element, origin)

    def _inherited(self, entity: Documented, cref: str | None, hops: int, *, renames: bool) -> Comment | None:
        for source in _sources(entity, cref):
            if found := self.comment(source, hops + 1):
                _adapt(found.element, source, entity, by_position=renames)
                return Comment(found.element, found.inherited_from or doc_id(source))
        return None


def _sources(entity: Documented, cref: str | None) -> Iterator[Documented]:
    if cref:
        yield from filter(None, [find_by_doc_id(entity.assembly, cref)])
    elif isinstance(entity, Member):
        yield from inherited_declarations(entity)
    else:
        # System.Object's summary would say nothing about the type.
        above = (each.definition for each in supertypes(entity))
        yield from (each for each in above if each and not re.fullmatch(r"System\.(Object|ValueType)", each.name.full))


def _adapt(element: Element, source: Documented, heir: Documented, *, by_position: bool) -> None:
    """Renames parameters and type parameters to what they are in the heir."""
    if not (isinstance(source, Member) and isinstance(heir, Member)):
        return
    pairs = zip(parameters_of(source), parameters_of(heir), strict=False) if by_position else ()
    names = {theirs.name: ours.name for theirs, ours in pairs}
    arguments = {
        each.name: type_text(substitute(GenericParameter(each.position, False, each.name), source.type_arguments))
        for each in source.declaring_type.type_parameters
    }
    for node in element.iter():
        renames = names if node.tag in ("param", "paramref") else arguments if node.tag == "typeparamref" else {}
        if node.get("name") in renames:
            node.set("name", renames[node.attrib["name"]])


def _key(section: Element) -> tuple[str, str | None]:
    return section.tag, section.get("name") or section.get("cref")


def _fill(comment: Element, section: Element, marker: Element, source: Element, heir: Documented) -> None:
    """At the top, adds the sections that the comment lacks. Inside a section, puts in the source's text."""
    path = marker.get("path") or ""
    if section is not comment:
        same = [each for each in source if _key(each) == _key(section)]
        for each in _chosen(source, path, same) if path else same:
            marker.text = (marker.text or "") + (each.text or "")
            marker.extend(copy.deepcopy(list(each)))
        return
    present = {_key(each) for each in comment}
    own = {parameter.name for parameter in parameters_of(heir)} if isinstance(heir, Member) else None
    for each in _chosen(source, path, [source]) if path else list(source):
        if each.tag == "param" and own is not None and each.get("name") not in own:
            if "@name" not in path:
                continue
            each.tag, each.attrib = "summary", {}  # A property that is described by a constructor's parameter.
        if _key(each) not in present:
            comment.append(each)


def _chosen(source: Element, path: str, context: list[Element]) -> list[Element]:
    """The elements that an XPath names. A relative one starts from `context`."""
    chosen: list[Element] = []
    for part in (re.sub(r"/?(?:node|text)\(\)$", "", each.strip()) for each in path.split("|")):
        excluded = re.findall(r"self::(\w+)", part) if "[not(" in part else []
        steps = part.partition("[not(")[0].replace("/member/", "/", 1)
        starts, steps = ([source], f".{steps}") if steps.startswith("/") else (context, steps or ".")
        try:
            chosen += [each for start in starts for each in start.findall(steps) if each.tag not in excluded]
        except (SyntaxError, TypeError, KeyError):  # ElementTree knows only a part of XPath.
            log.fallbacks.info("The inheritdoc path %r is ignored", path)
            return list(source) if context == [source] else context
    return chosen
