"""The topic of describe_workspace that asks the feeds: which packages have newer versions."""

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.calls.call import Call
from clrscope.handlers.present.compact import Section
from clrscope.handlers.present.notes import first_few, joined
from clrscope.handlers.projects.feeds.feeds import Feeds, ProjectFeeds, in_parallel
from clrscope.handlers.projects.nuget_cache import is_package_id
from clrscope.handlers.projects.version_ranges import is_prerelease, is_version
from clrscope.handlers.projects.workspace.index import Workspace
from clrscope.handlers.projects.workspace.versions import versions_in_use
from clrscope.handlers.resolve.packages import workspace_feeds
from clrscope.handlers.tools.workspace.code_topics import Topic

_Question = tuple[Feeds, str]


def outdated_topic(workspace: Workspace, call: Call) -> Topic:
    users = versions_in_use(workspace)
    if not users:
        return Topic([], "No project references a package.")
    shared = ProjectFeeds(call.monitor)
    feeds = {project: shared.of(project.path) for project in workspace.projects}
    newest, failures = _newest({(feeds[each], name.lower()) for (name, _), some in users.items() for each in some})
    if not newest:
        if failures:
            raise failures[0]
        workspace_feeds(call, workspace).require_one()

    upgrades: dict[str, list[str]] = {}
    unknown: dict[str, None] = {}
    inexact: dict[str, None] = {}
    for name, version in sorted(users, key=lambda each: (each[0].lower(), each[1])):
        for project in users[name, version]:
            if not (offered := newest.get((feeds[project], name.lower()))):
                unknown[name] = None
            elif not is_version(version):
                inexact[name] = None
            elif _is_upgrade(version, offered):
                upgrades.setdefault(f"{name} {version} -> {offered}", []).append(project.name)
    note = joined(
        "plan_upgrade says what each would break." if upgrades else "No newer version of a direct reference was found.",
        f"On no feed that answered: {first_few(list(unknown))}." if unknown else None,
        f"Run `dotnet restore` to learn the present version of {first_few(list(inexact))}." if inexact else None,
        *dict.fromkeys(f"{each.message} It may have newer versions." for each in failures),
        *dict.fromkeys(reason for each in dict.fromkeys(feeds.values()) for reason in each.unasked()),
    )
    return Topic([Section("packages", [f"{step}: {first_few(names)}" for step, names in upgrades.items()])], note)


def _newest(questions: set[_Question]) -> tuple[dict[_Question, str], list[ToolError]]:
    asked = sorted((each for each in questions if is_package_id(each[1])), key=lambda each: each[1])
    answers = in_parallel(lambda each: each[0].newest(each[1]), asked)
    found = {question: answer.value for question, answer in zip(asked, answers, strict=True) if answer.value}
    return found, [failure for each in answers for failure in each.failures]


def _is_upgrade(present: str, offered: str) -> bool:
    return version_key(offered) > version_key(present) and (is_prerelease(present) or not is_prerelease(offered))
