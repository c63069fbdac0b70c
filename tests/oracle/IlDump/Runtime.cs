using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

static class Runtime
{
    static object[] Identity(MemberInfo member) => [member.Module.Name, member.MetadataToken];

    // What the runtime binds each MemberRef to.
    public static IEnumerable<object> Bindings(Assembly assembly)
    {
        using var file = new PEReader(File.OpenRead(assembly.Location));
        var context = Enumerable.Repeat(typeof(string), 16).ToArray();
        foreach (var token in file.GetMetadataReader().MemberReferences.Select(each => MetadataTokens.GetToken(each)))
        {
            MemberInfo member;
            try
            {
                member = assembly.ManifestModule.ResolveMember(token, context, context)!;
            }
            catch (Exception error) when (error is ArgumentException or TypeLoadException)
            {
                continue; // A string does not meet the constraints of its generic parent.
            }
            if (!member.DeclaringType!.IsArray)
                yield return new { token, member = Identity(member) };
        }
    }

    // For each class and struct, the methods that the runtime runs for its interfaces and for its overrides.
    public static IEnumerable<object> Slots(Assembly assembly)
    {
        const BindingFlags Own = BindingFlags.DeclaredOnly | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        foreach (var type in assembly.GetTypes().Where(each => !each.IsInterface))
        {
            var pairs = type.GetInterfaces().Select(type.GetInterfaceMap)
                .SelectMany(map => map.InterfaceMethods.Zip(map.TargetMethods))
                .Concat(type.GetMethods(Own).Select(each => (each.GetBaseDefinition(), each)).Where(pair => pair.Item1 != pair.each));
            foreach (var (declared, target) in pairs.Where(pair => pair.Item2 is not null))
                yield return new { type = type.MetadataToken, declared = Identity(declared), target = Identity(target) };
        }
    }
}
