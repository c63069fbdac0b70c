using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace ClrScope.Compiler;

/// <summary>Compiles an expression as it would be at the frame's line. Only if that fails does it allow more.</summary>
internal sealed class ExpressionCompiler
{
    /// <summary>In a script, await is a keyword.</summary>
    public static readonly CSharpParseOptions Lenient = new(LanguageVersion.Preview, kind: SourceCodeKind.Script);

    private const int MaxRelaxations = 4;
    private static readonly string[] Inaccessible = ["CS0122", "CS0271", "CS0272", "CS1540", "CS1061", "CS0117", "CS1729", "CS0200", "CS0143"];
    private static readonly string[] Unknown = ["CS0103", "CS0246"];
    private static readonly string[] CommonUsings = ["System", "System.Collections.Generic", "System.Linq"];

    private readonly Frame _frame;
    private readonly string _mode;
    private readonly ExpressionSyntax _expression;
    private readonly CSharpParseOptions _parsing;
    private readonly CSharpCompilation _empty;
    private readonly IAssemblySymbol _own;

    private ExpressionCompiler(Frame frame, string mode, ExpressionSyntax expression)
    {
        (_mode, _expression) = (mode, expression);
        // A later version can bind the same text to another method. The code around the expression needs 12.
        LanguageVersionFacts.TryParse(frame.LanguageVersion ?? "latest", out var version);
        _parsing = new CSharpParseOptions(version is > LanguageVersion.Default and < LanguageVersion.CSharp12 ? LanguageVersion.CSharp12 : version);
        _empty = References.For(frame);
        _own = (IAssemblySymbol)_empty.GetAssemblyOrModuleSymbol(_empty.References.First())!;
        _frame = frame.Source is { } place ? frame with { Variables = DynamicVariables.Restored(frame, place, _empty, _parsing) } : frame;
    }

    public static Reply Compile(Request request)
    {
        var expression = Parse(request.Expression);
        if (request.Mode == "assignment")
            expression = Parse($"{Parse(request.Target!)} = {expression}");
        if (request.Mode == "condition" && expression is AssignmentExpressionSyntax)
            throw new RefusalException("A condition must not be an assignment. Did you mean ==?", isSyntax: true);
        if (request.Frame is null)
            return new Reply();
        var (reply, errors) = new ExpressionCompiler(request.Frame, request.Mode, expression).Compile();
        var mistakes = errors;
        for (var round = 0; errors.Count > 0 && round < MaxRelaxations; round++)
        {
            var relaxed = Relaxations.WithPrimaryParameters(expression, errors) ?? (request.Mode == "assignment" ? Relaxations.PastReadOnly(expression, errors) : null);
            if (relaxed is null)
                break;
            (reply, errors) = new ExpressionCompiler(request.Frame, request.Mode, expression = relaxed).Compile();
            // Errors about a name that the user did not write say only that this guess was wrong.
            if (errors.Any(each => each.GetMessage().Contains("definition for '<") || each.GetMessage().Contains("AsRef")))
                break;
            mistakes = errors;
        }
        return errors.Count == 0 ? reply : Failure(mistakes);
    }

    private static ExpressionSyntax Parse(string text)
    {
        // $exception is no identifier.
        var plain = SyntaxFactory.ParseTokens(text).Where(each => each.Text == "exception" && each.SpanStart > 0 && text[each.SpanStart - 1] == '$')
            .Reverse().Aggregate(text, (all, each) => all.Remove(each.SpanStart - 1, 1).Insert(each.SpanStart - 1, "__"));
        var expression = SyntaxFactory.ParseExpression(plain.Trim().TrimEnd(';'), options: Lenient);
        if (expression.GetDiagnostics().FirstOrDefault(IsError) is { } error)
        {
            // For text after a whole expression, the compiler points at the start.
            var place = error.Id == "CS1073" ? "" : $" (at character {error.Location.SourceSpan.Start + 1})";
            throw new RefusalException($"{error.Id}: {error.GetMessage()}{place}.", isSyntax: true);
        }
        return expression;
    }

    private (Reply Reply, List<Diagnostic> Errors) Compile()
    {
        var exact = Attempt(_empty, []);
        if (exact.Errors.Count == 0)
            return exact;
        var usings = CommonUsings.Concat(exact.Errors.Where(each => Unknown.Contains(each.Id)).SelectMany(each => NamespaceOf(Named(each))))
            .Select(each => $"global::{each}").Distinct().Except(_frame.OuterUsings).Except(_frame.InnerUsings).ToList();
        var wider = usings.Count > 0 ? Attempt(_empty, usings) : exact;
        if (wider.Errors.Count == 0)
            return wider;
        if (!wider.Errors.Any(each => Inaccessible.Contains(each.Id)))
            return wider.Errors.Count < exact.Errors.Count ? wider : exact;
        return Attempt(_empty.WithOptions(BinderFlags.IgnoringAccess(_empty.Options)), usings);
    }

    private static string Named(Diagnostic error) => error.GetMessage().Split('\'')[1].Split('<')[0];

    private static Reply Failure(List<Diagnostic> errors) => new()
    {
        Errors = [.. errors.Select(each => $"{each.Id}: {each.GetMessage().Replace("__this", "this").TrimEnd('.')}.").Distinct().Take(3)],
        UnknownName = errors.Where(each => each.Id == "CS0103").Select(Named).FirstOrDefault(),
    };

    /// <summary>Where a type of that name is: in the frame's assembly, or else in just one namespace.</summary>
    private IEnumerable<string> NamespaceOf(string type)
    {
        static IEnumerable<INamespaceSymbol> Within(INamespaceSymbol space) => space.GetNamespaceMembers().SelectMany(Within).Prepend(space);

        List<string> Homes(IEnumerable<IAssemblySymbol> assemblies) =>
        [
            .. assemblies.Where(each => each.TypeNames.Any(name => name.Split('`')[0] == type)).SelectMany(each => Within(each.GlobalNamespace))
                .Where(each => !each.IsGlobalNamespace && each.GetTypeMembers(type).Any(found => found.DeclaredAccessibility == Accessibility.Public))
                .Select(each => each.ToDisplayString()).Distinct(),
        ];

        var homes = Homes([_own]) is [_, ..] own ? own : Homes(_empty.SourceModule.ReferencedAssemblySymbols);
        return homes.Count == 1 ? homes : [];
    }

    private (Reply Reply, List<Diagnostic> Errors) Attempt(CSharpCompilation empty, List<string> usings)
    {
        var names = new Qualifier(_frame, _own, prefersStatic: false, sharesAnonymousTypes: true);
        var onThis = Attempt(empty, usings, names);
        if (names.MixedMethod is null)
            return onThis;
        var onType = Attempt(empty, usings, new Qualifier(_frame, _own, prefersStatic: true, sharesAnonymousTypes: true));
        if (onThis.Errors.Count == 0 && onType.Errors.Count == 0)
            throw new RefusalException($"A static and an instance `{names.MixedMethod}` both fit. Write `this.` or the type's name before it.");
        return onType.Errors.Count == 0 ? onType : onThis;
    }

    private (Reply Reply, List<Diagnostic> Errors) Attempt(CSharpCompilation empty, List<string> usings, Qualifier names) =>
        Attempt(empty, usings, names, names.Rewrite(_expression) + "\n");

    private (Reply Reply, List<Diagnostic> Errors) Attempt(CSharpCompilation empty, List<string> usings, Qualifier names, string text)
    {
        var source = new Source(_frame, names, $"_ = ({text});", usings);

        // A first look tells the types, on which the code around the expression depends.
        var tree = Tree(source.Text);
        var entry = Tree(source.Entry([]));
        var draft = empty.AddSyntaxTrees(tree, entry);
        var model = draft.GetSemanticModel(tree);
        var run = tree.GetRoot().DescendantNodes().OfType<MethodDeclarationSyntax>().First(each => each.Identifier.Text == "__Run");
        var body = run.Body!.Statements.OfType<TryStatementSyntax>().Single().Block;
        var expression = body.DescendantNodes().OfType<ParenthesizedExpressionSyntax>().First().Expression;
        if (AnonymousTypes.WithoutWith(expression, model) is { } constructing)
            return Attempt(empty, usings, names, constructing + "\n");
        // A query provider must see the `new` itself, and a mistake is best told of the text as it was written.
        if (names.AnonymousTypes.Factories.Count > 0 && (HasExpressionTree(model, expression) || model.GetDiagnostics(expression.Span).Any(IsError)))
            return Attempt(empty, usings, names.WithNewAnonymousTypes());
        var type = model.GetTypeInfo(expression).Type;
        var locals = run.Body.Statements.OfType<LocalDeclarationStatementSyntax>().Where(each => !each.IsConst).Take(source.Inputs.Count)
            .Select(each => ((ILocalSymbol)model.GetDeclaredSymbol(each.Declaration.Variables[0])!).Type).ToList();
        var closed = draft.GetSemanticModel(entry).GetTypeInfo(entry.GetRoot().DescendantNodes().OfType<TypeOfExpressionSyntax>().Single().Type).Type;
        var stored = locals.Select(each => each is ITypeParameterSymbol open && closed is INamedTypeSymbol { Arity: > 0 } frame ? frame.TypeArguments[open.Ordinal] : each);
        var unusable = tree.GetRoot().DescendantNodes().OfType<UsingDirectiveSyntax>()
            .Where(each => model.GetSymbolInfo(each.NamespaceOrType).Symbol is null or IErrorTypeSymbol).Select(each => each.ToString()).ToList();

        var isSpan = type is { IsRefLikeType: true, Name: "Span" or "ReadOnlySpan" };
        source = source with
        {
            Statement = Statement(text, type, isSpan),
            RefStructs = source.Inputs.Zip(locals).Where(each => each.Second.IsRefLikeType).Select(each => each.First.Name).ToHashSet(),
        };
        var usable = unusable.Aggregate(source.Text, (all, each) => all.Replace(each, ""));
        var assemblies = empty.SourceModule.ReferencedAssemblySymbols
            .Where(each => empty != _empty || each == _own || each.GivesAccessTo(_own)).Select(each => each.Name).Distinct();
        using var image = new MemoryStream();
        var emitted = empty.AddSyntaxTrees(Tree(usable), Tree(source.Entry(assemblies))).Emit(image);
        var reply = new Reply
        {
            Image = emitted.Success ? AnonymousTypes.Renamed(image.ToArray(), usable) : null,
            Inputs = [.. source.Inputs.Zip(stored, (variable, its) => new Input(variable.Name, its.IsReferenceType))],
            HasCalls = _expression.DescendantNodesAndSelf().Any(each => each is InvocationExpressionSyntax),
            StandsFor = isSpan || type?.SpecialType is SpecialType.System_IntPtr or SpecialType.System_UIntPtr ? type!.ToDisplayString() : null,
        };
        return (reply, [.. emitted.Diagnostics.Where(IsError)]);
    }

    private static bool IsError(Diagnostic diagnostic) => diagnostic.Severity == DiagnosticSeverity.Error;

    private static bool HasExpressionTree(SemanticModel model, ExpressionSyntax expression) =>
        model.GetOperation(expression).DescendantsAndSelf().Any(each => each is IAnonymousFunctionOperation { Parent.Type.Name: "Expression" });

    private string Statement(string text, ITypeSymbol? type, bool isSpan) => type switch
    {
        _ when _mode == "condition" => $"return __Result(({text}) ? true : false);",
        { SpecialType: SpecialType.System_Void } => $"{text}; return [];",
        INamedTypeSymbol { TypeArguments: [{ SpecialType: SpecialType.System_Char }] } when isSpan => $"return __Result(({text}).ToString());",
        _ when isSpan => $"return __Result(({text}).ToArray());",
        { SpecialType: SpecialType.System_IntPtr } => $"return __Result((long)({text}));",
        { SpecialType: SpecialType.System_UIntPtr } => $"return __Result((ulong)({text}));",
        { IsRefLikeType: true } => throw new RefusalException($"{type.ToDisplayString()} is a ref struct, which cannot leave the stack. Evaluate one of its members."),
        null or { TypeKind: TypeKind.Dynamic } => $"return __Result((object)({text}));",
        _ => $"return __Result({text});",
    };

    /// <summary>With the frame's own path, since a file-local type is known by that of its file.</summary>
    private SyntaxTree Tree(string text) =>
        CSharpSyntaxTree.Create((CSharpSyntaxNode)Names.Restored(CSharpSyntaxTree.ParseText(text, _parsing).GetRoot()), _parsing, text.StartsWith("extern") ? _frame.Document : "");
}
