"""The examples in specs/, ready to run."""

from functools import cache

from codegen.loading import load_spec
from tests.support.builds import build, source_folder
from tests.support.golden import ROOT


@cache
def spec():
    return load_spec(ROOT / "specs")


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def build_fixtures_of(example):
    """Builds each fixture whose folder starts a path in the example's arguments."""
    for step in (*example.before, example.call):
        for text in _texts(step.arguments):
            if source_folder(name := text.partition("/")[0]):
                build(name)
