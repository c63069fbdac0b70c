"""Places in the user's code, as the replies about binary breaks show them."""

from clrscope.generated.models.binary_breaks import BreakSite
from clrscope.handlers.analysis.binary_breaks.uses import Use
from clrscope.handlers.analysis.search.searching import type_holding
from clrscope.handlers.types.csharp.declarations import name_of, short_signature
from clrscope.handlers.types.members import Member, MethodDef

MAX_SITES = 20


def break_site(use: Use, exception: str | None = None, *, recompiles: bool = False) -> BreakSite:
    point, holder = use.point, use.holder
    if isinstance(holder, MethodDef):
        holder = holder.accessor_of or holder
    return BreakSite(
        assembly=use.assembly.name,
        type=name_of(type_holding(holder)) if holder else None,
        member=short_signature(holder) if isinstance(holder, Member) else None,
        usage=use.usage,
        file=point.document.path if point else None,
        line=point.line if point else None,
        exception=exception,
        recompiles=recompiles or None,
    )
