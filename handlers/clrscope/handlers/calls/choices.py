"""Arguments that hold a list of choices in one string."""

import re
from collections.abc import Sequence

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest


def split_choices(argument: str, text: str | None, allowed: Sequence[str]) -> list[str]:
    """Splits on commas and bars, takes plurals, and keeps the order of `allowed`. No text means all of them."""
    asked = [part.lower() for part in re.split(r"[,|\s]+", text or "") if part]
    singular = {re.sub("y$", "ie", choice) + "s": choice for choice in allowed}
    chosen = [singular.get(part, part) for part in asked]
    for choice in chosen:
        if choice not in allowed:
            raise ToolError(
                ErrorCode.INVALID_ARGUMENT,
                f"{argument} has '{choice}', which is not one of {', '.join(allowed)}.",
                recommended_params={"candidates": nearest(choice, allowed) or list(allowed)},
            )
    return [choice for choice in allowed if choice in chosen or not chosen]
