using System.Runtime.Loader;

namespace ClrScope.InvokeHost;

/// <summary>The runtime resolves what the target's deps.json lists. Anything else is looked for beside it.</summary>
static class Loader
{
    public static Type LoadType(Request request)
    {
        var folder = Path.GetDirectoryName(request.Assembly)!;
        AppContext.SetData("APP_CONTEXT_BASE_DIRECTORY", folder + Path.DirectorySeparatorChar);
        AssemblyLoadContext.Default.Resolving += (context, name) =>
        {
            var path = Path.Combine(folder, name.CultureName ?? "", name.Name + ".dll");
            return File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
        };
        var core = typeof(object).Assembly;
        var isCore = Path.GetFileName(request.Assembly) == Path.GetFileName(core.Location);
        var assembly = isCore ? core : AssemblyLoadContext.Default.LoadFromAssemblyPath(request.Assembly);
        var type = assembly.GetType(request.Type, throwOnError: true)!;
        return type.IsGenericTypeDefinition ? Instantiate(type.MakeGenericType, request.TypeArguments) : type;
    }

    public static T Instantiate<T>(Func<Type[], T> make, string[] typeArguments)
    {
        try
        {
            return make([.. typeArguments.Select(name => Type.GetType(name, throwOnError: true)!)]);
        }
        catch (ArgumentException brokenConstraint)
        {
            throw new Refusal("Type arguments do not fit", brokenConstraint.Message);
        }
    }
}
