"""A message's text in the sources that no build holds."""

import re
from typing import NamedTuple

from clrscope.handlers.analysis.messages.origins import is_enough, is_whole, traced_text
from clrscope.handlers.analysis.messages.texts import fits, score, texts_in_source
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.source_text import SourceLine, matching_lines, unbuilt_files
from clrscope.handlers.types.scope import Scope

_MAX_WORD_PAIRS = 40


class WrittenMessage(NamedTuple):
    line: SourceLine
    score: float
    is_whole: bool


def unbuilt_messages(message: str, scope: Scope, call: Call) -> list[WrittenMessage]:
    wanted = traced_text(message)
    pairs = re.findall(r"(?=\b(\w+\W{0,3} \W{0,3}\w+))", wanted)[:_MAX_WORD_PAIRS]

    def lines_with_a_pair(text: str) -> list[str]:
        lowered = text.lower()
        present = [pair for pair in pairs if pair in lowered]
        lines = text.split("\n") if present else ()
        return [line if any(pair in line.lower() for pair in present) else "" for line in lines]

    lines = matching_lines(unbuilt_files(scope, call), " ", call, lines_with_a_pair)
    fitted = ((line, list(fits(texts_in_source(line.text), wanted))) for line in lines)
    enough = ((line, parts) for line, parts in fitted if is_enough(parts, wanted))
    found = (WrittenMessage(line, score(parts), is_whole(parts, wanted)) for line, parts in enough)
    return sorted(found, key=lambda each: -each.score)
