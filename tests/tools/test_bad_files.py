"""Each kind of file that is not a usable assembly gets an error of its own."""

import os
import shutil
import struct
import sys

import pytest

from tests.support.dotnet import runtime_folder


def without_clr_header(data):
    optional_header = int.from_bytes(data[0x3C:0x40], "little") + 24
    clr_directory = optional_header + 96 + 14 * 8
    return data[:clr_directory] + struct.pack("<Q", 0) + data[clr_directory + 8 :]


@pytest.mark.parametrize(
    ("reason", "change"),
    [
        ("empty", lambda data: b""),
        ("truncated", lambda data: data[:100]),
        ("truncated", lambda data: data[: len(data) // 2]),
        ("truncated", lambda data: data[:-1]),
        ("native", without_clr_header),
        ("malformed", lambda data: data.replace(b"BSJB", b"XXXX")),
        ("malformed", lambda data: data.replace(b"#~\0", b"#?\0")),
        ("notPortableExecutable", lambda data: b"version https://git-lfs.github.com/spec/v1\n"),
        ("windowsPdb", lambda data: b"Microsoft C/C++ MSF 7.00\r\n\x1aDS" + bytes(100)),
        ("archive", lambda data: b"PK\x03\x04" + bytes(100)),
    ],
)
def test_the_reason_is_named(server, shop, tmp_path, reason, change):
    path = tmp_path / "Bad.dll"
    path.write_bytes(change(shop.read_bytes()))
    error = server.error("get_types_from_assembly", "InvalidAssembly", assemblyPath=path)
    assert error["details"]["reason"] == reason
    assert str(path) in error["message"]


def test_a_real_native_library(server):
    native = next(runtime_folder().glob("*clrjit.*"))
    assert server.error("get_assembly_info", "InvalidAssembly", assemblyPath=native)["details"]["reason"] == "native"


def test_a_missing_file_offers_its_neighbours(server, shop):
    error = server.error("get_assembly_info", "AssemblyNotFound", assemblyPath=shop.with_name("Shop.Cor.dll"))
    assert error["recommendedParams"]["similarFiles"][0] == str(shop.with_name("Shop.Core.dll"))


def test_a_folder_offers_its_assemblies(server, shop):
    error = server.error("get_assembly_info", "AssemblyNotFound", assemblyPath=shop.parent)
    assert str(shop) in error["recommendedParams"]["similarFiles"]


@pytest.mark.parametrize("path", ["a\0b.dll", "x" * 5000, "~no-such-user/a.dll", "file://[", "/"])
@pytest.mark.quick
def test_impossible_paths_are_not_found(server, path):
    server.error("get_assembly_info", "AssemblyNotFound", assemblyPath=path)


@pytest.mark.skipif(sys.platform == "win32", reason="no FIFOs")
@pytest.mark.quick
def test_a_pipe_is_refused_instead_of_read_forever(server, tmp_path):
    os.mkfifo(tmp_path / "Pipe.dll")
    error = server.error("get_assembly_info", "InvalidAssembly", assemblyPath=tmp_path / "Pipe.dll")
    assert error["details"]["reason"] == "notPortableExecutable"


def test_a_file_beyond_the_size_limit_is_not_read(server, shop, tmp_path):
    path = shutil.copy(shop, tmp_path)
    os.truncate(path, 600 * 2**20)
    assert "limit" in server.error("get_assembly_info", "LimitExceeded", assemblyPath=path)["message"]


def test_a_project_file_stands_for_its_output(server, shop):
    assert server.data("get_assembly_info", assemblyPath=shop.parents[3] / "Shop.csproj")["location"] == str(shop)
