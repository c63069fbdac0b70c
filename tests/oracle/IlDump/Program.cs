// Prints one line of JSON for each item. `bodies FILE` reads with System.Reflection.Metadata.
// `bindings NAME` and `slots NAME` ask the running runtime about one of its own assemblies.
using System.Reflection;
using System.Text.Json;

IEnumerable<object> items = args[0] switch
{
    "bodies" => Bodies.Read(args[1]),
    "bindings" => Runtime.Bindings(Assembly.Load(args[1])),
    _ => Runtime.Slots(Assembly.Load(args[1])),
};
using var output = new StreamWriter(Console.OpenStandardOutput());
foreach (var item in items)
    output.WriteLine(JsonSerializer.Serialize(item));
