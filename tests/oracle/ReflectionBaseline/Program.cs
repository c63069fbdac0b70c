// The benchmark's baseline: a bare JSON-RPC loop that answers the workload with MetadataLoadContext.
using System.Text.Json;
using System.Text.Json.Nodes;

var opened = new Dictionary<string, Inspector>();
while (Console.ReadLine() is { } line)
{
    var message = JsonNode.Parse(line)!;
    if (message["id"] is not { } id)
        continue;
    var result = new JsonObject();
    if ((string?)message["method"] == "tools/call")
    {
        var arguments = message["params"]!["arguments"]!;
        var path = (string)arguments["assemblyPath"]!;
        if (!opened.TryGetValue(path, out var inspector))
            opened[path] = inspector = new Inspector(path);
        var text = JsonSerializer.Serialize(new { data = Answer(inspector, (string)message["params"]!["name"]!, arguments) });
        result["content"] = new JsonArray(new JsonObject { ["type"] = "text", ["text"] = text });
    }
    Console.WriteLine(new JsonObject { ["jsonrpc"] = "2.0", ["id"] = id.DeepClone(), ["result"] = result }.ToJsonString());
}

static object Answer(Inspector inspector, string tool, JsonNode arguments)
{
    var type = (string?)arguments["typeName"] ?? "";
    var found = (tool switch
    {
        "get_types_from_assembly" => inspector.Types(),
        "get_type_methods" => inspector.Methods(type),
        "search_members" => inspector.Search((string)arguments["nameContains"]!),
        "find_implementations_of" => inspector.Implementations(type),
        "find_references_to" => inspector.References(type, (string?)arguments["analysisDepth"] == "il"),
        "get_method_calls" => inspector.Calls(type, (string)arguments["methodName"]!),
        _ => throw new NotSupportedException(tool),
    }).ToList();
    var size = tool == "find_references_to" ? 25 : 50;
    return new { total = found.Count, results = found.Skip((int?)arguments["skip"] ?? 0).Take(size) };
}
