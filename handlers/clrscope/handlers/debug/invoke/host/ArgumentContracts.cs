using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;

namespace ClrScope.InvokeHost;

/// <summary>The serializer skips a property that has no public setter. An argument must hold all that was given.</summary>
static class ArgumentContracts
{
    const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    public static readonly IJsonTypeInfoResolver Resolver = new DefaultJsonTypeInfoResolver { Modifiers = { OpenSetters } };

    static void OpenSetters(JsonTypeInfo contract)
    {
        foreach (var each in contract.Properties)
        {
            if (each.Set is null && each.Get is not null)
                each.Set = SetterOf(each.AttributeProvider) ?? ((_, _) => throw new JsonException($"{each.Name} is computed and cannot be set."));
        }
    }

    static Action<object, object?>? SetterOf(ICustomAttributeProvider? member) => member switch
    {
        FieldInfo field => field.SetValue,
        PropertyInfo { SetMethod: not null } property => property.SetValue,
        PropertyInfo property => SetterOf(property.DeclaringType!.GetField($"<{property.Name}>k__BackingField", Own)),
        _ => null,
    };
}

/// <summary>Where the target says <c>object</c>, it expects strings and numbers, not a JsonElement.</summary>
sealed class PlainValueConverter : JsonConverter<object>
{
    public override object? Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
        Plain(JsonElement.ParseValue(ref reader));

    public override void Write(Utf8JsonWriter writer, object value, JsonSerializerOptions options) =>
        throw new NotSupportedException();

    static object? Plain(JsonElement value) => value.ValueKind switch
    {
        JsonValueKind.String => value.GetString(),
        JsonValueKind.Number when value.TryGetInt32(out var small) => small,
        JsonValueKind.Number when value.TryGetInt64(out var large) => large,
        JsonValueKind.Number => value.GetDouble(),
        JsonValueKind.True or JsonValueKind.False => value.GetBoolean(),
        JsonValueKind.Array => value.EnumerateArray().Select(Plain).ToList(),
        JsonValueKind.Object => value.EnumerateObject().ToDictionary(each => each.Name, each => Plain(each.Value)),
        _ => null,
    };
}
