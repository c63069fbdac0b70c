"""Source Link, against a loopback HTTPS server. Every URL here leads to that server."""

import json

import pytest

from clrscope.handlers.base.services import Services
from clrscope.handlers.source import source_link
from clrscope.handlers.source.source_link import MAX_SOURCE_BYTES, NotFetchedError, SourceLink, is_listed_host
from tests.support.client import connect
from tests.support.compiler import compile_library
from tests.support.dotnet import omnisharp_folder
from tests.support.source_host import drip, source_host, status

MEMBER = "    /// <summary>Kept.</summary>\n    public int Answer() => 6 * 7;"
SOURCE = f"public class Linked\n{{\n{MEMBER}\n}}\n".encode()
ROUTE = "/repo/My%20Code/Linked.cs"


@pytest.fixture(scope="module")
def running_host(tmp_path_factory):
    with source_host(tmp_path_factory.mktemp("host")) as server:
        yield server


@pytest.fixture
def host(running_host, monkeypatch, tmp_path):
    running_host.routes = {ROUTE: status(200, SOURCE)}
    running_host.requests.clear()
    for name, value in {**running_host.environment, "CLRSCOPE_STATE_DIR": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    return running_host


@pytest.fixture(scope="module")
def linked(running_host, tmp_path_factory):
    """The arguments for a member whose source is only on the host."""
    omnisharp_folder()
    folder = tmp_path_factory.mktemp("linked")
    file = folder / "My Code" / "Linked.cs"
    file.parent.mkdir()
    file.write_bytes(SOURCE)
    (folder / "link.json").write_text(json.dumps({"documents": {"/_/*": f"{running_host.url}/repo/*"}}))
    dll = compile_library(folder / "Linked.dll", [file], f"-sourcelink:{folder / 'link.json'}", f"-pathmap:{folder}=/_")
    file.unlink()
    return {"assemblyPath": dll, "typeName": "Linked", "memberName": "Answer"}


@pytest.fixture
def fetcher(host, monkeypatch):
    monkeypatch.setattr(source_link, "ANSWER_SECONDS", 60)  # For a loaded machine.
    services = Services()
    services.options.source_fetch, services.options.source_fetch_hosts = "known-hosts", ["127.0.0.1"]
    return SourceLink(services)


def test_a_file_is_fetched_once_and_verified_again_from_the_cache(host, linked, tmp_path):
    host.routes[ROUTE] = status(200, SOURCE.replace(b"\n", b"\r\n"))
    with connect(env={"CLRSCOPE_SOURCE_FETCH": "any"}) as session:
        data = session.data("get_member_source", **linked)
        assert (data["origin"], data["source"], data["note"]) == ("sourcelink", MEMBER, None)
        assert data["overloads"][0]["url"] == host.url + ROUTE
        assert session.data("get_member_source", **linked, noCache=True) == data
        assert host.requests == [ROUTE]
        (kept,) = (tmp_path / "sources").iterdir()
        kept.write_bytes(SOURCE.replace(b"6", b"5"))
        assert session.data("get_member_source", **linked) == data
        assert host.requests == [ROUTE, ROUTE]


def test_the_modes_and_the_fallbacks(host, linked, tmp_path):
    with connect() as session:

        def fallback_note():
            data = session.data("get_member_source", **linked)
            assert data["origin"] == "decompiled"
            assert "return 42;" in data["source"]
            return data["note"]

        assert "Source Link is off" in fallback_note()
        session.data("update_runtime_options", sourceFetch="known-hosts")
        assert "127.0.0.1, which is not a known host" in fallback_note()
        assert host.requests == []

        session.data("update_runtime_options", addSourceFetchHosts=["127.0.0.1"])
        host.routes[ROUTE] = status(503)
        assert "HTTP 503" in fallback_note()
        # That answer must not have been cached.
        host.routes[ROUTE] = status(200, SOURCE.replace(b"6", b"5"))
        assert "checksum does not match" in fallback_note()
        assert not list(tmp_path.glob("sources/*"))

        host.routes[ROUTE] = status(200, SOURCE)
        assert session.data("get_member_source", **linked, noCache=True)["origin"] == "sourcelink"


def test_three_redirects_are_followed_and_no_more(host, fetcher):
    host.routes |= {f"/{hop}": status(302, Location=f"/{hop - 1}" if hop > 1 else ROUTE) for hop in range(1, 5)}
    assert fetcher.fetch(f"{host.url}/3") == SOURCE
    with pytest.raises(NotFetchedError, match="more than 3 times"):
        fetcher.fetch(f"{host.url}/4")


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("http://127.0.0.1", "not HTTPS"),
        ("https://localhost", "not a known host"),
        ("https://me@127.0.0.1", "credentials"),
    ],
)
def test_each_hop_passes_the_same_checks(host, fetcher, start, reason):
    refused = f"{start}:{host.server_port}{ROUTE}"
    host.routes["/moved"] = status(301, Location=refused)
    for url in (refused, f"{host.url}/moved"):
        with pytest.raises(NotFetchedError, match=reason):
            fetcher.fetch(url)
    assert host.requests == ["/moved"]


def test_the_size_limit(host, fetcher):
    host.routes |= {"/fits": status(200, b"x" * MAX_SOURCE_BYTES), "/over": status(200, b"x" * (MAX_SOURCE_BYTES + 1))}
    assert len(fetcher.fetch(f"{host.url}/fits")) == MAX_SOURCE_BYTES
    with pytest.raises(NotFetchedError, match="larger than 5 MB"):
        fetcher.fetch(f"{host.url}/over")


def test_a_host_that_does_not_answer_in_time_is_not_tried_again(host, fetcher, monkeypatch):
    monkeypatch.setattr(source_link, "ANSWER_SECONDS", 0.3)
    host.routes["/slow"] = drip(b"HTTP/1.0 200 OK\r\nEndless: ")
    with pytest.raises(NotFetchedError, match="did not answer within"):
        fetcher.fetch(f"{host.url}/slow")
    with pytest.raises(NotFetchedError, match="not tried again"):
        fetcher.fetch(host.url + ROUTE)
    assert ROUTE not in host.requests


def test_a_slow_transfer_is_given_up_but_its_host_is_not(host, fetcher, monkeypatch):
    host.routes["/slow"] = drip(b"HTTP/1.0 200 OK\r\n\r\n")
    with monkeypatch.context() as patch, pytest.raises(NotFetchedError, match="did not send the file within"):
        patch.setattr(source_link, "TRANSFER_SECONDS", 0.3)
        fetcher.fetch(f"{host.url}/slow")
    assert fetcher.fetch(host.url + ROUTE) == SOURCE


def test_an_untrusted_certificate_is_refused(host, fetcher, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(NotFetchedError, match="could not be reached"):
        fetcher.fetch(host.url + ROUTE)
    assert host.requests == []


def test_offline_forbids_it(host, fetcher, monkeypatch):
    monkeypatch.setenv("CLRSCOPE_OFFLINE", "1")
    with pytest.raises(NotFetchedError, match="CLRSCOPE_OFFLINE"):
        fetcher.fetch(host.url + ROUTE)
    assert host.requests == []


def test_host_patterns():
    listed = ["Code.test", "*.studio.test"]
    names = ["code.test", "a.studio.test", "studio.test", "mystudio.test", "a.code.test", "code.test.other.test"]
    assert [name for name in names if is_listed_host(name, listed)] == ["code.test", "a.studio.test"]
