"""Edits an assembly's bytes in place, to make files that no compiler would."""

from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.schema import TableId


class Crafted:
    def __init__(self, path):
        self.module = open_module(path)
        self.data = bytearray(self.module.image.data)

    def stream(self, name):
        """Where a stream starts in the file."""
        return self.module.image.data.index(self.module.image.streams[name])

    def write(self, position, value, width):
        self.data[position : position + width] = value.to_bytes(width, "little")

    def set_cell(self, table_id, column, row, value):
        """`value` is a token for a coded column."""
        table = self.module.tables[table_id]
        start, width, step = table.layout(column)
        cell = table.encode(column, value) if value >> 24 else value
        self.write(self.stream("#~") + start + step * (row - 1), cell, width)

    def set_blob(self, content):
        """Overwrites the end of the blob heap, and gives the new blob's index."""
        index = len(self.module.heaps.blobs) - len(content) - 2
        start = self.stream("#Blob") + index
        self.data[start : start + len(content) + 2] = (0x8000 | len(content)).to_bytes(2, "big") + content
        return index

    def set_stream_size(self, name, size):
        self.write(self.data.index(name.encode() + b"\0", self.data.index(b"BSJB")) - 4, size, 4)

    def type_token(self, name):
        return TableId.TypeDef << 24 | self.module.type_rows[name]
