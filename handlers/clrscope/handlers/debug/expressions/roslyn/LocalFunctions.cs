using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace ClrScope.Compiler;

/// <summary>
/// Calls the methods that local functions became. The frame's own closures are out of reach, so a function that
/// captures variables gets a new closure, which is filled from them and copied back afterwards.
/// </summary>
internal sealed class LocalFunctions(Frame frame)
{
    private readonly Dictionary<ISymbol, string> _closures = new(SymbolEqualityComparer.Default);
    private readonly Dictionary<string, string> _places = [];

    public List<string> Before { get; } = [];

    public List<string> After { get; } = [];

    /// <summary>Where a variable is while the expression runs, if that is in one of these closures.</summary>
    public string? PlaceOf(Variable variable) => _places.GetValueOrDefault(variable.Name);

    /// <summary>Empty unless the name is a local function's.</summary>
    public List<TextChange> Call(SimpleNameSyntax name, INamedTypeSymbol container, string containerText, Func<Variable, string> use)
    {
        var written = name.Identifier.ValueText;
        var found = container.GetTypeMembers().Prepend(container).SelectMany(each => each.GetMembers()).OfType<IMethodSymbol>()
            .Where(each => each.Name.StartsWith($"<{frame.Method}>g__{written}|", StringComparison.Ordinal)).ToList();
        if (found.Count == 0)
            return [];
        if (found is not [var method])
            throw new RefusalException($"{frame.Method} has {found.Count} local functions named `{written}`, which cannot be told apart.");

        string Closure(ITypeSymbol type) => _closures.TryGetValue(type, out var local) ? local : NewClosure(type);

        string NewClosure(ITypeSymbol type)
        {
            var local = _closures[type] = $"__closure{_closures.Count}";
            var parameters = string.Join(", ", ((INamedTypeSymbol)type).OriginalDefinition.TypeParameters.Select(each => Names.Escaped(each.Name)));
            Before.Add($"var {local} = new {containerText}.{Names.Escaped(type.Name)}{(parameters == "" ? "" : $"<{parameters}>")}();");
            foreach (var field in type.GetMembers().OfType<IFieldSymbol>().Where(each => !each.IsStatic && !each.Name.StartsWith("<>9")))
            {
                var place = $"{local}.{Names.Escaped(field.Name)}";
                if (field.Name.Contains("<>8__"))
                {
                    Before.Add($"{place} = {Closure(field.Type)};");
                    continue;
                }
                var variable = Captured(field.Name == "<>4__this" ? "this" : field.Name);
                Before.Add($"{place} = {use(variable)};");
                if (variable.Name == "this")
                    continue;
                _places[variable.Name] = place;
                After.Add($"{use(variable)} = {place};");
            }
            return local;
        }

        Variable Captured(string variable) => frame.Variables.FirstOrDefault(each => each.Name == variable)
            ?? throw new RefusalException($"The local function `{written}` shares `{variable}`, which this frame does not have.");

        var isOwn = SymbolEqualityComparer.Default.Equals(method.ContainingType, container);
        var owner = !isOwn ? Closure(method.ContainingType) : method.IsStatic ? containerText : use(Captured("this"));
        List<TextChange> changes = [new(name.Identifier.Span, $"{owner}.{Names.Escaped(method.Name)}")];
        var closures = method.Parameters.Where(each => each.Type.Name.StartsWith("<>c__DisplayClass")).Select(each => $"ref {Closure(each.Type)}").ToList();
        if (closures.Count == 0)
            return changes;
        if (name.Parent is not InvocationExpressionSyntax { ArgumentList: var list })
            throw new RefusalException($"The local function `{written}` can only be called. Wrap it in a lambda.");
        var comma = list.Arguments.Count > 0 ? ", " : "";
        return [.. changes, new(list.CloseParenToken.Span, $"{comma}{string.Join(", ", closures)})")];
    }
}
