using System.Collections;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace ClrScope.InvokeHost;

/// <summary>Any value as JSON of bounded size. The serializer would fail on cycles and throwing getters.</summary>
sealed class ValueWriter
{
    public const int MaxItems = 200;
    const int MaxDepth = 8;
    const long LargestExactInteger = 1L << 53;

    readonly HashSet<object> ancestors = new(ReferenceEqualityComparer.Instance);
    int charactersLeft = 16_000;

    public bool WasCut { get; private set; }

    public JsonNode? Write(object? value)
    {
        charactersLeft -= 8;
        return value switch
        {
            null => null,
            bool flag => flag,
            sbyte or byte or short or ushort or int or uint => Convert.ToInt64(value),
            // Numbers that a JSON reader would round are given as text.
            long number when number is > -LargestExactInteger and < LargestExactInteger => number,
            ulong number when number < LargestExactInteger => number,
            float number when float.IsFinite(number) => number,
            double number when double.IsFinite(number) => number,
            decimal number when Math.Abs(number) < LargestExactInteger && (decimal)(double)number == number => number,
            DateTime or DateTimeOffset or DateOnly or TimeOnly => Text(((IFormattable)value).ToString("O", null)),
            JsonElement element => Json(element),
            JsonDocument document => Json(document.RootElement),
            JsonNode node => Json(JsonSerializer.SerializeToElement(node)),
            // Json.NET's tokens all enumerate, so as collections they would lose their names and values.
            _ when JsonNetName(value) is "JObject" or "JArray" => Json(JsonDocument.Parse(value.ToString()!).RootElement),
            _ when JsonNetName(value) is "JValue" => Write(value.GetType().GetProperty("Value")!.GetValue(value)),
            _ when JsonNetName(value) is "JProperty" => Text(value.ToString()!),
            _ when IsReadAsText(value) => Text(Convert.ToString(value, CultureInfo.InvariantCulture) ?? ""),
            _ => Composite(value),
        };
    }

    static string? JsonNetName(object value) => value.GetType() is { Namespace: "Newtonsoft.Json.Linq" } type ? type.Name : null;

    /// <summary>The framework's scalars, and its objects whose properties block or lead everywhere.</summary>
    static bool IsReadAsText(object value) =>
        value is string or Enum or MemberInfo or Assembly or Delegate or Task or Stream or Exception or FileSystemInfo
            or System.Text.StringBuilder or System.Xml.Linq.XObject
        || (value is IFormattable && value.GetType().Namespace?.Split('.')[0] == "System");

    JsonNode? Json(JsonElement element) => element.ValueKind switch
    {
        JsonValueKind.Array => Items(element.EnumerateArray()),
        JsonValueKind.Object => Members(element.EnumerateObject().Select(each => Known(each.Name, each.Value))),
        JsonValueKind.String => Text(element.GetString()!),
        JsonValueKind.Undefined => null,
        _ => JsonNode.Parse(element.GetRawText()),
    };

    JsonNode Composite(object value)
    {
        if (ancestors.Contains(value))
            return Text($"<cycle: {value.GetType().Name}>");
        if (ancestors.Count >= MaxDepth)
        {
            WasCut = true;
            return Text($"<{value.GetType().Name}>");
        }
        ancestors.Add(value);
        try
        {
            return value switch
            {
                IDictionary map => Members(map.Keys.Cast<object>().Select(key => Known(key, map[key]))),
                IEnumerable items => Items(items),
                ITuple tuple => Items(Enumerable.Range(0, tuple.Length).Select(index => tuple[index])),
                _ => Members(PublicMembers(value)),
            };
        }
        finally
        {
            ancestors.Remove(value);
        }
    }

    static (string, Func<object?>) Known(object key, object? value) =>
        (Convert.ToString(key, CultureInfo.InvariantCulture) ?? "", () => value);

    static IEnumerable<(string, Func<object?>)> PublicMembers(object value)
    {
        const BindingFlags Visible = BindingFlags.Public | BindingFlags.Instance;
        foreach (var property in value.GetType().GetProperties(Visible))
        {
            if (property.GetGetMethod()?.GetParameters() is [] && !property.PropertyType.IsByRefLike)
                yield return (property.Name, () => property.GetValue(value, BindingFlags.DoNotWrapExceptions, null, null, null));
        }
        foreach (var field in value.GetType().GetFields(Visible))
            yield return (field.Name, () => field.GetValue(value));
    }

    JsonArray Items(IEnumerable items)
    {
        var array = new JsonArray();
        foreach (var item in items)
        {
            if (IsFull(array.Count))
                break;
            array.Add(Write(item));
        }
        return array;
    }

    JsonObject Members(IEnumerable<(string Name, Func<object?> Read)> members)
    {
        var result = new JsonObject();
        foreach (var (name, read) in members)
        {
            if (IsFull(result.Count))
                break;
            var key = Text(name);
            // Keys that print alike, and a property that hides another, must not overwrite each other.
            key = result.ContainsKey(key) ? $"{key} #{result.Count}" : key;
            try
            {
                result[key] = Write(read());
            }
            catch (Exception error)
            {
                result[key] = Text($"<threw {error.GetType().Name}: {error.Message}>");
            }
        }
        return result;
    }

    bool IsFull(int count)
    {
        var isFull = count >= MaxItems || charactersLeft <= 0;
        WasCut |= isFull;
        return isFull;
    }

    string Text(string text)
    {
        var length = 0;
        for (; length < text.Length && (charactersLeft > 0 || length < 100); length++)
            charactersLeft -= text[length] switch { '"' or '\\' or '\n' => 2, < ' ' => 6, _ => 1 }; // As JSON escapes it.
        WasCut |= length < text.Length;
        return Report.Cut(text, length);
    }
}
