"""Many calls at once, cancellations, and a file that is rewritten while it is read."""

import json
import shutil
import threading

from tests.support.builds import WORKSPACE
from tests.support.dotnet import runtime_folder
from tests.support.raw_server import RawServer

ASSEMBLIES = ["System.Text.Json", "System.Linq", "System.Private.CoreLib", "System.Net.Http", "System.Collections"]


def test_fifty_concurrent_calls_with_cancellations(server):
    calls = [
        (tool, {"assemblyPath": name, **arguments})
        for name in ASSEMBLIES
        for subject in ("IDisposable", "Exception", "CancellationToken")
        for tool, arguments in (
            ("find_references_to", {"typeName": subject, "analysisDepth": "il"}),
            ("find_implementations_of", {"typeName": subject}),
            ("search_members", {"nameContains": subject[:4]}),
        )
    ]
    scan = {"assemblyPath": "System.Linq", "additionalAssemblies": [runtime_folder()], "analysisDepth": "il"}
    calls += [("find_references_to", {**scan, "typeName": name}) for name in ("string", "int", "bool", "char", "long")]
    with RawServer(cwd=WORKSPACE) as busy:
        started = {busy.start("tools/call", {"name": tool, "arguments": given}): (tool, given) for tool, given in calls}
        cancelled = {number for number in started if number % 6 == 0 or "additionalAssemblies" in started[number][1]}
        for number in cancelled:
            busy.send({"method": "notifications/cancelled", "params": {"requestId": number}})
        replies = {}
        while not replies.keys() >= started.keys() - cancelled:
            message = busy.receive()
            replies[message.get("id")] = message
        assert busy.envelope("get_assembly_info", assemblyPath="System.Linq")["data"]["name"] == "System.Linq"
    assert len(started) == 50
    # A cancelled call may have finished first. Then its answer must be right too.
    for number in started.keys() & replies.keys():
        tool, arguments = started[number]
        assert json.loads(replies[number]["result"]["content"][0]["text"]) == server.call(tool, **arguments)


def test_a_file_that_is_being_rewritten_gives_one_build_or_an_error(server, shop, tmp_path):
    path = tmp_path / "Busy.dll"
    builds = [shop, shop.with_name("Shop.Core.dll")]
    expected = [server.data("get_types_from_assembly", assemblyPath=each)["types"] for each in builds]
    shutil.copy(shop, path)
    done = threading.Event()

    def rewrite():
        while not done.is_set():
            for content in (each.read_bytes() for each in builds):
                with path.open("wb", buffering=0) as file:
                    for start in range(0, len(content), 1024):
                        file.write(content[start : start + 1024])

    writer = threading.Thread(target=rewrite)
    writer.start()
    try:
        replies = [server.call("get_types_from_assembly", assemblyPath=path) for _ in range(200)]
    finally:
        done.set()
        writer.join()
    for reply in replies:
        assert reply.get("code") in ("InvalidAssembly", "FileChanged") or reply["data"]["types"] in expected
    assert server.data("get_types_from_assembly", assemblyPath=path)["types"] == expected[1]
