"""Each tool's schemas, and the reply to each example in its spec, through a real client."""

import pytest

from tests.support.client import connect
from tests.support.examples import build_fixtures_of, spec
from tests.support.golden import GOLDEN, assert_golden, normalised

EXAMPLES = {
    f"{name}.{number}": example
    for name, tool in spec().tools.items()
    for number, example in enumerate(tool.examples, 1)
}


@pytest.fixture(scope="module")
def listed():
    with connect() as full, connect("--profile", "core") as core:
        return {tool.name: tool for session in (full, core) for tool in session.run("list_tools").tools}


@pytest.mark.parametrize("name", spec().tools)
def test_published_schemas(name, listed, pytestconfig):
    published = listed[name].model_dump(mode="json", by_alias=True, exclude_none=True)
    assert_golden(f"schemas/{name}.json", published, pytestconfig)


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name, request):
    example = EXAMPLES[name]
    build_fixtures_of(example)
    session = request.getfixturevalue(example.needs or "server")
    for step in example.before:
        session.data(step.tool, **step.arguments)
    reply = session.call(example.call.tool, **example.call.arguments)
    assert reply.get("code") == example.error, reply
    exchange = {"arguments": example.call.arguments, "reply": normalised(reply, session)}
    assert_golden(f"examples/{name}.json", exchange, request.config)


def test_no_golden_file_outlives_its_example():
    assert {path.stem for path in GOLDEN.glob("examples/*.json")} == set(EXAMPLES)
    assert {path.stem for path in GOLDEN.glob("schemas/*.json")} == set(spec().tools)
