"""Which file get_member_source takes, and what it says when it takes none."""

import shutil
import sys

import pytest

from clrscope.handlers.source.outline import Key, Outline
from tests.support.builds import built_dll
from tests.support.compiler import compile_library

MEMBER = '    /// <summary>Größe.</summary>\n    public string Name() => "é";'
SAVED_AS = {
    "Bom": lambda text: text.encode("utf-8-sig"),
    "Utf16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Utf16BigEndian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "Cr": lambda text: text.replace("\n", "\r").encode(),
    "Ansi": lambda text: text.encode("cp1252"),
}


def class_named(name):
    return f"public class {name}\n{{\n{MEMBER}\n}}\n"


@pytest.fixture
def source_of(decompiling_server):
    def call(dll, type_name, member="Name", **arguments):
        return decompiling_server.data(
            "get_member_source", assemblyPath=dll, typeName=type_name, memberName=member, **arguments
        )

    return call


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "Sample.cs"
    path.write_bytes(class_named("Sample").encode())
    return path


def test_files_as_editors_save_them(source_of, tmp_path):
    folder = tmp_path / "Mes données"
    folder.mkdir()
    for name, encode in SAVED_AS.items():
        (folder / f"{name}.cs").write_bytes(encode(class_named(name)))
    dll = compile_library(folder / "Saved.dll", folder.glob("*.cs"), "-checksumalgorithm:sha1")
    for name in SAVED_AS:
        data = source_of(dll, name)
        assert (data["source"], data["overloads"][0]["lines"]) == (MEMBER, {"start": 3, "end": 4}), name


def test_an_edited_local_file_is_rejected_but_changed_line_ends_are_not(source_of, file):
    dll, original = compile_library(file.with_suffix(".dll"), [file]), file.read_bytes()
    assert source_of(dll, "Sample")["origin"] == "local"

    file.write_bytes(original.replace(b"=>", b"=> 1 +"))
    edited = source_of(dll, "Sample")
    assert (edited["origin"], edited["overloads"][0]["lines"]) == ("decompiled", None)
    assert f"{file} was rejected: it has changed since the build" in edited["note"]
    assert 'return "é";' in edited["source"]

    file.write_bytes(original.replace(b"\n", b"\r\n"))
    assert source_of(dll, "Sample")["source"] == MEMBER

    file.write_bytes(b" " * (5 * 2**20 + 1))
    assert "the limit is" in source_of(dll, "Sample")["note"]

    file.unlink()
    assert "is not on this machine" in source_of(dll, "Sample")["note"]


def test_embedded_source_comes_before_the_local_file(source_of, file):
    data = source_of(compile_library(file.with_suffix(".dll"), [file], "-embed"), "Sample")
    assert (data["origin"], data["source"]) == ("embedded", MEMBER)


def test_a_deterministic_path_is_found_above_the_assembly(source_of, file):
    dll = compile_library(file.parent / "bin" / "Release" / "Sample.dll", [file], f"-pathmap:{file.parent}=/_")
    (overload,) = source_of(dll, "Sample")["overloads"]
    assert (overload["origin"], overload["document"]) == ("local", str(file))


@pytest.mark.skipif(sys.platform == "win32", reason="elsewhere //tmp is /tmp, so only the refusal hides the file")
def test_a_unc_path_is_not_opened(source_of, file):
    data = source_of(
        compile_library(file.with_suffix(".dll"), [file], f"-pathmap:{file.parent}=/{file.parent}"), "Sample"
    )
    assert data["origin"] == "decompiled"
    assert "(UNC)" in data["note"]


def test_overloads_of_a_partial_type_can_have_mixed_origins(source_of, tmp_path):
    files = [tmp_path / "Kept.cs", tmp_path / "Lost.cs"]
    for path, parameter in zip(files, ("int", "string"), strict=True):
        path.write_text(
            f"public abstract partial class Two {{ public abstract void Take({parameter} value); "
            f"public void Run({parameter} value) {{ }} }}"
        )
    dll = compile_library(tmp_path / "Two.dll", files)
    files[1].unlink()
    for member in ("Take", "Run"):
        data = source_of(dll, "Two", member)
        assert (data["origin"], [each["origin"] for each in data["overloads"]]) == ("mixed", ["local", "decompiled"])
        assert f"\n\n// void {member}(string value)\n" in data["source"]
        assert "Lost.cs is not on this machine" in data["note"]


def test_visual_basic_gives_the_lines_of_the_body(source_of, tmp_path):
    member = "    Public Function Name() As Integer\n        Return 1\n    End Function"
    (tmp_path / "Basic.vb").write_text(f"Public Class Basic\n{member}\nEnd Class\n")
    switches = ("-nostdlib", "-nosdkpath", "-vbruntime-", '-define:_MYTYPE="Empty"')
    data = source_of(
        compile_library(tmp_path / "Basic.dll", [tmp_path / "Basic.vb"], *switches, compiler="vbc"), "Basic"
    )
    assert (data["origin"], data["source"]) == ("local", member)


def test_no_pdb_and_another_builds_pdb(source_of, tmp_path, shop):
    dll = shutil.copy(shop, tmp_path)
    assert "There is no Shop.pdb" in source_of(dll, "Order", "Add")["note"]
    shutil.copy(built_dll("Cuts").with_suffix(".pdb"), tmp_path / "Shop.pdb")
    assert "from another build" in source_of(dll, "Order", "Add")["note"]


def test_an_accessor_gives_its_property_and_an_inherited_member_says_so(source_of):
    assert "string Trimmed { get => field;" in source_of(built_dll("Cuts"), "Bodies", "set_Trimmed")["source"]
    assert "inherited from System.Object" in source_of(built_dll("Cuts"), "Bodies", "GetType")["note"]


def test_a_private_member_can_be_filtered_out(server):
    arguments = {"assemblyPath": built_dll("Cuts"), "typeName": "Bodies", "memberName": "second"}
    assert server.data("get_member_source", **arguments)["source"] == "    private int first = 1, second;"
    error = server.error("get_member_source", "MemberNotFound", **arguments, includeNonPublic=False)
    assert "is private" in error["message"]


def test_both_branches_are_read_if_the_pdb_records_no_symbols():
    text = "class C {\n#if A\n  int M() => 1;\n#else\n  int M() => 2;\n#endif\n}"
    for symbols, lines in ((None, [3, 5]), (frozenset("A"), [3]), (frozenset(), [5])):
        outline = Outline(text, symbols)
        assert [outline.cut(each)[1] for each in outline.named(Key("C", "method", "M"))] == lines
