"""schemathesis drives every tool through the generated OpenAPI view, and a test-only adapter to a real server."""

import json

import anyio
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from codegen.emitters.openapi import STATUS_BY_FAULT
from tests.support.builds import WORKSPACE
from tests.support.client import connect
from tests.support.examples import build_fixtures_of, spec
from tests.support.golden import ROOT

# Left out: the checks that valid bodies succeed (a name may match nothing) and that invalid ones fail ("25" is taken).
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
# Made-up values for these would reach outside the test: other processes, other hosts, or other tools.
NEVER_GENERATED = {"processId", "processName", "sourceFetch", "addSourceFetchHosts", "name"}


class Adapter:
    def __init__(self):
        self.session = None
        self.app = Starlette(routes=[Route("/{tool}", self.post, methods=["POST"])])

    async def post(self, request):
        arguments = await request.json()
        reply = await anyio.to_thread.run_sync(lambda: self.session.call(request.path_params["tool"], **arguments))
        status = STATUS_BY_FAULT[spec().errors[reply["code"]].fault] if reply["kind"] == "error" else 200
        return JSONResponse(reply, int(status))


@pytest.fixture(scope="module")
def api():
    adapter = Adapter()
    schema = schemathesis.openapi.from_dict(
        json.loads((ROOT / "generated" / "openapi.json").read_text(encoding="utf-8"))
    )
    schema.app = adapter.app
    return adapter, schema


@pytest.fixture(scope="module")
def server_without_debugger(tmp_path_factory):
    """Made-up arguments cannot follow a recording, and must not start real programs."""
    with connect(
        cwd=WORKSPACE, env={"CLRSCOPE_NETCOREDBG": tmp_path_factory.mktemp("empty") / "netcoredbg"}
    ) as session:
        yield session


def confined(tool, body, example, use_example):
    """Paths are always the example's. With `use_example`, so are its other arguments, to get past the lookups."""
    arguments = spec().properties(tool.request)
    paths = {name for name, value in arguments.items() if any(each.rules.get("path") for each in value.walk())}
    pinned = paths | NEVER_GENERATED
    if tool.group == "debug":
        return {name: value for name, value in body.items() if name not in pinned} | {
            name: "missing" for name in paths if name in example and arguments[name].type == "string"
        }
    dropped = pinned | ({"assemblyHandle", "continuationToken"} if use_example else set())
    kept = {name: value for name, value in body.items() if name not in dropped}
    return kept | {name: value for name, value in example.items() if use_example or name in pinned}


def is_sendable(body):
    """A client can send only an object, with no lone surrogate in it."""
    try:
        json.dumps(body, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, TypeError):
        return False
    return isinstance(body, dict)


@pytest.mark.parametrize("name", spec().tools)
def test_a_tool_keeps_its_contract_and_reaches_a_success(name, api, request):
    (adapter, schema), tool = api, spec().tools[name]
    operation = schema[f"/{name}"]["POST"]
    example = next(each for each in tool.examples if not each.error)
    build_fixtures_of(example)
    adapter.session = request.getfixturevalue(example.needs or "server")
    for step in example.before:
        adapter.session.data(step.tool, **step.arguments)
    first = operation.Case(body=dict(example.call.arguments), media_type="application/json")
    assert first.call_and_validate(checks=CHECKS).status_code == 200
    if tool.group == "debug":
        adapter.session = request.getfixturevalue("server_without_debugger")
    valid, invalid = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)

    @settings(max_examples=20, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(
        st.one_of(valid, invalid) if spec().properties(tool.request) else valid, st.sampled_from([True, True, False])
    )
    def drive(case, use_example):
        body = case.body if is_sendable(case.body) else {}
        sent = confined(tool, body, example.call.arguments, use_example)
        operation.Case(body=sent, media_type="application/json").call_and_validate(checks=CHECKS)

    drive()
