"""Our columns against dnfile's rows."""

import struct
import sys

import dnfile
import pytest

from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.schema import COLUMNS, TableId
from clrscope.handlers.metadata.tables import Tables
from tests.support.assemblies import python_runtime
from tests.support.dotnet import runtime_folder


@pytest.mark.parametrize("locate", [python_runtime, lambda: runtime_folder() / "System.Text.Json.dll"])
def test_every_cell_and_name_equals_dnfiles(locate):
    module, pe = open_module(locate()), dnfile.dnPE(data=locate().read_bytes())
    assert len(pe.net.mdtables.tables_list) > 20
    for theirs in pe.net.mdtables.tables_list:
        table = module.tables[theirs.number]
        ours = list(zip(*(table[name][1:] for name in COLUMNS[table.id]), strict=True))
        assert ours == [tuple(getattr(row.struct, keys[0]) for keys in row.struct.__keys__) for row in theirs.rows]
    for row, method in enumerate(pe.net.mdtables.MethodDef.rows, 1):
        assert module.name(TableId.MethodDef << 24 | row) == str(method.Name)
    for row, definition in enumerate(pe.net.mdtables.TypeDef.rows, 1):
        assert list(module.member_rows(TableId.MethodDef, row)) == [each.row_index for each in definition.MethodList]


@pytest.mark.parametrize(("rows", "width"), [(2**11 - 1, 2), (2**11, 4)])
def test_a_coded_index_widens_exactly_where_the_standard_says(rows, width):
    header = struct.pack("<8xQQI", 1 << TableId.MethodDef, 0, rows)
    tables = Tables({"#~": header + bytes(14 * rows)})
    assert tables.width(COLUMNS[TableId.CustomAttribute]["Parent"]) == width


@pytest.mark.parametrize("column", ["Signature", "Flags"])
def test_finding_rows_by_their_cell_gives_what_a_plain_loop_does(column):
    table = open_module(runtime_folder() / "System.Private.CoreLib.dll").tables[TableId.MethodDef]
    cells = table[column]
    straddling = int.from_bytes(cells.tobytes()[101 : 101 + cells.itemsize], sys.byteorder)
    few, many = [cells[1], cells[-1], 0, straddling, 2**40], list(cells[1:2000:50])
    for wanted in (few, many, few):  # By scanning, by an index, and by the index that is now there.
        expected = [row for cell in wanted for row in table.rows if cells[row] == cell]
        assert table.rows_holding(column, wanted) == expected
