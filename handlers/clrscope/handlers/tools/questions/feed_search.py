"""find_symbol with `feeds`: which package to read or add."""

from clrscope.generated.models.questions import FindSymbolRequest
from clrscope.generated.models.shared import Answer
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.targets import scope_asked
from clrscope.handlers.present.compact import Section, clipped, compact_answer
from clrscope.handlers.present.notes import joined
from clrscope.handlers.projects.feeds.nupkg import Listing
from clrscope.handlers.projects.workspace.versions import versions_in_use
from clrscope.handlers.resolve.packages import workspace_feeds
from clrscope.handlers.resolve.workspace import open_workspace
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_MAX_HITS = 30
_USUAL_COUNT = 12
_DESCRIPTION_CHARS = 140


def find_packages(request: FindSymbolRequest, call: Call) -> Answer:
    scope = scope_asked(request, call) if request.within else None
    workspace = scope.workspace if isinstance(scope, WorkspaceScope) else open_workspace(call)
    feeds = workspace_feeds(call, workspace)
    feeds.require_one()
    hits, failures = feeds.search(request.query.strip(), _MAX_HITS)
    if failures and not hits:
        raise failures[0]
    used: dict[str, list[str]] = {}
    for name, version in versions_in_use(workspace):
        used.setdefault(name.lower(), []).append(version)

    def line(hit: Listing) -> str:
        versions = ", ".join(used.get(hit.id.lower(), ()))
        about = clipped(" ".join(hit.description.split()), _DESCRIPTION_CHARS)
        return f"{hit.id}@{hit.version}{versions and f' (referenced: {versions})'}{about and f' // {about}'}"

    outcome = (
        "Give one as within to read it without installing it."
        if hits
        else f"No package on {', '.join(feeds.asked())} matches. Feeds search ids and descriptions, not type names."
    )
    note = joined(outcome, *(each.message for each in failures), *feeds.unasked())
    return compact_answer(request, call, [Section("packages", hits, line, usual_count=_USUAL_COUNT)], note=note)
