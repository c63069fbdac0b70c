namespace ClrScope.InvokeHost;

sealed record BoundCall(string Key, MethodBase Target, object?[] Values);

/// <summary>Picks the overload that suits the JSON values best.</summary>
static class Overloads
{
    const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.DeclaredOnly;

    public static BoundCall ChooseMethod(Type type, Request request)
    {
        var names = request.Methods.Select(key => key.Split("::")[1]).ToHashSet();
        var methods =
            from owner in SelfAndBases(type)
            from method in owner.GetMethods(Declared | BindingFlags.Static)
            where names.Contains(method.Name) && request.Methods.Contains(KeyOf(method))
            select (MethodBase)method;
        return Choose(methods, request.Args, "args", request.MethodTypeArguments);
    }

    public static BoundCall ChooseConstructor(Type type, Request request)
    {
        var constructors = type.GetConstructors(Declared).Where(each => request.Constructors.Contains(KeyOf(each)));
        return Choose(constructors, request.CtorArgs, "ctorArgs", []);
    }

    static BoundCall Choose(IEnumerable<MethodBase> candidates, JsonElement[] given, string listName, string[] typeArguments)
    {
        var closed = candidates.Select(each => each is MethodInfo { IsGenericMethodDefinition: true } open
            ? Loader.Instantiate(open.MakeGenericMethod, typeArguments)
            : each);
        var problems = new List<string>();
        // Converting runs the constructors of argument types, so worse overloads are tried only if better ones fail.
        foreach (var equals in closed.GroupBy(each => Arguments.Cost(each, given)).OrderBy(group => group.Key))
        {
            var bound = new List<BoundCall>();
            foreach (var candidate in equals)
            {
                try
                {
                    bound.Add(new(KeyOf(candidate), candidate, Arguments.Bind(candidate, given, listName)));
                }
                catch (Refusal refusal)
                {
                    problems.Add(refusal.Message);
                }
            }
            if (bound.Count == 1)
                return bound[0];
            if (bound.Count > 1)
                throw new Refusal("Ambiguous call", $"{listName} fit {bound.Count} overloads equally well.");
        }
        if (problems.Count == 0)
            throw new Refusal("Could not load", "The assembly that the runtime loaded has no such method. Was it just rebuilt?");
        throw new Refusal("Arguments do not fit", string.Join(" ", problems.Distinct().Take(5)));
    }

    static IEnumerable<Type> SelfAndBases(Type? type)
    {
        for (; type is not null; type = type.BaseType)
            yield return type;
    }

    /// <summary>As key_of in plan.py. Tokens would not do: a base class may have been read from a reference assembly.</summary>
    static string KeyOf(MethodBase method)
    {
        var open = method.Module.ResolveMethod(method.MetadataToken)!;
        var arity = open.IsGenericMethod ? open.GetGenericArguments().Length : 0;
        return $"{open.DeclaringType!.FullName}::{open.Name}::{arity}({Spell(open.GetParameters().Select(each => each.ParameterType))})";
    }

    static string Spell(IEnumerable<Type> types) => string.Join(",", types.Select(Spell));

    static string Spell(Type type) => type switch
    {
        { IsGenericParameter: true } => (type.IsGenericMethodParameter ? "!!" : "!") + type.GenericParameterPosition,
        { IsByRef: true } => Spell(type.GetElementType()!) + "&",
        { IsArray: true } => $"{Spell(type.GetElementType()!)}[{(type.IsSZArray ? 0 : type.GetArrayRank())}]",
        { IsPointer: true } or { IsFunctionPointer: true } => "*",
        { IsGenericType: true } => $"{type.GetGenericTypeDefinition().FullName}<{Spell(type.GetGenericArguments())}>",
        _ => type.FullName!,
    };
}
