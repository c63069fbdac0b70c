"""Questions about a string that the program answers, without netcoredbg printing it. Each runs code.

netcoredbg prints a string only up to its first NUL, needs seconds for a megabyte of JSON, and dies of half a surrogate
pair. All of these raise RefusedError where no code can run, and ValueError if the program's answer is an exception.
"""

from urllib.parse import unquote_plus

from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter
from clrscope.handlers.debug.adapter.text import plain_text, utf16_length

MAX_READ_CHARS = 100_000
_MAX_HALVES = 100
_REPLACEMENT = "\ufffd"


class StringProbes:
    def __init__(self, adapter: Adapter, path: str, frame: int) -> None:
        self._adapter = adapter
        self._path = path
        self._frame = frame

    async def _text(self, expression: str) -> str:
        return (await self._adapter.evaluate(expression, self._frame)).text

    async def is_null(self) -> bool:
        """This one runs no code, and raises nothing: a member is looked for only on an object."""
        try:
            return await self._text(f"{self._path}?.NoSuchMember") == "null"
        except RefusedError:
            return False

    async def utf8_length(self) -> int | None:
        """None if it holds half a surrogate pair, at which this encoding throws."""
        answer = await self._text(f"System.IO.EncodingCache.UTF8NoBOM.GetByteCount({self._path})")
        return None if "EncoderFallbackException" in answer else int(answer)

    async def length(self) -> int:
        return int(await self._text(f"{self._path}.get_Length()"))

    async def start(self, length: int) -> str:
        """Up to MAX_READ_CHARS of it. It ends early at a half pair that was one too many to ask about."""
        part = self._path if length <= MAX_READ_CHARS else f"{self._path}.Substring(0, {MAX_READ_CHARS})"
        encoded = await self._text(f"System.Net.WebUtility.UrlEncode({part})")
        if not encoded.startswith('"'):
            raise ValueError(encoded)
        text, *pieces = unquote_plus(plain_text(encoded)).split(_REPLACEMENT)
        for piece in pieces[:_MAX_HALVES]:
            text += chr(int(await self._text(f"{self._path}.get_Chars({utf16_length(text)}) + 0"))) + piece
        return text
