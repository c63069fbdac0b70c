"""Which resource strings and literals a message could have been made from."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.blobs import BlobReader, MalformedError, decode_utf16
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.resources import holds_strings, resource_bytes, resource_rows, resource_strings

_MAX_TEXT_CHARS = 4_000
_ANCHOR_CHARS = 12
_SHORTEST_EXCERPT = 10
# `{0}`, `{0,-8:N2}`, a logger's `{OrderId}`, or the `%1` of the runtime's own messages.
_HOLE = re.compile(r"(?<!\{)\{[@$]?\w{1,60}(?:, ?-?[0-9]+)?(?::[^{}]{0,40})?\}|%[0-9s]")
# In source code: a quote, an escape, or a brace, which may be a hole's or a block's.
_END_OF_FIXED_TEXT = re.compile(r'["{}]|\\.')
_QUOTES = str.maketrans('"`\u2018\u2019\u201c\u201d', "'" * 6)


def folded(text: str) -> str:
    """Without what logs and people change: letter case, the kind of quote, and runs of white space."""
    return " ".join(text.lower().translate(_QUOTES).split())


class Text(NamedTuple):
    pieces: tuple[str, ...]
    """Folded: what stands between its holes."""
    anchor: str
    """A message that was made from it holds this, or `pieces[0]`'s start."""
    key: str | None
    """A resource's. None for a literal."""
    offset: int
    """A literal's place in the user-string heap."""


class Fit(NamedTuple):
    text: Text
    spans: list[tuple[int, int]]
    """The parts of the message that the text accounts for."""
    missing: int
    """Characters of the text that the message lacks."""


def texts_of(module: Module) -> list[Text]:
    found = []
    for written, key, offset in _written(module):
        pieces = (folded(each).replace("{{", "{").replace("}}", "}") for each in _HOLE.split(written[:_MAX_TEXT_CHARS]))
        if kept := tuple(filter(None, pieces)):
            found.append(Text(kept, max(kept, key=len)[:_ANCHOR_CHARS], key, offset))
    return found


def texts_in_source(line: str) -> list[Text]:
    """The line is not parsed, as a raw string may have begun above it. The code between its strings fits no message."""
    pieces = filter(None, map(folded, _END_OF_FIXED_TEXT.split(line[:_MAX_TEXT_CHARS])))
    return [Text((piece,), piece[:_ANCHOR_CHARS], None, 0) for piece in pieces]


def _written(module: Module) -> Iterator[tuple[str, str | None, int]]:
    for name, row in resource_rows(module).items():
        with falling_back(MalformedError):
            entries = resource_strings(resource_bytes(module, row)) if holds_strings(name) else ()
            yield from ((value, key, 0) for key, value in entries)
    reader = BlobReader(module.heaps.user_strings, 1)
    with falling_back(MalformedError):
        while reader.remaining > 0:
            offset = reader.position
            yield decode_utf16(reader.take(reader.unsigned())), None, offset


def original_text(module: Module, text: Text) -> str:
    if text.key is None:
        return module.heaps.user_string(text.offset)
    return next(written for written, key, _ in _written(module) if key == text.key)


def fits(texts: Iterable[Text], message: str) -> Iterator[Fit]:
    """`message` is folded. It may be the whole of what was printed, more than that, or a part."""
    excerpt = message.rstrip(".… ") if len(message) >= _SHORTEST_EXCERPT else "\n"  # No folded text has one.
    for text in texts:
        first = text.pieces[0]
        if excerpt in "\0".join(text.pieces):
            yield Fit(text, [(0, len(message))], max(sum(map(len, text.pieces)) - len(message), 0))
        elif (text.anchor in message or first[:_ANCHOR_CHARS] in message) and (fit := _fit(text, message, excerpt)):
            yield fit


def _fit(text: Text, message: str, excerpt: str) -> Fit | None:
    spans: list[tuple[int, int]] = []
    position = missing = 0
    for piece in text.pieces:
        start, length = message.find(piece.removesuffix("."), position), len(piece)
        if start < 0:  # The message may have been cut short, or pasted from its middle.
            start = excerpt.rfind(piece[:_ANCHOR_CHARS], position)
            is_cut = start >= 0 and piece.startswith(excerpt[start:])
            overlap = 0 if spans else len(piece) - piece.rfind(message[:_ANCHOR_CHARS])
            is_tail = 0 < overlap <= len(piece) and message.startswith(piece[-overlap:])
            start, length = (start, len(excerpt) - start) if is_cut else (0, overlap * is_tail)
        missing += len(piece) - length
        if length:
            position = min(start + length, len(message))
            spans.append((start, position))
            position -= piece.endswith(".")
    return Fit(text, spans, missing) if spans else None


def covered(found: Iterable[Fit]) -> int:
    """How many characters of the message they account for together."""
    return len({position for fit in found for start, end in fit.spans for position in range(start, end)})


def score(found: list[Fit]) -> float:
    """What the message lacks counts for little, as people paste a part."""
    matched = covered(found)
    return matched - min(sum(fit.missing for fit in found) / 4, matched / 20)
