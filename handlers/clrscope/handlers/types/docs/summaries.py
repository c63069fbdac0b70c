"""The summaries of a whole XML doc file, for searching them and for one-line docs."""

import html
import re
from array import array
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import read_file
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.text import decode_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.digests import Digests
from clrscope.handlers.types.docs.comments import Documented, comment_of
from clrscope.handlers.types.docs.files import doc_paths
from clrscope.handlers.types.docs.ids import doc_id
from clrscope.handlers.types.docs.prose import prose

_ENTRY = re.compile(r'<member name="([^"]*)">\s*+<summary>([^<]*+(?:<(?!/summary>|member )[^<]*+)*+)</summary>')
_MARKUP = re.compile(r'<(?:[^<>"]*+"(?:\w:)?(?:\w++\.)*+(\w*+))?[^<>]*+>')
_SHORT_WORD = 2
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=\.) (?=[A-Z])|\n")


class Summaries:
    """Only entries that start with their summary, as nearly all do. `DocFile` reads any."""

    def __init__(self, path: Path) -> None:
        entries = _ENTRY.findall(decode_text(read_file(path)[0]))
        self.markup: dict[str, str] = {html.unescape(name): " ".join(text.split()) for name, text in entries}
        self.ids = list(self.markup)

    @lazy
    def _searched(self) -> tuple[bytes, bytes, "array[int]"]:
        """A line of name and words for each entry, the same in lower case, and where each line ends."""
        lines = "\n".join(f"{name.partition('(')[0]} {text}" for name, text in self.markup.items())
        text = _MARKUP.sub(lambda tag: tag[1] or " ", lines.replace("\r", " ")).encode("utf-8", "replace")
        return text, text.lower(), array("I", accumulate(len(line) + 1 for line in text.split(b"\n")))

    def positions_with(self, word: bytes) -> list[int]:
        """Of the entries in whose name or summary a word starts so. A very short one must be the whole word."""
        text, lowered, ends = self._searched
        found, at = [], lowered.find(word)
        while at >= 0:
            starts = not text[at - 1 : at].isalpha() or text[at : at + 1].isupper()
            after = at + len(word)
            if starts and (len(word) > _SHORT_WORD or not text[after : after + 1].islower()):
                found.append(position := bisect_right(ends, at))
                after = ends[position]
            at = lowered.find(word, after)
        return found


def one_line_doc(entity: Documented, digests: Digests) -> str:
    """The first sentence of its summary, or nothing."""
    owner = entity if isinstance(entity, TypeDef) else entity.declaring_type
    wanted, watch = doc_id(entity), entity.assembly.scope.watch
    with falling_back(ToolError, ParseError):
        files = (digests.of_file(path, watch, Summaries) for path in doc_paths(entity.assembly, doc_id(owner)))
        markup = next((file.markup[wanted] for file in files if file and wanted in file.markup), "")
        if markup and "<inheritdoc" not in markup:
            summary: Element | None = ElementTree.fromstring(f"<summary>{markup}</summary>")
        else:
            summary = comment.element.find("summary") if (comment := comment_of(entity)) else None
        return _SENTENCE_END.split(prose(summary) or "", maxsplit=1)[0]
    return ""
