"""The find_assembly_by_* searches."""

import os
import shutil

import pytest


@pytest.fixture
def tree(shop, tmp_path):
    places = {"old/bin": 100, "new/bin": 200, "tools": 300, "obj": 400, "a/node_modules": 400, ".git": 400}
    for place, modified in places.items():
        (tmp_path / place).mkdir(parents=True)
        os.utime(shutil.copy(shop, tmp_path / place), (modified, modified))
    (tmp_path / "Order.dll").write_bytes(b"MZ Order")
    return tmp_path


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("find_assembly_by_class_name", {"className": "Shop.Order+Line"}),
        ("find_assembly_by_class_name", {"className": "order"}),
        ("find_assembly_by_file_name", {"assemblyFileName": "shop"}),
        ("find_assembly_by_file_name", {"assemblyFileName": "Sh?p*.dll"}),
    ],
)
def test_bin_first_then_newest_and_never_obj(server, tree, tool, arguments):
    found = server.data(tool, workingDirectory=tree, **arguments)
    assert found["candidates"] == [str(tree / place / "Shop.dll") for place in ("new/bin", "old/bin", "tools")]


@pytest.mark.parametrize("name", ["Repository", "Moved"])
def test_a_type_that_is_only_used_or_forwarded_is_not_declared(server, tree, name):
    server.error("find_assembly_by_class_name", "AssemblyNotFound", workingDirectory=tree, className=name)


def test_a_missing_folder(server, tree):
    server.error("find_assembly_by_file_name", "InvalidArgument", workingDirectory=tree / "no", assemblyFileName="*")
