using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace ClrScope.Compiler;

/// <summary>
/// The expression is compiled outside the type that the frame is in. So this writes out what the place implied:
/// "this." or a type before a member, and the field in which a compiler keeps a variable.
/// </summary>
internal sealed class Qualifier(Frame frame, IAssemblySymbol assembly, bool prefersStatic, bool sharesAnonymousTypes)
{
    private readonly List<TextChange> _changes = [];
    private readonly HashSet<SyntaxNode> _sharedObjects = [];
    private readonly (INamedTypeSymbol Symbol, string Text)[] _containers =
        [.. frame.Containers.Select(each => (assembly.GetTypeByMetadataName(each.MetadataName)!, each.Type)).Where(each => each.Item1 is not null)];

    /// <summary>The variables that need a local, in order of use.</summary>
    public List<Variable> Used { get; } = [];

    /// <summary>A method that was named, and has both static and instance overloads.</summary>
    public string? MixedMethod { get; private set; }

    public LocalFunctions LocalFunctions { get; } = new(frame);

    public AnonymousTypes AnonymousTypes { get; } = new(sharesAnonymousTypes ? assembly : null);

    public Qualifier WithNewAnonymousTypes() => new(frame, assembly, prefersStatic, sharesAnonymousTypes: false);

    public string Rewrite(ExpressionSyntax expression)
    {
        var nodes = expression.DescendantNodesAndSelf().ToList();
        // First, since the variables that a local function captures then live in its closure.
        var functions = nodes.OfType<SimpleNameSyntax>().Where(IsFree).Where(TryLocalFunction).ToHashSet();
        foreach (var node in nodes)
        {
            switch (node)
            {
                case SimpleNameSyntax name when IsFree(name) && !functions.Contains(name):
                    Qualify(name);
                    break;
                case ThisExpressionSyntax:
                    Replace(node.Span, This());
                    break;
                case BaseExpressionSyntax:
                    Replace(node.Span, Base((node.Parent as MemberAccessExpressionSyntax)?.Name.Identifier.ValueText ?? WellKnownMemberNames.Indexer));
                    break;
                case AnonymousObjectCreationExpressionSyntax creation when AnonymousTypes.Shared(creation) is [_, ..] changes:
                    _changes.AddRange(changes);
                    _sharedObjects.Add(creation);
                    break;
                case InterpolationSyntax hole: // A "::" would start its format.
                    Replace(hole.OpenBraceToken.Span, hole.OpenBraceToken.Text + "(");
                    Replace(new TextSpan(hole.Expression.Span.End, 0), ")");
                    break;
                case AwaitExpressionSyntax wait when !wait.Ancestors().OfType<AnonymousFunctionExpressionSyntax>().Any():
                    Replace(wait.AwaitKeyword.Span, "__Completed((");
                    Replace(new TextSpan(wait.Span.End, 0), ").GetAwaiter()).GetResult()");
                    break;
            }
        }
        var text = expression.ToFullString();
        // From the end. Of two that close at one place, the outer was made first and so ends up last.
        foreach (var change in _changes.OrderByDescending(each => each.Span.Start).ThenByDescending(each => each.Span.Length))
            text = text[..change.Span.Start] + change.NewText + text[change.Span.End..];
        return text;
    }

    private void Replace(TextSpan span, string text) => _changes.Add(new TextChange(span, text));

    private Variable? Find(string name) => frame.Variables.FirstOrDefault(each => each.Name == name);

    private string This() => Use(Find("this") ?? throw new RefusalException("There is no `this` here: the code is static, or is a lambda or local function that does not capture it."));

    /// <summary>A cast, which means the same unless the member can be overridden.</summary>
    private string Base(string member)
    {
        var (instance, type) = (This(), _containers[0].Symbol.BaseType!);
        return Lineage(type).SelectMany(each => each.GetMembers(member)).Any(each => each.IsVirtual || each.IsOverride || each.IsAbstract)
            ? throw new RefusalException($"`base.{member}` is virtual, and from outside the type only its override can be called. Use `this`, or step into the call.")
            : $"(({type.ToDisplayString(SymbolDisplayFormat.FullyQualifiedFormat)}){instance})";
    }

    /// <summary>The text that reads the variable.</summary>
    private string Use(Variable variable)
    {
        if ((variable.Problem ?? (variable.Holder is null ? null : Find(variable.Holder)!.Problem)) is { } problem)
            throw new RefusalException($"`{variable.Name}` cannot be read: {problem}");
        if (variable.Holder is not null)
            return $"{Use(Find(variable.Holder)!)}.{variable.Path}";
        if (!Used.Contains(variable))
            Used.Add(variable);
        return Names.Local(variable.Name);
    }

    private bool TryLocalFunction(SimpleNameSyntax name)
    {
        if (Find(name.Identifier.ValueText) is not null || _containers is not [var container, ..])
            return false;
        var changes = LocalFunctions.Call(name, container.Symbol, container.Text, Use);
        _changes.AddRange(changes);
        return changes.Count > 0;
    }

    private void Qualify(SimpleNameSyntax name)
    {
        var written = name.Identifier.ValueText;
        var isType = SyntaxFacts.IsInNamespaceOrTypeContext(name);
        var mayBeConstant = name.Parent.IsKind(SyntaxKind.IsExpression);
        if (name is IdentifierNameSyntax && Find(written) is { } variable && (!isType || (mayBeConstant && variable.Constant is not null)))
        {
            if (name.Parent is ArgumentSyntax { Parent.Parent: { } call } && IsNameOf(call))
            {
                Replace(call.Span, SymbolDisplay.FormatLiteral(written, quote: true));
                return;
            }
            CheckUse(name, variable);
            var text = LocalFunctions.PlaceOf(variable) ?? Use(variable);
            // Where C# takes a member's name from the variable, the name must survive.
            var isInferred = name.Parent is AnonymousObjectMemberDeclaratorSyntax { NameEquals: null, Parent: { } creation } && !_sharedObjects.Contains(creation);
            Replace(name.Span, isInferred ? $"@{written} = {text}" : text);
            return;
        }
        if (frame.Generics.Parameters.Contains(Names.Escaped(written)))
            return;
        foreach (var (container, text) in _containers)
        {
            var members = Members(container, name).Where(each => !isType || each is ITypeSymbol || (mayBeConstant && each is IFieldSymbol { IsConst: true })).ToList();
            if (members.Count == 0 || NamesItsType(name, members[0]))
                continue;
            var hasThis = ReferenceEquals(container, _containers[0].Symbol) && Find("this") is not null;
            var statics = members.Count(each => each.IsStatic || each is ITypeSymbol);
            var isMixed = hasThis && members[0] is IMethodSymbol && statics > 0 && statics < members.Count;
            MixedMethod = isMixed ? written : MixedMethod;
            var isStatic = isMixed ? prefersStatic : members[0] is IMethodSymbol ? statics > 0 : members[0] is ITypeSymbol or { IsStatic: true };
            Replace(name.Identifier.Span, $"{(isStatic || IsInNameOf(name) ? text : This())}.{name.Identifier.Text}");
            return;
        }
    }

    private static void CheckUse(SimpleNameSyntax name, Variable variable)
    {
        var isOverwritten = name.Parent is ArgumentSyntax { RefKindKeyword.RawKind: (int)SyntaxKind.OutKeyword }
            || (name.Parent is AssignmentExpressionSyntax { RawKind: (int)SyntaxKind.SimpleAssignmentExpression } simple && simple.Left == name);
        if (!variable.IsAssigned && !isOverwritten && !IsInNameOf(name))
            throw new RefusalException($"`{variable.Name}` is not assigned yet at this line. Step past its assignment.");
        var isWritten = isOverwritten || (name.Parent is AssignmentExpressionSyntax any && any.Left == name);
        if (isWritten && variable.WriteProblem is not null)
            throw new RefusalException($"`{variable.Name}` cannot be set: {variable.WriteProblem}");
    }

    private static bool IsNameOf(SyntaxNode node) => node is InvocationExpressionSyntax { Expression: IdentifierNameSyntax { Identifier.Text: "nameof" } };

    private static bool IsInNameOf(SyntaxNode node) => node.Ancestors().Any(IsNameOf);

    /// <summary>What C# would find under that name in the type, nearest first.</summary>
    private static IEnumerable<ISymbol> Members(INamedTypeSymbol container, SimpleNameSyntax name)
    {
        var isInvoked = name.Parent is InvocationExpressionSyntax;
        var members = Lineage(container).SelectMany(each => each.GetMembers(name.Identifier.ValueText)).Where(member => member switch
        {
            IMethodSymbol method => name.Arity == 0 || method.Arity == name.Arity,
            INamedTypeSymbol type => type.Arity == name.Arity && !isInvoked,
            _ => name.Arity == 0 && (!isInvoked || TypeOf(member)?.TypeKind is TypeKind.Delegate or TypeKind.Dynamic or TypeKind.FunctionPointer),
        });
        return members.Where(each => each.DeclaredAccessibility is Accessibility.Public or Accessibility.Protected or Accessibility.ProtectedOrInternal);
    }

    private static IEnumerable<ITypeSymbol> Lineage(ITypeSymbol type) =>
        type.TypeKind == TypeKind.Interface ? [type, .. type.AllInterfaces] : type.BaseType is null ? [type] : [type, .. Lineage(type.BaseType)];

    private static ITypeSymbol? TypeOf(ISymbol member) => (member as IFieldSymbol)?.Type ?? (member as IPropertySymbol)?.Type ?? (member as IEventSymbol)?.Type;

    /// <summary>In Status.Paid, a property named after its type gives way to the type.</summary>
    private static bool NamesItsType(SimpleNameSyntax name, ISymbol member) =>
        name.Parent is MemberAccessExpressionSyntax access && TypeOf(member) is { } type && type.Name == member.Name
        && Lineage(type).SelectMany(each => each.GetMembers(access.Name.Identifier.ValueText)).ToList() is [_, ..] found
        && found.All(each => each.IsStatic || each is ITypeSymbol);

    /// <summary>Whether the name is looked up from where the expression stands, and the expression does not declare it.</summary>
    private static bool IsFree(SimpleNameSyntax name) => name.Parent switch
    {
        MemberAccessExpressionSyntax access when access.Name == name => false,
        QualifiedNameSyntax qualified when qualified.Right == name => false,
        MemberBindingExpressionSyntax or AliasQualifiedNameSyntax or NameColonSyntax or NameEqualsSyntax => false,
        AssignmentExpressionSyntax { Parent.RawKind: (int)SyntaxKind.ObjectInitializerExpression or (int)SyntaxKind.WithInitializerExpression } assignment
            when assignment.Left == name => false,
        _ when name.Ancestors().OfType<ExpressionColonSyntax>().Any() => false,
        _ => !name.AncestorsAndSelf().Last().DescendantNodes().Any(each => Declares(each, name)),
    };

    private static bool Declares(SyntaxNode node, SimpleNameSyntax name)
    {
        var declared = node is SimpleNameSyntax ? default : node.ChildTokens().FirstOrDefault(each => each.IsKind(SyntaxKind.IdentifierToken));
        if (declared.ValueText != name.Identifier.ValueText || node is TupleElementSyntax)
            return false;
        if (node is QueryClauseSyntax or QueryContinuationSyntax or JoinIntoClauseSyntax)
        {
            var end = node is QueryContinuationSyntax ? declared.Span.End : node is JoinClauseSyntax join ? join.LeftExpression.Span.End : node.Span.End;
            return name.SpanStart >= end && node.Ancestors().OfType<QueryExpressionSyntax>().First().Contains(name);
        }
        var scope = node.AncestorsAndSelf().FirstOrDefault(each => each is AnonymousFunctionExpressionSyntax or SwitchExpressionArmSyntax or BlockSyntax or QueryClauseSyntax);
        return scope?.Contains(name) ?? true;
    }
}
