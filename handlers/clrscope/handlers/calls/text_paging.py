"""Pages of source text."""

from typing import TypedDict

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.paging import start_offset, token_for

MAX_LINE_CHARS = 2_000


class TextKeys(TypedDict):
    source: str
    start_line: int
    line_count: int
    total_lines: int
    truncated: bool
    clipped_lines: int
    continuation_token: str | None


def clipped(line: str, limit: int = MAX_LINE_CHARS) -> str:
    return line if len(line) <= limit else f"{line[:limit]} /* … {len(line) - limit} more characters clipped */"


def text_page(call: Call, text: str, max_lines: int) -> TextKeys:
    """Unpack into a result that extends the TextPage shape. A page ends early if more would not fit."""
    lines = text.split("\n")
    start = start_offset(call)
    if start >= len(lines):
        raise ToolError(ErrorCode.INVALID_CONTINUATION_TOKEN, "continuationToken points past the end of the text.")
    page: list[str] = []
    chars = 0
    for line in map(clipped, lines[start : start + max_lines]):
        chars += len(to_json(line))  # Its two quotes stand for the two characters of an escaped line end.
        if page and chars > call.page_budget:
            break
        page.append(line)
    end = start + len(page)
    return {
        "source": "\n".join(page),
        "start_line": start + 1,
        "line_count": len(page),
        "total_lines": len(lines),
        "truncated": end < len(lines),
        "clipped_lines": sum(len(line) > MAX_LINE_CHARS for line in lines[start:end]),
        "continuation_token": token_for(call, end) if end < len(lines) else None,
    }
