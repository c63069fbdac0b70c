// Answers with NuGet's own libraries. Each question on stdin is [kind, what is wanted, ...what is offered].
using System.Text.Json;
using NuGet.Frameworks;
using NuGet.Versioning;

foreach (var question in JsonSerializer.Deserialize<string[][]>(Console.In.ReadToEnd()))
{
    var (wanted, offered) = (question[1], question[2..]);
    object answer = question[0] switch
    {
        "nearest" => NuGetFrameworkUtility.GetNearest(offered, NuGetFramework.Parse(wanted), NuGetFramework.ParseFolder),
        "order" => offered.OrderBy(NuGetVersion.Parse).ToArray(),
        _ => Best(VersionRange.Parse(wanted), offered),
    };
    Console.WriteLine(JsonSerializer.Serialize(answer));
}

// A floating range falls back to the nearest version above, with a warning; that is not a match.
static string Best(VersionRange range, string[] offered) =>
    range.FindBestMatch(offered.Select(NuGetVersion.Parse)) is { } best && (!range.IsFloating || range.Float.Satisfies(best))
        ? best.OriginalVersion
        : null;
