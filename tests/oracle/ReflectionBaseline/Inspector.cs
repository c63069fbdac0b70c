using System.Reflection;
using System.Runtime.InteropServices;

/// <summary>One assembly in a MetadataLoadContext that stays open between calls.</summary>
class Inspector
{
    const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    readonly Assembly assembly;
    readonly Lazy<IlReader> il;

    public Inspector(string path)
    {
        var files = new[] { Path.GetDirectoryName(path)!, RuntimeEnvironment.GetRuntimeDirectory() }
            .SelectMany(folder => Directory.GetFiles(folder, "*.dll")).DistinctBy(Path.GetFileName);
        assembly = new MetadataLoadContext(new PathAssemblyResolver(files)).LoadFromAssemblyPath(path);
        il = new(() => new IlReader(path));
    }

    public IEnumerable<object> Types() => assembly.GetExportedTypes().Select(type => new
    {
        type.FullName,
        type.Namespace,
        Kind = type.IsInterface ? 1 : type.IsEnum ? 2 : type.IsValueType ? 3 : 0,
    });

    public IEnumerable<object> Methods(string type) => assembly.GetType(type, true)!.GetMethods(Declared)
        .Where(method => !method.IsSpecialName).OrderBy(method => method.Name)
        .Select(method => new { method.Name, Signature = Signature(method) });

    public IEnumerable<object> Search(string text) =>
        from type in assembly.GetExportedTypes()
        from member in type.GetMembers(Declared).Prepend(type)
        where member.Name.Contains(text, StringComparison.OrdinalIgnoreCase) && member is not MethodBase { IsSpecialName: true }
        orderby type.FullName, member.Name
        select new { type.FullName, member.Name, Signature = Signature(member) };

    public IEnumerable<object> Implementations(string name) =>
        from type in assembly.GetExportedTypes()
        where type.GetInterfaces().Concat(Bases(type)).Any(above => Is(above, name))
        select new { type.FullName };

    public IEnumerable<object> References(string name, bool inBodies) =>
        from type in assembly.GetExportedTypes()
        from member in type.GetMembers(Declared)
        from kind in Mentions(member, name).Concat(inBodies ? BodyMentions(member, name) : [])
        select new { type.FullName, member.Name, kind };

    public IEnumerable<object> Calls(string type, string name) => assembly.GetType(type, true)!.GetMethods(Declared)
        .Where(method => method.Name == name).SelectMany(method => il.Value.Targets(method.MetadataToken))
        .Select(target => $"{target.Type}.{target.Member}").Distinct().Order();

    IEnumerable<string> BodyMentions(MemberInfo member, string name) => member is MethodBase
        ? il.Value.Targets(member.MetadataToken).Distinct().Where(target => target.Type == name).Select(each => each.Member)
        : [];

    static IEnumerable<string> Mentions(MemberInfo member, string name) => (member switch
    {
        MethodInfo { IsSpecialName: false } method => method.GetParameters()
            .Select(parameter => ("parameter", parameter.ParameterType)).Prepend(("return", method.ReturnType)),
        PropertyInfo property => [("property", property.PropertyType)],
        FieldInfo field => [("field", field.FieldType)],
        EventInfo each => [("event", each.EventHandlerType!)],
        _ => Enumerable.Empty<(string, Type)>(),
    }).Where(use => Holds(use.Item2, name)).Select(use => use.Item1);

    static bool Holds(Type type, string name) => type.HasElementType
        ? Holds(type.GetElementType()!, name)
        : Is(type, name) || type.GenericTypeArguments.Any(argument => Holds(argument, name));

    static bool Is(Type type, string name) =>
        (type.IsConstructedGenericType ? type.GetGenericTypeDefinition() : type).FullName == name;

    static IEnumerable<Type> Bases(Type type) => type.BaseType is { } above ? Bases(above).Prepend(above) : [];

    static string Signature(MemberInfo member) => member switch
    {
        MethodInfo method => $"{Name(method.ReturnType)} {method.Name}({string.Join(", ", method.GetParameters().Select(
            each => $"{Name(each.ParameterType)} {each.Name}{(each.HasDefaultValue ? $" = {each.RawDefaultValue}" : "")}"))})",
        PropertyInfo property => $"{Name(property.PropertyType)} {property.Name}",
        FieldInfo field => $"{Name(field.FieldType)} {field.Name}",
        _ => member.Name,
    };

    static string Name(Type type) => type.IsConstructedGenericType
        ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GenericTypeArguments.Select(Name))}>"
        : type.Name;
}
