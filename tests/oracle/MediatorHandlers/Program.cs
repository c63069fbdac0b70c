// Prints each MediatR interface of each concrete type in a folder's assemblies, as reflection sees it.
using System.Reflection;
using System.Text.Json;

foreach (var path in Directory.GetFiles(args[0], "*.dll"))
    foreach (var type in TypesOf(path).Where(type => type is { IsAbstract: false }))
        foreach (var face in type.GetInterfaces().Where(face => face is { Namespace: "MediatR", IsGenericType: true }))
            Console.WriteLine(JsonSerializer.Serialize(new
            {
                file = Path.GetFileName(path),
                handler = type.ToString(),
                name = face.Name,
                arguments = face.GetGenericArguments().Select(argument => argument.ToString()),
            }));

static Type[] TypesOf(string path)
{
    try { return Assembly.LoadFrom(path).GetTypes(); }
    catch (ReflectionTypeLoadException partial) { return partial.Types; }
    // A native file, or one whose name the running framework has already taken.
    catch (Exception error) when (error is BadImageFormatException or FileLoadException) { return []; }
}
