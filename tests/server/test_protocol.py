"""The MCP surface through Python's client, in both protocol eras."""

import json
import shutil
import sys
import threading
from urllib.parse import quote

import mcp_types as types
import pytest
from mcp import MCPError

from tests.support.client import connect
from tests.support.examples import spec
from tests.support.raw_server import RawServer

TYPE, DOCS, PACKAGE = (resource.uri_template for resource in spec().resources.values())


@pytest.fixture(scope="module", params=["auto", "legacy"])
def mode(request):
    return request.param


@pytest.fixture(scope="module")
def era(mode, shop, tmp_path_factory):
    cache = tmp_path_factory.mktemp("packages")
    for version in ("1.2.0", "1.10.0"):
        (cache / "shop" / version / "lib" / "net10.0").mkdir(parents=True)
        shutil.copy(shop, cache / "shop" / version / "lib" / "net10.0")
    with connect(mode=mode, env={"NUGET_PACKAGES": cache}) as session:
        assert session.client.protocol_version == {"auto": "2026-07-28", "legacy": "2025-11-25"}[mode]
        yield session


def read(session, template, **values):
    uri = template.format(**{name: quote(str(value), safe="") for name, value in values.items()})
    return json.loads(session.run("read_resource", uri).contents[0].text)


def refusal(action):
    with pytest.raises(MCPError) as caught:
        action()
    assert caught.value.code == types.INVALID_PARAMS
    return caught.value


def test_the_full_profile(era, mode):
    listing = era.run("list_tools")
    names = [tool.name for tool in listing.tools]
    assert names == sorted(set(spec().tools) - {"load_tools", "invoke_tool"})
    assert len(names) <= 128
    assert "get_type_members" in era.client.instructions
    assert mode == "legacy" or (listing.ttl_ms, listing.cache_scope) == (3_600_000, "public")
    read_only = {tool.name for tool in listing.tools if tool.annotations.read_only_hint}
    assert "get_type_members" in read_only
    assert not read_only & {"launch", "attach", "invoke", "evaluate", "continue", "open_assembly", "launch_watch"}


def test_an_unknown_tool_is_a_protocol_error(era):
    assert refusal(lambda: era.call("get_type_member")).data["candidates"][0] == "get_type_members"
    refusal(lambda: era.call("load_tools"))


def test_links_lead_to_their_types(era, shop):
    result = era.run("call_tool", "search_members", {"assemblyPath": str(shop), "nameContains": "Inner"})
    (link,) = result.content[1:]
    resource = era.run("read_resource", link.uri)
    assert json.loads(resource.contents[0].text)["data"]["FullName"] == "Shop.Box<T>+Inner<TOther>"


@pytest.mark.parametrize(("version", "blocks"), [("2024-11-05", 1), ("2025-03-26", 1), ("2025-06-18", 3)])
def test_older_clients_get_no_links(shop, version, blocks):
    with RawServer(protocol=version) as server:
        call = {"name": "get_types_from_assembly", "arguments": {"assemblyPath": shop, "maxItems": 2}}
        assert len(server.request("tools/call", call)["content"]) == blocks


def test_resources(era, shop, tmp_path):
    assert [each.uri_template for each in era.run("list_resource_templates").resource_templates] == [
        TYPE,
        DOCS,
        PACKAGE,
    ]
    odd = tmp_path / ("a b#%20é" if sys.platform == "win32" else "a b#%20?é") / "type"
    odd.mkdir(parents=True)
    assert read(era, TYPE, path=shutil.copy(shop, odd), fullName="Shop.Money")["data"]["Name"] == "Money"
    assert read(era, DOCS, path=shop, memberId="T:Shop.Order")["data"]["docs"]["Summary"].startswith("A customer")
    docs = read(era, DOCS, path=shop, memberId="M:Shop.Order.Add(System.String,System.Int32)")["data"]["docs"]
    assert docs["Summary"].startswith("Adds several")
    assert read(era, PACKAGE, packageId="Shop", version="1.2.0")["data"]["resolvedTfm"] == "net10.0"


def test_a_missing_resource(era, shop):
    assert refusal(lambda: read(era, TYPE, path=shop, fullName="Nope")).data["code"] == "TypeNotFound"
    refusal(lambda: read(era, DOCS, path=shop, memberId="M:Shop.Order.Add(System.Guid)"))
    refusal(lambda: read(era, PACKAGE, packageId="..", version="1"))
    refusal(lambda: era.run("read_resource", "sherlock://elsewhere"))


def test_prompts(era):
    listed = {prompt.name: prompt for prompt in era.run("list_prompts").prompts}
    assert list(listed) == ["debug_failure", "explain_type", "explore_package", "who_calls"]
    for name, prompt in listed.items():
        for arguments in (prompt.arguments, [each for each in prompt.arguments if each.required]):
            values = {each.name: f'{each.name} "{{typeName}}"' for each in arguments}
            (message,) = era.run("get_prompt", name, values).messages
            assert [each for each in values.values() if json.dumps(each) not in message.content.text] == []
    assert "typeName" in refusal(lambda: era.run("get_prompt", "explain_type", {"assemblyPath": "a"})).message
    refusal(lambda: era.run("get_prompt", "nope"))


def test_completion(era, shop):
    def values(reference, name, typed, **others):
        is_template = "://" in reference
        ref = types.ResourceTemplateReference(uri=reference) if is_template else types.PromptReference(name=reference)
        context = {key: str(value) for key, value in others.items()}
        return era.run("complete", ref, {"name": name, "value": typed}, context).completion

    core = str(shop.with_name("Shop.Core.dll"))
    assert values(TYPE, "path", core[:-6]).values == [core]
    assert values("who_calls", "additionalAssemblies", f"a.dll,{core[:-6]}").values == [f"a.dll,{core}"]
    assert values(TYPE, "fullName", "box", path=shop).values == ["Shop.Box", "Shop.Box`1", "Shop.Box`1+Inner`1"]
    assert values(DOCS, "memberId", "P:Shop.O", path=shop).values == ["P:Shop.Order.Id"]
    assert values("who_calls", "memberName", "ru", assemblyPath=shop, typeName="Order").values == ["Rush"]
    assert values("explore_package", "packageId", "Sh").values == ["shop"]
    assert values(PACKAGE, "version", "", packageId="Shop").values == ["1.10.0", "1.2.0"]
    assert values("explain_type", "typeName", "a").values == []
    many = values("explain_type", "typeName", "", assemblyPath="System.Private.CoreLib")
    assert (len(many.values), many.has_more) == (100, True)


@pytest.mark.parametrize(
    ("action", "answer", "expected"),
    [("accept", "Shop.Options", "Shop.Options"), ("accept", "Shop.Order", None), ("decline", None, None)],
)
def test_an_ambiguous_type_is_put_to_the_user(mode, shop, action, answer, expected):
    asked = []

    async def elicit(_, params):
        asked.append(params.requested_schema["properties"]["typeName"]["enum"])
        return types.ElicitResult(action=action, content=answer and {"typeName": answer})

    arguments = {"assemblyPath": shop, "typeName": "Options"}
    with connect("--profile=core", mode=mode, elicitation_callback=elicit) as session:
        replies = [
            session.call("get_type_info", **arguments),
            session.call("invoke_tool", name="get_type_info", arguments=arguments),
        ]
    assert asked == [["Shop.Features.Options", "Shop.Options"]] * 2
    for reply in replies:
        assert reply["data"]["FullName"] == expected if expected else reply["code"] == "AmbiguousTypeName"


def test_an_ambiguous_framework_is_put_to_the_user(mode, projects):
    async def elicit(_, params):
        return types.ElicitResult(
            action="accept", content={"tfm": params.requested_schema["properties"]["tfm"]["enum"][-1]}
        )

    query = {"projectPath": projects / "central" / "Lib"}
    with connect(mode=mode) as plain, connect(mode=mode, elicitation_callback=elicit) as asked:
        candidates = plain.error("get_package_graph", "AmbiguousTargetFramework", **query)["recommendedParams"][
            "candidates"
        ]
        assert asked.data("get_package_graph", **query)["targetFramework"] == candidates[-1]


def test_a_controller_hints_at_its_endpoints(era):
    reply = era.call("get_type_info", assemblyPath="Microsoft.AspNetCore.Mvc.Core", typeName="ControllerBase")
    assert [(hint["tool"], hint["group"]) for hint in reply["hints"]] == [("find_endpoints", "frameworks")]


def test_loading_a_group_changes_the_list_and_says_so(mode, shop):
    changed = threading.Event()

    async def on_message(message):
        if isinstance(message, types.ToolListChangedNotification):
            changed.set()

    with connect(mode=mode, env={"SHERLOCK_TOOL_PROFILE": "Core"}, message_handler=on_message) as session:
        before = session.run("list_tools")
        assert len(before.tools) == 24
        assert session.error("get_nested_types", "ToolNotLoaded")["recommendedParams"] == {"groups": ["metadata"]}
        if mode == "legacy":
            session.data("load_tools", groups=["METADATA"])
            assert changed.wait(60)
        else:
            assert before.cache_scope == "private"
            with session.portal.wrap_async_context_manager(session.client.listen(tools_list_changed=True)) as events:
                session.data("load_tools", groups=["METADATA"])
                assert type(session.portal.call(events.__anext__)).__name__ == "ToolsListChanged"
        assert len(session.run("list_tools").tools) == 30
        session.data("get_nested_types", assemblyPath=shop, typeName="Order")
