"""Handlers of specs/tools/options.yaml."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from clrscope.generated.models.options import GetRuntimeOptionsRequest, Options, UpdateRuntimeOptionsRequest
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_folder
from clrscope.handlers.base.options import PROJECT_EVALUATION_SPELLINGS, SOURCE_FETCH_SPELLINGS, RuntimeOptions
from clrscope.handlers.base.settings import is_inspect_only
from clrscope.handlers.calls.call import Call
from clrscope.handlers.projects.paths import written_path

T = TypeVar("T", bound=str)

_COUNTS = (
    "default_max_items",
    "cache_ttl_seconds",
    "max_loaded_assemblies",
    "max_cached_responses",
    "max_assembly_handles",
)
_HOST = re.compile(r"(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*")


def get_runtime_options(_: GetRuntimeOptionsRequest, call: Call) -> Options:
    return _described(call.services.options, [])


def update_runtime_options(request: UpdateRuntimeOptionsRequest, call: Call) -> Options:
    options = call.services.options
    # Whatever can be refused comes first, so that a refused call changes nothing.
    source_fetch = _choice("sourceFetch", request.source_fetch, SOURCE_FETCH_SPELLINGS)
    evaluation = _choice("projectEvaluation", request.project_evaluation, PROJECT_EVALUATION_SPELLINGS)
    if evaluation == "auto" and is_inspect_only():
        raise ToolError(ErrorCode.INVALID_ARGUMENT, "CLRSCOPE_INSPECT_ONLY keeps projectEvaluation off.")
    added_hosts = [_host(text) for text in request.add_source_fetch_hosts or ()]
    options.source_fetch = source_fetch or options.source_fetch
    options.project_evaluation = evaluation or options.project_evaluation
    removed_hosts = [text.strip().lower() for text in request.remove_source_fetch_hosts or ()]
    hosts = dict.fromkeys([*options.source_fetch_hosts, *added_hosts])
    options.source_fetch_hosts = [host for host in hosts if host not in removed_hosts]
    if request.include_non_public_by_default is not None:
        options.include_non_public_by_default = request.include_non_public_by_default
    return _described(options, [*_update_counts(options, request), *_update_roots(options, request)])


def _choice(argument: str, text: str | None, spellings: Mapping[str, T]) -> T | None:
    if text is not None and text.strip().lower() not in spellings:
        choices = list(dict.fromkeys(spellings.values()))
        message = f"{argument} must be one of {', '.join(choices)}; it is '{text}'."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, recommended_params={"candidates": choices})
    return None if text is None else spellings[text.strip().lower()]


def _host(text: str) -> str:
    if not _HOST.fullmatch(host := text.strip().lower()):
        message = f"'{text}' is not a host name. Give one such as git.example.com, with no scheme, port or path."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message)
    return host


def _update_counts(options: RuntimeOptions, request: UpdateRuntimeOptionsRequest) -> list[str]:
    ignored = []
    for name in _COUNTS:
        value: int | None = getattr(request, name)
        if value is not None and value < 1:
            ignored.append(f"{UpdateRuntimeOptionsRequest.model_fields[name].alias}={value} is below 1")
        elif value is not None:
            setattr(options, name, value)
    return ignored


def _update_roots(options: RuntimeOptions, request: UpdateRuntimeOptionsRequest) -> list[str]:
    added = [written_path(Path(), text) for text in request.add_search_roots or ()]
    removed = [written_path(Path(), text) for text in request.remove_search_roots or ()]
    roots = dict.fromkeys([*options.search_roots, *filter(is_folder, added)])
    options.search_roots = [root for root in roots if root not in removed]
    return [f"{root} is not a folder" for root in added if not is_folder(root)]


def _described(options: RuntimeOptions, ignored: list[str]) -> Options:
    return Options(
        search_roots=[str(root) for root in options.search_roots],
        default_max_items=options.default_max_items,
        cache_ttl_seconds=options.cache_ttl_seconds,
        include_non_public_by_default=options.include_non_public_by_default,
        max_loaded_assemblies=options.max_loaded_assemblies,
        max_cached_responses=options.max_cached_responses,
        max_assembly_handles=options.max_assembly_handles,
        source_fetch=options.source_fetch,
        source_fetch_hosts=options.source_fetch_hosts,
        project_evaluation=options.project_evaluation,
        note=f"Ignored: {'; '.join(ignored)}." if ignored else None,
    )
