using System.Text.Json.Serialization;

namespace ClrScope.InvokeHost;

/// <summary>Turns JSON values into a method's arguments.</summary>
static class Arguments
{
    const int Poor = 100;
    const int NonPublic = 100_000;

    static readonly Type[] NumbersByPreference = [typeof(int), typeof(long), typeof(double), typeof(decimal), typeof(float)];

    static readonly JsonSerializerOptions Options = new()
    {
        PropertyNameCaseInsensitive = true,
        IncludeFields = true,
        NumberHandling = JsonNumberHandling.AllowReadingFromString | JsonNumberHandling.AllowNamedFloatingPointLiterals,
        // A misspelt property would otherwise be dropped in silence.
        UnmappedMemberHandling = JsonUnmappedMemberHandling.Disallow,
        TypeInfoResolver = ArgumentContracts.Resolver,
        Converters = { new JsonStringEnumConverter(), new PlainValueConverter() },
    };

    /// <summary>Lower is better. Prefers exact kinds, no defaults, and a logger to none.</summary>
    public static int Cost(MethodBase method, JsonElement[] given) =>
        (method.IsPublic ? 0 : NonPublic) + Pair(method, given).Sum(pair =>
            pair.Value is { } value ? 4 * Cost(TypeOf(pair.Parameter), value) + (IsParams(pair.Parameter) ? 2 : 0)
            : Loggers.IsLogger(pair.Parameter.ParameterType) ? -1 : 1);

    public static object?[] Bind(MethodBase method, JsonElement[] given, string listName) =>
        [.. Pair(method, given).Select(pair => pair.Value is { } value ? Convert(pair.Parameter, value, listName) : Supply(pair.Parameter))];

    /// <summary>Each parameter with its JSON value, or with none if the host supplies it.</summary>
    static IEnumerable<(ParameterInfo Parameter, JsonElement? Value)> Pair(MethodBase method, JsonElement[] given)
    {
        var left = new Queue<JsonElement>(given);
        foreach (var parameter in method.GetParameters())
        {
            if (IsSupplied(parameter))
                yield return (parameter, null);
            else if (IsParams(parameter) && !(left.Count == 1 && left.Peek().ValueKind == JsonValueKind.Array))
                yield return (parameter, JsonSerializer.SerializeToElement(left.ToArray()));
            else
                yield return (parameter, left.Count > 0 ? left.Dequeue() : null);
        }
    }

    /// <summary>As is_supplied in plan.py.</summary>
    static bool IsSupplied(ParameterInfo parameter) =>
        (parameter.ParameterType.IsByRef && parameter.IsOut && !parameter.IsIn)
        || parameter.ParameterType == typeof(CancellationToken)
        || Loggers.IsLogger(parameter.ParameterType);

    static bool IsParams(ParameterInfo parameter) =>
        parameter.CustomAttributes.Any(each => each.AttributeType.Name is "ParamArrayAttribute" or "ParamCollectionAttribute");

    static Type TypeOf(ParameterInfo parameter) =>
        parameter.ParameterType.IsByRef ? parameter.ParameterType.GetElementType()! : parameter.ParameterType;

    /// <summary>Reflection turns null into the default of a value type.</summary>
    static object? Supply(ParameterInfo parameter) =>
        Loggers.IsLogger(parameter.ParameterType) ? Loggers.Create(parameter.ParameterType, parameter.Member.DeclaringType!)
        : parameter.HasDefaultValue ? Type.Missing
        : null;

    static object? Convert(ParameterInfo parameter, JsonElement value, string listName)
    {
        var type = TypeOf(parameter);
        try
        {
            if (type is { Namespace: "Microsoft.Extensions.Options", Name: "IOptions`1" })
            {
                var wrapper = type.Assembly.GetType("Microsoft.Extensions.Options.OptionsWrapper`1", throwOnError: true)!;
                var settings = value.Deserialize(type.GenericTypeArguments[0], Options);
                return Activator.CreateInstance(wrapper.MakeGenericType(type.GenericTypeArguments), [settings]);
            }
            return value.ValueKind == JsonValueKind.Null && !type.IsValueType ? null : value.Deserialize(type, Options);
        }
        catch (Exception error) when (error is not (FileNotFoundException or FileLoadException or TypeLoadException))
        {
            // The position is within the one value, and would only mislead.
            var cause = error.Message.Split(" Path: ")[0];
            cause += type.IsEnum ? $" Its names: {string.Join(", ", Enum.GetNames(type).Take(50))}." : "";
            var path = error is JsonException { Path.Length: > 1 } json ? $" at {json.Path}" : "";
            throw new Refusal("Arguments do not fit", $"The value in {listName} for '{parameter.Name}' does not fit{path}: {cause}");
        }
    }

    static int Cost(Type type, JsonElement value) =>
        Nullable.GetUnderlyingType(type) is { } plain ? 2 * PlainCost(plain, value) + 1 : 2 * PlainCost(type, value);

    static int PlainCost(Type type, JsonElement value)
    {
        if (type == typeof(object))
            return Poor / 2;
        var isNumber = !type.IsEnum && Type.GetTypeCode(type) is >= TypeCode.SByte and <= TypeCode.Decimal;
        var preference = Array.IndexOf(NumbersByPreference, type);
        var element = type.GetElementType() ?? (type.GenericTypeArguments is [var only] ? only : null);
        return value.ValueKind switch
        {
            JsonValueKind.Number when isNumber => preference >= 0 ? preference : (int)Type.GetTypeCode(type),
            JsonValueKind.String => type == typeof(string) ? 0 : isNumber ? Poor + (int)Type.GetTypeCode(type) : 1,
            JsonValueKind.Array when element is not null =>
                (type.IsArray ? 0 : 1) + value.EnumerateArray().Select(each => Cost(element, each)).DefaultIfEmpty().Max(),
            JsonValueKind.Number => Poor,
            _ => 0,
        };
    }
}
