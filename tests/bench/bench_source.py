"""Original source, decompiling and stack traces."""

from tests.bench.rows import Row
from tests.support.builds import built_dll
from tests.support.crashes import crash
from tests.support.dotnet import omnisharp_folder
from tests.support.raw_server import RawServer


def measure(_options):
    library = {"assemblyPath": omnisharp_folder() / "Newtonsoft.Json.dll", "typeName": "JObject"}
    cuts = {"assemblyPath": built_dll("Cuts"), "typeName": "Bodies"}
    trace = {"assemblyPath": built_dll("Crashes"), "stackTrace": crash("aggregate")}
    with RawServer() as server:
        yield Row("get_member_source, first", server.timed("get_member_source", **cuts, memberName="Raw")[0], "s")
        yield Row("get_member_source, next", server.timed("get_member_source", **cuts, memberName="Sum")[0], "s")
        yield Row("explain_stack_trace", server.timed("explain_stack_trace", **trace)[0], "s")
        yield Row("decompile_member, first", server.timed("decompile_member", **library, memberName="Parse")[0], "s")
        yield Row("decompile_member, next", server.timed("decompile_member", **library, memberName="Load")[0], "s")
        seconds, page = server.timed("decompile_type", **library)
        yield Row("decompile_type, first page", seconds, "s")
        seconds, _ = server.timed("decompile_type", **library, continuationToken=page["continuationToken"])
        yield Row("decompile_type, next page", seconds, "s")
