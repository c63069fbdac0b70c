"""The one exception that reaches a client as a guided error."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from clrscope.generated.errors import ErrorCode

__all__ = ["ErrorCode", "ToolError", "nearest"]


class ToolError(Exception):
    """`suggestion` and `alternative_tools` default to those of the code's spec."""

    def __init__(
        self,
        code: ErrorCode,
        message: str,
        *,
        suggestion: str | None = None,
        alternative_tools: Sequence[str] | None = None,
        recommended_params: Mapping[str, Any] | None = None,
        details: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.suggestion = suggestion
        self.alternative_tools = alternative_tools
        self.recommended_params = recommended_params
        self.details = details


def nearest(wanted: str, names: Iterable[str], limit: int = 5) -> list[str]:
    """The names most like `wanted`, best first, leaving out those that are not close."""
    from rapidfuzz import fuzz, process  # Only failures pay for this import.

    def score(left: str, right: str, **_: object) -> float:
        contained = min(len(left), len(right)) > 2 and (left in right or right in left)
        similarity = fuzz.ratio(left, right)
        return max(similarity, 60 + similarity / 3) if contained else similarity

    matches = process.extract(
        wanted, sorted(set(names)), scorer=score, processor=str.lower, score_cutoff=60, limit=limit
    )
    return [name for name, _, _ in matches]
