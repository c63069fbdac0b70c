using System;
using System.Reflection;

namespace ClrScope;

/// <summary>Reads the fields in which a compiler keeps variables. No code of the program runs.</summary>
internal static class HiddenFields
{
    private const BindingFlags Declared =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    /// <summary>`holder` is the token of a struct's type in that module, and 0 for an object.</summary>
    public static Work Of(string paths, string module, int holder)
    {
        var type = holder == 0 ? typeof(object) : Expressions.Owner(Guid.Parse(module)).ManifestModule.ResolveType(holder);
        return new([type], inputs => Array.ConvertAll(paths.Split('|'), path => Follow(inputs[0], path)));
    }

    /// <summary>Each step is "Type:field", since a base class may have a field of the same name.</summary>
    private static (object?, Type) Follow(object? value, string path)
    {
        var declared = typeof(object);
        foreach (var step in path.Split('/'))
        {
            var names = step.Split(':');
            var owner = value!.GetType();
            while (owner.Name != names[0])
                owner = owner.BaseType!;
            var field = owner.GetField(names[1], Declared)!;
            (value, declared) = (field.GetValue(value), field.FieldType);
        }
        return (value, declared);
    }
}
