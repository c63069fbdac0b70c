using System.Text;
using System.Text.Encodings.Web;

namespace ClrScope.InvokeHost;

/// <summary>
/// One JSON line per event, written at once so that it survives a crash or the time limit.
/// Under a debugger there is no file, and logs and the outcome join the program's output.
/// </summary>
static class Report
{
    const int MaxLogs = 10_000;

    static readonly JsonSerializerOptions Readable = new() { Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping };
    static TextWriter? file;
    static TextWriter console = TextWriter.Null;
    static int logCount;

    public static void Open(string? path)
    {
        var limit = path is null ? long.MaxValue : 4_000_000;
        Console.SetOut(new BoundedWriter(Console.OpenStandardOutput(), limit));
        Console.SetError(new BoundedWriter(Console.OpenStandardError(), limit));
        console = Console.Out;
        if (path is not null)
            file = TextWriter.Synchronized(new StreamWriter(path) { AutoFlush = true });
    }

    public static void Chosen(string key) => Write("chosen", key);

    public static void Log(string level, string category, string message, Exception? exception)
    {
        var failure = exception is null ? null : Cut($"{exception.GetType()}: {exception.Message}", 500);
        if (file is null)
            console.WriteLine($"[{level}] {category}: {message} {failure}".TrimEnd());
        else if (Interlocked.Increment(ref logCount) <= MaxLogs)
            Write("log", new JsonObject
            {
                ["level"] = level,
                ["category"] = Cut(category, 200),
                ["message"] = Cut(message, 1_000),
                ["exception"] = failure,
            });
    }

    public static void Outcome(JsonObject outcome)
    {
        if (file is null)
        {
            outcome.Remove("durationMs"); // It would count the time spent stopped.
            console.WriteLine($"invoke: {outcome.ToJsonString(Readable)}");
            return;
        }
        Write("logCount", logCount);
        Write("outcome", outcome);
    }

    public static string Cut(string text, int length) =>
        text.Length <= length ? text
        : $"{text[..(char.IsHighSurrogate(text[length - 1]) ? length - 1 : length)]}… ({text.Length} characters)";

    static void Write(string kind, JsonNode value) => file?.WriteLine(new JsonArray(kind, value).ToJsonString());

    /// <summary>UTF-8 on every system, and a loop that prints cannot fill the disk.</summary>
    sealed class BoundedWriter(Stream stream, long charactersLeft) : TextWriter
    {
        readonly StreamWriter inner = new(stream, new UTF8Encoding(false)) { AutoFlush = true };

        public override Encoding Encoding => inner.Encoding;

        public override void Write(char value) => Write(value.ToString());

        public override void Write(char[] buffer, int index, int count) => Write(new string(buffer, index, count));

        public override void WriteLine(string? value) => Write(value + NewLine);

        public override void Write(string? value)
        {
            if (value is null || charactersLeft < 0)
                return;
            inner.Write(value.Length <= charactersLeft ? value : $"{value[..(int)charactersLeft]}\n[later output was dropped]\n");
            charactersLeft -= value.Length;
        }
    }
}
