"""Pages that fit a response, and tokens that are tied to a query and its files."""

import base64
import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypedDict, TypeVar

from pydantic_core import PydanticSerializationError

from clrscope.generated.contract import Model
from clrscope.generated.models.shared import (
    ContinuationArguments,
    MemberFilterArguments,
    PageArguments,
    Pagination,
    TokenArguments,
)
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.limits import MAX_RESPONSE_CHARS
from clrscope.handlers.base.options import DEFAULT_PAGE_SIZE
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.calls.call import Call

T = TypeVar("T")
Item = TypeVar("Item", bound=Model)

_SMALLEST_ADVISED_PAGE = 10
_AS_MANY_AS_FIT = 1000
"""The page size of tools that Sherlock does not page. Its clients expect them whole, whatever defaultMaxItems is."""


class CountedKeys(TypedDict):
    total: int
    count: int
    next_token: str | None


class PagedKeys(CountedKeys):
    pagination: Pagination


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    total: int
    next_token: str | None
    chars: int

    def counted(self) -> CountedKeys:
        """Unpack into a result that extends the Counted shape."""
        return {"total": self.total, "count": len(self.items), "next_token": self.next_token}

    def paged(self) -> PagedKeys:
        """Unpack into a result that extends the Paged shape."""
        count = len(self.items)
        estimate = self.chars // count * self.total if count else 0
        advised = estimate > MAX_RESPONSE_CHARS
        halves = advised and count > _SMALLEST_ADVISED_PAGE
        pagination = Pagination(
            has_more=self.next_token is not None,
            recommended_page_size=max(count // 2, _SMALLEST_ADVISED_PAGE) if halves else count,
            estimated_total_chars=estimate,
            current_page_chars=self.chars,
            pagination_advised=advised,
        )
        return {**self.counted(), "pagination": pagination}


def paginate(call: Call, found: Sequence[T], render: Callable[[T], Item]) -> Page[Item]:
    """Renders only what is returned. A page ends early, and continues, if more would not fit."""
    start = start_offset(call)
    items: list[Item] = []
    chars = len("[]")
    for each in found[start : start + _page_size(call)]:
        link_count = len(call.links)
        item = render(each)
        size = wire_chars(item) + bool(items)
        if items and chars + size > call.page_budget:
            call.links = dict.fromkeys(islice(call.links, link_count))
            break
        items.append(item)
        chars += size
    end = start + len(items)
    return Page(items, len(found), token_for(call, end) if end < len(found) else None, chars)


def wire_chars(item: Model) -> int:
    try:
        return len(item.__pydantic_serializer__.to_json(item, exclude_defaults=True).decode())
    except PydanticSerializationError:  # A lone surrogate.
        return len(to_json(item.to_wire()))


def _page_size(call: Call) -> int:
    sized, filtered = call.given(TokenArguments), call.given(MemberFilterArguments)
    asked = sized.max_items if sized and sized.max_items is not None else filtered.take if filtered else None
    if asked is not None:
        return max(asked, 1)
    preferred = call.services.options.default_max_items
    if call.tool.page_size is None:
        return preferred
    is_capped = preferred < DEFAULT_PAGE_SIZE and call.tool.page_size < _AS_MANY_AS_FIT
    return min(call.tool.page_size, preferred) if is_capped else call.tool.page_size


def _fingerprint(call: Call) -> str:
    per_page = call.tool.arguments_with("perPage")
    query = {name: value for name, value in call.request.to_wire().items() if name not in per_page}
    files = [(str(path), stamp and stamp[:2]) for path, stamp in call.inputs.stamps.items()]
    return hashlib.sha256(json.dumps([call.tool.name, query, files], sort_keys=True).encode()).hexdigest()[:16]


def token_for(call: Call, offset: int) -> str:
    return base64.b64encode(f"{offset}:{_fingerprint(call)}".encode()).decode()


def start_offset(call: Call) -> int:
    """Call this after the inputs are known, since the token is checked against them."""
    continued, skipping = call.given(ContinuationArguments), call.given(PageArguments)
    if not (token := continued and continued.continuation_token):
        return max(skipping.skip or 0, 0) if skipping else 0
    try:
        offset, fingerprint = base64.b64decode(token.strip(), validate=True).decode("ascii").split(":")
        start = int(offset)
    except ValueError:
        raise ToolError(
            ErrorCode.INVALID_CONTINUATION_TOKEN, "continuationToken is not a token from this server."
        ) from None
    if start < 0 or fingerprint != _fingerprint(call):
        message = "continuationToken is stale: it is from a query with other arguments, or a file has changed since."
        raise ToolError(ErrorCode.INVALID_CONTINUATION_TOKEN, message)
    return start
