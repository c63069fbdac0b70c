namespace ClrScope.InvokeHost;

static class Thrown
{
    const int MaxExceptions = 5;
    const int MaxFrames = 12;

    static readonly string[] Plumbing =
        ["ClrScope.InvokeHost.", "System.Reflection.", "System.RuntimeMethodHandle.", "InvokeStub_", "--- "];

    /// <summary>The exception, then those inside it.</summary>
    public static JsonArray Describe(Exception exception) =>
        [.. WithInner(exception).Take(MaxExceptions).Select(each => new JsonObject
        {
            ["type"] = each.GetType().ToString(),
            ["message"] = Report.Cut(each.Message.Trim(), 1_000),
            ["stackTrace"] = new JsonArray([.. Frames(each).Select(frame => JsonValue.Create(Report.Cut(frame, 400)))]),
        })];

    static IEnumerable<Exception> WithInner(Exception? exception) =>
        exception is null ? []
        : exception is AggregateException many ? many.InnerExceptions.SelectMany(WithInner).Prepend(exception)
        : WithInner(exception.InnerException).Prepend(exception);

    static IEnumerable<string> Frames(Exception exception) =>
        (exception.StackTrace ?? "").Split('\n', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries)
            .Where(line => !Plumbing.Any(line.Contains))
            .Take(MaxFrames);
}
