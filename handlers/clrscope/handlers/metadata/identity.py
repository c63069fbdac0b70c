"""Assembly names."""

import hashlib
from typing import NamedTuple

from clrscope.handlers.metadata.heaps import Heaps
from clrscope.handlers.metadata.tables import Table

_TOKEN_BYTES = 8


class AssemblyIdentity(NamedTuple):
    name: str
    version: tuple[int, ...]
    culture: str = ""
    public_key_token: str = ""

    @property
    def version_text(self) -> str:
        return ".".join(map(str, self.version))

    @property
    def full_name(self) -> str:
        return (
            f"{self.name}, Version={self.version_text}, Culture={self.culture or 'neutral'}, "
            f"PublicKeyToken={self.public_key_token or 'null'}"
        )


def read_identity(table: Table, row: int, heaps: Heaps) -> AssemblyIdentity:
    """A row of the Assembly or the AssemblyRef table."""
    key = heaps.blob(table["PublicKey"][row])
    if len(key) > _TOKEN_BYTES:
        key = hashlib.sha1(key, usedforsecurity=False).digest()[-_TOKEN_BYTES:][::-1]
    version = tuple(table[part][row] for part in ("Major", "Minor", "Build", "Revision"))
    return AssemblyIdentity(heaps.string(table["Name"][row]), version, heaps.string(table["Culture"][row]), key.hex())
