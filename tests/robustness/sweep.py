"""`python -m tests.robustness.sweep [FOLDER]`: every assembly through types, members, attributes, docs and IL."""

import argparse
import hashlib
import os
import sys
from collections import Counter
from pathlib import Path

import anyio

from clrscope.handlers.analysis.il.listing import Listing
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.catalogue import catalogue
from clrscope.handlers.metadata.bodies import read_body
from clrscope.handlers.server.dispatch import Dispatcher
from clrscope.handlers.tools.xml_docs import docs_of
from clrscope.handlers.types.docs.files import doc_files
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.surface import declared_members
from tests.support.dotnet import dotnet_environment, dotnet_root

EXPECTED = ("XmlNotFound", "InvalidAssembly native", "InvalidAssembly apphost")
"""What healthy files may answer."""


class Sweep:
    def __init__(self):
        self.dispatcher = Dispatcher(Services())
        self.counts = Counter()
        self.errors = []
        """Those that are not EXPECTED: the file, the step, the code and the message."""

    async def assembly(self, path):
        self.counts["files"] += 1
        if not await self._call(path, "get_assembly_info", projection="full"):
            return
        await self._call(path, "get_types_from_assembly", projection="full", maxItems=1000)
        assembly = self.dispatcher.services.get(Library).scope(path).primary
        for definition in assembly.types:
            self.counts["types"] += 1
            name = definition.name.full
            await self._call(path, "get_type_attributes", typeName=name)
            everything = {"includeNonPublic": True, "projection": "full", "maxItems": 1000}
            await self._call(path, "get_type_members", typeName=name, **everything)
            # A call for each member would take hours, so these go straight to the code behind the tools.
            try:
                self._members(definition)
            except Exception as error:
                code = error.code if isinstance(error, ToolError) else "InternalError"
                self.errors.append((path, f"docs and IL of {name}", code, repr(error)))

    def _members(self, definition):
        if definition.is_public and next(doc_files(definition.assembly), None):
            self.counts["doc comments"] += sum(
                bool(docs_of(each)) for each in (definition, *declared_members(definition))
            )
        for method in definition.methods:
            if body := read_body(method.module, method.row):
                self.counts["method bodies"] += 1
                self.counts["IL lines"] += sum(1 for _ in Listing(method, body, str).lines())

    async def _call(self, path, tool, **arguments):
        """Whether every page was answered."""
        while True:
            reply = await self.dispatcher.call(catalogue().tools[tool], {"assemblyPath": str(path), **arguments})
            self.counts["calls"] += 1
            if reply.is_error:
                code, reason = reply.envelope["code"], (reply.envelope["details"] or {}).get("reason")
                self.counts[label := f"{code} {reason}" if reason else code] += 1
                if label not in EXPECTED:
                    self.errors.append((path, f"{tool} {arguments}", code, reply.envelope["message"]))
                return False
            arguments["continuationToken"] = reply.envelope["data"].get("nextToken")
            if not arguments["continuationToken"]:
                return True


def sweep(paths):
    """A file with the same bytes as an earlier one is counted, not read again."""
    result, seen = Sweep(), set()

    async def run():
        for number, path in enumerate(paths):
            if number % 100 == 99:
                print(f"{number + 1} of {len(paths)}, {len(result.errors)} errors", file=sys.stderr)
            digest = hashlib.sha256(path.read_bytes()).digest()
            if digest in seen:
                result.counts["identical copies"] += 1
            else:
                seen.add(digest)
                await result.assembly(path)

    anyio.run(run)
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="default: the .NET 10 installation")
    folder = parser.parse_args().folder or dotnet_root()
    os.environ.update(dotnet_environment())
    result = sweep(sorted(folder.absolute().rglob("*.dll")))
    for error in result.errors:
        print(*error, sep=": ")
    print(
        *(f"{count} {what}" for what, count in result.counts.items()),
        f"{len(result.errors)} unexpected errors",
        sep="\n",
    )
    return 1 if result.errors else 0


if __name__ == "__main__":
    sys.exit(main())
