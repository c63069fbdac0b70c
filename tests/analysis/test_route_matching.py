"""Route templates and URLs. tests/debug/test_queries.py checks URLs against a running application."""

import pytest

from clrscope.handlers.analysis.patterns.route_matching import RouteQuery, matching_endpoints
from clrscope.handlers.analysis.patterns.routes import Endpoint, Route

pytestmark = pytest.mark.quick


def matches(query, *declared):
    parsed = [RouteQuery.parse(each) for each in declared]
    endpoints = [Endpoint("minimalApi", (verb,) if verb else (), Route(path), None) for verb, path in parsed]
    return [declared[endpoints.index(each)] for each in matching_endpoints(RouteQuery.parse(query), endpoints)]


@pytest.mark.parametrize(
    ("query", "wanted", "others"),
    [
        ("GET /", ["GET /"], ["GET /{*rest}", "GET /{page?}"]),
        ("GET /a", ["GET /a"], ["/a"]),
        ("PUT /a", ["/a"], ["GET /a"]),
        ("/a/1", ["GET /a/{id}", "PUT /a/{id:int}"], ["PUT /a/{name}"]),
        ("GET /caf%C3%A9#top", ["/café"], ["/{name}"]),
        ("GET /a/x", ["/a/{id=5}"], ["/a/{id:guid}", "/a/{id:minlength(2)}", "/a"]),
        ("GET /report", ["/{name}.{kind?}"], ["/{name}.{kind}"]),
        ("GET /v2/items", ["/v{version:int}/items"], ["/{area}/items", "/w{version}/items"]),
        ("GET /app/page", ["/{*path:nonfile}"], []),
        ("GET /app/logo.png", [], ["/{*path:nonfile}"]),
        ("GET /a/123", [r"/a/{id:regex(^\d{{3}}$)}", "/a/{name}"], ["/{*rest}"]),
        ("GET /a/{key}", ["/a/{id:int}", "/a/{name}"], ["/a/b", "/a/{id}/c"]),
        ("GET /a/{id}", ["/a/{id:int}"], ["/a/{name}"]),
        ("GET /a/{id:guid}", ["/a/{id:guid}"], ["/a/{id:int}"]),
    ],
)
def test_matching(query, wanted, others):
    assert sorted(matches(query, *others, *wanted)) == sorted(wanted)


@pytest.mark.parametrize("text", ["{", "}{", "{}", "{*}", "{a:(}", "/{a}{b}", "{a" + ":b(" * 300 + "}", "/.{a?}", " "])
def test_malformed_text_matches_no_other_route(text):
    assert matches(text, "/x/y/z") == []
    assert matches("/x/y/z", "/q/" + text) == []
