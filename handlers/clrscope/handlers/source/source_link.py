"""Downloads the files that Source Link names. A PDB can name any URL, so every hop is checked."""

import asyncio
import ssl
from typing import TYPE_CHECKING

from clrscope.handlers.base.services import Services
from clrscope.handlers.base.settings import is_offline

if TYPE_CHECKING:
    import httpx2

MAX_SOURCE_BYTES = 5 * 2**20
ANSWER_SECONDS = 5.0
TRANSFER_SECONDS = 30.0
_MAX_REDIRECTS = 3
_REDIRECTS = (301, 302, 303, 307, 308)
_TRY_LATER = (408, 429)


class NotFetchedError(Exception):
    """The text is a sentence for the user."""

    def __init__(self, message: str, *, is_temporary: bool = False) -> None:
        super().__init__(message)
        self.is_temporary = is_temporary


def is_listed_host(host: str, patterns: list[str]) -> bool:
    """`*.example.com` stands for the hosts below example.com."""
    lowered = (pattern.strip().lower() for pattern in patterns)
    return any(host.endswith(each[1:]) if each.startswith("*.") else host == each for each in lowered)


class SourceLink:
    def __init__(self, services: Services) -> None:
        self._options = services.options
        self._unreachable: set[tuple[str, int | None]] = set()

    def fetch(self, url: str) -> bytes:
        """Blocks. Raises NotFetchedError."""
        if self._options.source_fetch == "off":
            raise NotFetchedError("Source Link is off (sourceFetch).")
        if is_offline():
            raise NotFetchedError("CLRSCOPE_OFFLINE forbids Source Link.")
        # Only cancellation makes a time limit hold against a host that sends a byte now and then.
        loop = asyncio.new_event_loop()
        try:
            return loop.run_until_complete(self._follow(url))
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.close()  # Unlike asyncio.run, this does not wait for a slow name lookup.

    async def _follow(self, text: str) -> bytes:
        import httpx2  # Most calls never fetch.

        try:
            url = httpx2.URL(text)
            for _ in range(_MAX_REDIRECTS + 1):
                self._check(url)
                result = await self._get(url)
                if isinstance(result, bytes):
                    return result
                url = url.join(result)
        except (httpx2.InvalidURL, ValueError):
            raise NotFetchedError("Source Link led to a URL that is not valid.") from None
        raise NotFetchedError(f"Source Link was redirected more than {_MAX_REDIRECTS} times.")

    def _check(self, url: "httpx2.URL") -> None:
        if url.scheme != "https" or not url.host:
            raise NotFetchedError("Source Link led to a URL that is not HTTPS.")
        if url.userinfo or not 0 < (443 if url.port is None else url.port) < 2**16:
            raise NotFetchedError("Source Link led to a URL with credentials or an impossible port.")
        if self._options.source_fetch != "any" and not is_listed_host(url.host, self._options.source_fetch_hosts):
            raise NotFetchedError(
                f"Source Link led to {url.host}, which is not a known host; see addSourceFetchHosts of "
                "update_runtime_options."
            )
        if (url.host, url.port) in self._unreachable:
            raise NotFetchedError(f"{url.host} was unreachable earlier, and is not tried again.", is_temporary=True)

    async def _get(self, url: "httpx2.URL") -> bytes | str:
        """The file, or where it has moved to."""
        import httpx2

        has_answered = False
        try:
            async with (
                httpx2.AsyncClient(timeout=None, headers={"Accept-Encoding": "identity"}) as client,
                asyncio.timeout(ANSWER_SECONDS) as limit,
                client.stream("GET", url) as response,
            ):
                has_answered = True
                limit.reschedule(asyncio.get_running_loop().time() + TRANSFER_SECONDS)
                return await _content(response)
        except TimeoutError:
            late = f"send the file within {TRANSFER_SECONDS:g}" if has_answered else f"answer within {ANSWER_SECONDS:g}"
            problem = f"did not {late} seconds"
        except (httpx2.HTTPError, ssl.SSLError, OSError, ImportError) as error:  # The last is for a SOCKS proxy.
            what = "broke off" if has_answered else "could not be reached"
            problem = f"{what} ({str(error).rstrip('.') or type(error).__name__})"
        if not has_answered:
            self._unreachable.add((url.host, url.port))
        raise NotFetchedError(f"{url.host} {problem}.", is_temporary=True)


async def _content(response: "httpx2.Response") -> bytes | str:
    status, host = response.status_code, response.url.host
    if status in _REDIRECTS and "location" in response.headers:
        return response.headers["location"]
    if status != 200:
        raise NotFetchedError(
            f"{host} answered with HTTP {status}.", is_temporary=status >= 500 or status in _TRY_LATER
        )
    content = bytearray()
    async for chunk in response.aiter_raw():  # Raw, so that nothing can unpack to more than the limit.
        content += chunk
        if len(content) > MAX_SOURCE_BYTES:
            raise NotFetchedError(f"The file at {host} is larger than {MAX_SOURCE_BYTES // 2**20} MB.")
    return bytes(content)
