"""What is kept between calls, seen by counting reads."""

import shutil

import anyio
import pytest

from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.catalogue import catalogue
from clrscope.handlers.server.dispatch import Dispatcher
from clrscope.handlers.types import library


@pytest.fixture
def reads(monkeypatch):
    paths, real = [], library.open_module
    monkeypatch.setattr(library, "open_module", lambda path: paths.append(path) or real(path))
    return paths


@pytest.fixture
def dispatcher():
    return Dispatcher(Services())


def info(dispatcher, path, **more):
    return anyio.run(dispatcher.call, catalogue().tools["get_assembly_info"], {"assemblyPath": str(path), **more})


def test_a_repeated_call_is_answered_from_the_cache_and_no_cache_reads_again(dispatcher, reads, shop):
    first = info(dispatcher, shop)
    assert info(dispatcher, shop) is first
    assert reads.count(shop) == 1
    again = info(dispatcher, shop, noCache=True)
    assert (again == first, again is first, reads.count(shop)) == (True, False, 2)


def test_both_caches_are_bounded(dispatcher, reads, shop, tmp_path):
    options = dispatcher.services.options
    options.max_cached_responses = options.max_loaded_assemblies = 2
    copies = [tmp_path / shutil.copy(shop, tmp_path / f"Copy{number}.dll") for number in range(3)]
    replies = [info(dispatcher, path) for path in copies]
    assert dispatcher.services.get(library.Library).recent_paths() == [copies[2], copies[1]]
    assert info(dispatcher, copies[2]) is replies[2]
    assert info(dispatcher, copies[0]) is not replies[0]


def test_a_response_expires(dispatcher, shop):
    dispatcher.services.options.cache_ttl_seconds = 0
    assert info(dispatcher, shop) is not info(dispatcher, shop)
