"""describe_workspace: picks the topic, filters its lines, and words an empty one."""

from dataclasses import replace

from clrscope.generated.models.shared import Answer
from clrscope.generated.models.workspace import DescribeWorkspaceRequest
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.targets import scope_asked
from clrscope.handlers.present.compact import Entry, Section, compact_answer
from clrscope.handlers.present.notes import joined
from clrscope.handlers.present.scope_notes import no_code_note, searched_note
from clrscope.handlers.resolve.workspace import no_project
from clrscope.handlers.tools.workspace.code_topics import CodeTopics, Topic
from clrscope.handlers.tools.workspace.outdated import outdated_topic
from clrscope.handlers.tools.workspace.project_topics import packages_topic, projects_diagram, projects_topic
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_PROJECT_TOPICS = ("projects", "packages", "outdated")


def describe_workspace(request: DescribeWorkspaceRequest, call: Call) -> Answer:
    if request.format == "mermaid" and request.topic != "projects":
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "Only the topic projects can be drawn.")
    scope = scope_asked(request, call, with_code="if_searched")
    sections, note = _topic(request, scope, call)
    if not any(each.items for each in sections) and request.topic not in _PROJECT_TOPICS:
        outcome: str | None = f"No {request.topic} were found."
        if request.topic == "unused":
            outcome = "All code is reached." if scope.paths else None
        note = joined(outcome, no_code_note(scope), searched_note(scope, call, "within"), note)
    elif (part := (request.contains or "").strip().lower()) and request.format == "text":
        total = sum(len(each.items) for each in sections)
        sections = [_filtered(each, part) for each in sections]
        if total and not any(each.items for each in sections):
            note = joined(f"None of the {total} lines has that text. Leave contains out to see them.", note)
    return compact_answer(request, call, sections, note=note, advice="Or narrow it with contains or within.")


def _topic(request: DescribeWorkspaceRequest, scope: Scope, call: Call) -> Topic:
    if request.topic not in _PROJECT_TOPICS:
        return CodeTopics(scope, call).topic(request.topic)
    if not isinstance(scope, WorkspaceScope) or not scope.workspace.places:
        message = f"{request.within} has no projects."
        raise ToolError(
            ErrorCode.PROJECT_NOT_FOUND, message, suggestion="Leave within out, or pass a solution or a folder."
        )
    if not scope.workspace.projects:
        raise no_project(scope.workspace, ErrorCode.PROJECT_NOT_FOUND)
    if request.topic == "packages":
        return packages_topic(scope.workspace, call)
    if request.topic == "outdated":
        return outdated_topic(scope.workspace, call)
    if request.format == "mermaid":
        return projects_diagram(scope.workspace)
    return projects_topic(scope, call, None if request.contains else request.max_chars)


def _filtered(section: Section, part: str) -> Section:
    lines = (Entry(each) if isinstance(each, str) else each for each in map(section.render, section.items))
    kept = [each for each in lines if part in f"{each.under} {each.text}".lower()]
    return replace(section, items=kept, render=lambda each: each)
