"""GET requests to one feed. Every hop is checked, and only the feed's own origin is given its credentials."""

import ssl
import time
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import rests_on_unknown
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.settings import number_variable
from clrscope.handlers.projects.feeds.sources import Source, ban_on

if TYPE_CHECKING:
    import httpx2

_SILENCE_SECONDS = 15
_SILENCES_IN_A_TRANSFER = 20
_MAX_REDIRECTS = 5


@cache
def _client() -> "httpx2.Client":
    """One for the process, since loading the certificates takes longer than a request. It keeps no cookies."""
    from http.cookiejar import CookieJar, DefaultCookiePolicy

    import httpx2

    return httpx2.Client(cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])))


def get(source: Source, address: str, limit: int, monitor: Monitor) -> bytes | None:
    """None if the feed has nothing there. Raises FeedUnavailable."""
    import httpx2  # Most calls never fetch.

    rests_on_unknown()
    seconds = number_variable("FEED_SECONDS", _SILENCE_SECONDS)
    # The errors of the client are not quoted or chained, because they may hold an address with a secret.
    try:
        home, url = httpx2.URL(source.location), httpx2.URL(address)
        for _ in range(_MAX_REDIRECTS + 1):
            monitor.check()
            _check(source, url)
            is_home = (url.scheme, url.host, url.port) == (home.scheme, home.host, home.port)
            credentials = source.credentials if is_home else None
            with _client().stream("GET", url, auth=credentials, timeout=seconds) as response:
                if response.has_redirect_location:
                    url = url.join(response.headers["location"])
                elif response.status_code in (401, 403):
                    raise _refusal(source, response.status_code, None if is_home else url.host)
                else:
                    return _content(source, response, limit, seconds * _SILENCES_IN_A_TRANSFER, monitor)
    except httpx2.TimeoutException:
        raise source.failure(f"sent nothing for {seconds:g} seconds") from None
    except httpx2.ConnectError as error:
        raise source.failure(f"could not be reached ({error})") from None
    except (httpx2.InvalidURL, ValueError):
        raise source.failure("led to an address that is not valid") from None
    except (httpx2.HTTPError, ssl.SSLError, OSError, ImportError) as error:  # The last is for a SOCKS proxy.
        raise source.failure(f"broke off before its answer was complete ({type(error).__name__})") from None
    raise source.failure(f"redirected more than {_MAX_REDIRECTS} times")


def _check(source: Source, url: "httpx2.URL") -> None:
    if url.scheme not in ("http", "https"):
        raise source.failure("led to an address that is neither http nor https")
    if url.scheme == "http" and not source.allows_http:
        advice = 'Use https, or give the source allowInsecureConnections="true" in nuget.config.'
        raise source.failure("uses plain http, which NuGet refuses too", advice)
    if ban := ban_on(url.host):
        raise source.failure(f"led to {url.host}, which {ban} forbids", f"Change {ban}, or run dotnet restore.")


def _refusal(source: Source, status: int, other_host: str | None) -> ToolError:
    restore = "Run dotnet restore on a project that references the package."
    if other_host:
        problem = f"led to another address, at {other_host}, that wants credentials. They go only to the feed's own"
        return source.failure(problem, restore)
    advice = f"Set NuGetPackageSourceCredentials_{source.name} to Username=NAME;Password=TOKEN for the server. Or: "
    if source.credentials:
        problem = "refused the credentials that are set for it"
    elif source.has_encrypted_password:
        problem = "has an encrypted Password in nuget.config, and only a ClearTextPassword can be read here"
    else:
        problem = "wants credentials, and none are set. A credential plugin, which NuGet would ask next, is never run"
    return source.failure(f"answered HTTP {status}: it {problem}", advice + restore)


def _content(source: Source, response: "httpx2.Response", limit: int, seconds: float, monitor: Monitor) -> bytes | None:
    if response.status_code in (204, 404):
        return None
    if not response.is_success:
        raise source.failure(f"answered HTTP {response.status_code}")
    content, deadline = bytearray(), time.monotonic() + seconds
    declared = int(response.headers.get("Content-Length", 0))
    for chunk in chain([b""], response.iter_bytes()):  # So that a declared size is refused at once.
        content += chunk
        monitor.report(response.num_bytes_downloaded, declared or None, f"Fetching from {source.name}")
        if max(len(content), declared) > limit:
            raise source.failure(f"sends more than the limit of {limit // 2**20} MiB", "Run dotnet restore instead.")
        if time.monotonic() > deadline:
            raise source.failure(f"took more than {seconds:g} seconds over one answer")
    return bytes(content)
