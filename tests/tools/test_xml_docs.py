"""Doc text, inheritance of docs, and XML files as people save them."""

import shutil
from xml.etree.ElementTree import fromstring

import pytest

from clrscope.handlers.types.docs.files import DocFile
from clrscope.handlers.types.docs.ids import find_by_doc_id
from clrscope.handlers.types.docs.prose import prose
from tests.support.assemblies import open_assembly, python_runtime

ORDER = "A customer's order, priced in Money."


def member_docs(server, path, owner, member):
    return server.data("get_xml_docs_for_member", assemblyPath=path, typeName=owner, memberName=member)["docs"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('a <see cref="T:System.Collections.Generic.Dictionary`2"/> b', "a Dictionary<T1, T2> b"),
        ('<see cref="M:N.Box`1.Put``1(`0,N.List{System.Int32}@)"/>', "Box<T>.Put<T>(T, List<int>)"),
        ('<see cref="M:N.Box.#ctor(System.String[])"/>', "Box(string[])"),
        ('<see cref="P:System.String.Length"/>, <see langword="null"/>', "String.Length, null"),
        ('<see href="https://example.com">the site</see>', "the site (https://example.com)"),
        ("one<para>two</para>three<br/>four", "one\n\ntwo\n\nthree\nfour"),
        ("<list type='number'><item><term>a</term><description>b</description></item></list>", "1. a: b"),
        ("<code>\n    if (a)\n        b();\n</code>", "```\nif (a)\n    b();\n```"),
    ],
)
def test_markup_becomes_text(markup, text):
    assert prose(fromstring(f"<summary>{markup}</summary>")) == text


@pytest.mark.parametrize(
    ("owner", "member", "summary"),
    [
        ("Order", "Id", "The key, unique among its kind."),
        ("OrderRepository", "Stock", "Adds one sku."),
        ("OrderRepository", "ToString", "Returns a string that represents the current object."),
        ("CachedOrderRepository", "Find", "Finds the entity whose key is id, or null."),
        ("Extensions", "IsEmpty", "Whether there is nothing in it."),
    ],
)
def test_inherited_and_extension_docs(server, shop, owner, member, summary):
    assert member_docs(server, shop, owner, member)["Summary"] == summary


@pytest.mark.parametrize(
    ("assembly", "owner", "words"),
    [
        ("System.Private.CoreLib", "string", "Represents text"),
        ("System.Private.CoreLib", "List<T>", "strongly typed list"),
        ("System.Text.Json", "JsonSerializer", "serialize"),
        ("Microsoft.AspNetCore.Mvc.Core", "ControllerBase", "MVC controller"),
    ],
)
def test_a_runtime_assembly_is_documented_by_its_reference_pack(server, assembly, owner, words):
    assert words in server.data("get_xml_docs_for_type", assemblyPath=assembly, typeName=owner)["docs"]["Summary"]


def test_every_id_that_the_compiler_wrote_names_one_of_our_entities():
    assembly = open_assembly(python_runtime())
    ids = list(DocFile(python_runtime().with_suffix(".xml")).entries)
    assert len(ids) > 500
    assert [each for each in ids if find_by_doc_id(assembly, each) is None] == []


@pytest.fixture
def resaved(shop, tmp_path):
    def save(change):
        (tmp_path / "Shop.xml").write_bytes(change(shop.with_suffix(".xml").read_text(encoding="utf-8")))
        return tmp_path / shutil.copy(shop, tmp_path)

    return save


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace('name="T:Shop.Order"', "name = 'T:Shop.Order' ").encode(),
        lambda text: text.replace("</members>", '<!-- <member name="T:Shop.Order"/> --></members>').encode(),
        lambda text: text.replace("Adds one", "Adds <one").encode(),
    ],
)
def test_a_file_saved_another_way_reads_the_same(server, resaved, change):
    docs = server.data("get_xml_docs_for_type", assemblyPath=resaved(change), typeName="Order")["docs"]
    assert docs["Summary"] == ORDER


def test_an_edited_file_is_read_again_in_its_code_page(server, resaved):
    query = {"assemblyPath": resaved(str.encode), "typeName": "Order"}
    assert server.data("get_xml_docs_for_type", **query)["docs"]["Summary"] == ORDER
    resaved(lambda text: text.replace("customer", "café").encode("cp1252"))
    assert server.data("get_xml_docs_for_type", **query)["docs"]["Summary"].startswith("A café's")


def test_entities_do_not_expand_and_the_line_is_named(server, resaved):
    declared = '<!DOCTYPE doc [<!ENTITY big "expanded">]><doc>'
    path = resaved(lambda text: text.replace("<doc>", declared).replace("customer", "&big;").encode())
    line = path.with_suffix(".xml").read_text(encoding="utf-8").partition("&big;")[0].count("\n") + 1
    assert (
        f"line {line}"
        in server.error("get_xml_docs_for_type", "XmlNotFound", assemblyPath=path, typeName="Order")["message"]
    )


def test_no_file_at_all(server, shop, tmp_path):
    error = server.error(
        "get_xml_docs_for_type", "XmlNotFound", assemblyPath=shutil.copy(shop, tmp_path), typeName="Order"
    )
    assert "GenerateDocumentationFile" in error["suggestion"]
