using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using Microsoft.CodeAnalysis;

namespace ClrScope.UpgradeChecker;

/// <summary>What .editorconfig and .globalconfig files say about each warning.</summary>
sealed class ConfiguredSeverities : SyntaxTreeOptionsProvider
{
    readonly Dictionary<string, AnalyzerConfigOptionsResult> byPath;
    readonly AnalyzerConfigOptionsResult global;

    public ConfiguredSeverities(Project project)
    {
        var files = project.Configs.Select(path => AnalyzerConfig.Parse(File.ReadAllText(path), path));
        var configs = AnalyzerConfigSet.Create(files.ToList());
        byPath = project.Sources.Select(each => each.Path).Distinct()
            .ToDictionary(path => path, configs.GetOptionsForSourcePath);
        global = configs.GlobalConfigOptions;
    }

    public override GeneratedKind IsGenerated(SyntaxTree tree, CancellationToken _) => GeneratedKind.Unknown;

    public override bool TryGetDiagnosticValue(
        SyntaxTree tree, string id, CancellationToken _, out ReportDiagnostic severity) =>
        byPath[tree.FilePath].TreeOptions.TryGetValue(id, out severity);

    public override bool TryGetGlobalDiagnosticValue(string id, CancellationToken _, out ReportDiagnostic severity) =>
        global.TreeOptions.TryGetValue(id, out severity);
}
