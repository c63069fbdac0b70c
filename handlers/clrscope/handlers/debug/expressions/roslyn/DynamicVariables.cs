using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace ClrScope.Compiler;

/// <summary>The fields of a state machine have object where the source has dynamic, so only the source can tell.</summary>
internal static class DynamicVariables
{
    private static readonly Regex Loose = new(@"(?<![@\w])(object|dynamic)\b");

    /// <summary>The frame's variables, with dynamic wherever their declarations have it.</summary>
    public static Variable[] Restored(Frame frame, SourcePlace place, CSharpCompilation empty, CSharpParseOptions parsing)
    {
        parsing = parsing.WithPreprocessorSymbols(place.Symbols);
        var file = CSharpSyntaxTree.ParseText(place.Text, parsing);
        if (place.Line > file.GetText().Lines.Count)
            return frame.Variables;
        var usings = $"extern alias {References.OwnAlias};" + string.Concat(frame.OuterUsings.Select(each => $"global using {each};"));
        var model = empty.AddSyntaxTrees(file, CSharpSyntaxTree.ParseText(usings, parsing)).GetSemanticModel(file);
        var line = file.GetText().Lines[place.Line - 1];
        var position = System.Math.Min(line.Start + place.Column - 1, line.End);
        return [.. frame.Variables.Select(each => each with { Type = Like(each.Type, model.LookupSymbols(position, name: each.Name)) })];
    }

    private static string Like(string type, IEnumerable<ISymbol> found)
    {
        if (!Loose.IsMatch(type))
            return type;
        var declared = found.Select(each => (each as ILocalSymbol)?.Type ?? (each as IParameterSymbol)?.Type).FirstOrDefault();
        var words = new Queue<Match>(Loose.Matches(declared?.ToDisplayString() ?? ""));
        return words.Count == Loose.Count(type) ? Loose.Replace(type, _ => words.Dequeue().Value) : type;
    }
}
