"""The cut of every member, against the span that Roslyn reports."""

import re

import pytest

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.source.documents import NoSourceError, SourceFiles
from clrscope.handlers.source.original import original_source
from clrscope.handlers.types.docs.ids import doc_id
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.surface import declared_members
from tests.support.builds import built_dll, run_oracle
from tests.support.dotnet import reference_pack


def comparable(member_id):
    """Roslyn's ids from source leave out what metadata adds to a file-local type's name, and keep `<` in names."""
    return re.sub(r"[<{]\w*[>}]F[0-9A-F]{64}__", "", member_id).replace("{", "<").replace("}", ">")


def roslyn_spans(dll, files, symbols):
    references = [*reference_pack().glob("*.dll"), *(path for path in dll.parent.glob("*.dll") if path != dll)]
    job = {"files": list(map(str, files)), "references": list(map(str, references)), "symbols": symbols}
    return {
        comparable(row["id"]): (row["file"], row["start"], row["end"], row["text"].replace("\r\n", "\n"))
        for row in run_oracle("RoslynSpans", stdin=job)
    }


def our_spans(dll):
    """Members with no original are left out, as Roslyn leaves out those that it wrote itself."""
    services = Services()
    files = SourceFiles(services, Monitor())
    spans, origins = {}, set()
    for definition in services.get(Library).scope(dll).primary.types:
        for member in [] if definition.is_compiler_made else declared_members(definition):
            try:
                cut = original_source(member, files)
            except NoSourceError:
                continue
            origins.add(cut.file.origin)
            span = (cut.file.document.path, cut.first_line, cut.last_line, cut.text.lstrip())
            spans[comparable(doc_id(member))] = span
    return spans, origins


@pytest.mark.parametrize(
    ("name", "configuration", "properties", "origin", "at_least"),
    [
        ("Cuts", "Debug", {}, "local", 80),
        ("Cuts", "Release", {"EmbedAllSources": "true", "DebugType": "embedded"}, "embedded", 80),
        ("Shop", "Debug", {}, "local", 60),
    ],
)
def test_every_cut_is_the_span_that_roslyn_reports(name, configuration, properties, origin, at_least):
    dll = built_dll(name, configuration, **properties)
    project = dll.parents[3]
    files = [*project.glob("*.cs"), *project.glob("obj/**/*.GlobalUsings.g.cs")]
    expected = roslyn_spans(dll, files, [configuration.upper(), "TRACE", "NET", "FROM_PROJECT"])
    actual, origins = our_spans(dll)
    assert len(expected) >= at_least
    assert sorted(actual) == sorted(expected)
    assert actual == expected
    assert origins == {origin}
