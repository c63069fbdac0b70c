"""Handlers of specs/tools/api_diff.yaml."""

from collections import Counter

from clrscope.generated.models.api_diff import (
    ApiChangeCounts,
    CompareApiSurfaceRequest,
    CompareApiSurfaceResult,
    FullApiChange,
)
from clrscope.generated.models.shared import ApiChange
from clrscope.handlers.analysis.api_diff.changes import Change, Comparison
from clrscope.handlers.analysis.api_diff.compare import compare
from clrscope.handlers.base.errors import nearest
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.last_result import last_result
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.version_pairs import open_versions
from clrscope.handlers.present.change_shapes import change_summary, full_change
from clrscope.handlers.types.members import Member


def compare_api_surface(request: CompareApiSurfaceRequest, call: Call) -> CompareApiSurfaceResult:
    left, right, warnings = open_versions(request, call)
    comparison = last_result(call, (left.key, right.key), lambda: compare(left.assembly, right.assembly, call.monitor))
    namespace = (request.namespace_filter or "").strip().rstrip(".*")
    changes = [each for each in comparison.changes if _is_under(each.type_name.namespace, namespace)]
    is_full = request.projection == "full"
    listed = [each for each in changes if each.is_breaking or (is_full and not request.breaking_only)]

    def render(change: Change) -> ApiChange | FullApiChange:
        return full_change(change) if is_full else change_summary(change, [r for r in change.reasons if r.is_breaking])

    page = paginate(call, listed, render)
    return CompareApiSurfaceResult(
        left=left.shape(),
        right=right.shape(),
        projection=request.projection,
        breaking_only=request.breaking_only,
        namespace_filter=request.namespace_filter or None,
        counts=_counts(changes),
        warnings=[*warnings, *comparison.warnings],
        changes=page.items,
        note=None if listed else _why_empty(changes, comparison, namespace),
        **page.paged(),
    )


def _is_under(namespace: str, wanted: str) -> bool:
    return not wanted or f"{namespace}.".lower().startswith(f"{wanted}.".lower())


def _counts(changes: list[Change]) -> ApiChangeCounts:
    types = Counter(each.kind for each in changes if not isinstance(each.entity, Member))
    members = Counter(each.kind for each in changes if isinstance(each.entity, Member))
    return ApiChangeCounts(
        types_added=types["added"],
        types_removed=types["removed"],
        types_changed=types["changed"],
        members_added=members["added"],
        members_removed=members["removed"],
        members_changed=members["changed"],
        breaking=sum(each.is_breaking for each in changes),
    )


def _why_empty(changes: list[Change], comparison: Comparison, namespace: str) -> str:
    if changes:
        return "No change is breaking. projection=full without breakingOnly lists the compatible ones."
    if not comparison.changes:
        return "No difference was found in the public API."
    changed = sorted({each.type_name.namespace or "(global)" for each in comparison.changes})
    examples = ", ".join(nearest(namespace, changed) or changed[:5])
    return f"Nothing changed in {namespace}. Namespaces with changes include {examples}."
