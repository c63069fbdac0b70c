using System.Collections.Generic;
using System.Linq;

namespace ClrScope.Compiler;

/// <summary>The C# file around an expression. The bridge in the program calls __Entry, __Inputs and __Run.</summary>
/// <param name="Statement">Returns the results.</param>
internal sealed record Source(Frame Frame, Qualifier Names, string Statement, IReadOnlyList<string> MoreUsings)
{
    /// <summary>Variables that cannot be boxed, which the bridge lends by their address.</summary>
    public IReadOnlySet<string> RefStructs { get; init; } = new HashSet<string>();

    public List<Variable> Inputs => [.. Names.Used.Where(each => each.Constant is null)];

    private string Class => Frame.Namespace == "" ? "__Frame" : $"{Frame.Namespace}.__Frame";

    public string Text => $$"""
        extern alias {{References.OwnAlias}};
        {{Lines(Frame.OuterUsings.Concat(MoreUsings).Select(each => $"using {each};"))}}
        {{(Frame.Namespace == "" ? "" : $"namespace {Frame.Namespace} {{")}}
        {{Lines(Frame.InnerUsings.Select(each => $"using {each};"))}}
        static class __Frame{{Angled(Frame.Generics.Parameters)}} {{Frame.Generics.Constraints}}
        {
            public static global::System.Type[] __Inputs() => [{{string.Join(", ", Inputs.Select(each => $"typeof({Storage(each)})"))}}];

            public static {{(RefStructs.Count > 0 ? "unsafe" : "")}} (object, global::System.Type)[] __Run(object[] __inputs)
            {
                {{Lines(Names.Used.Where(each => each.Constant is not null).Select(each => $"const {each.Type} {Local(each)} = {each.Constant};"))}}
                {{Lines(Inputs.Select(Declaration))}}
                {{Lines(Names.LocalFunctions.Before)}}
                try { {{Statement}} }
                finally
                {
                    {{Lines(Names.LocalFunctions.After)}}
                    {{Lines(Inputs.Select((each, index) => RefStructs.Contains(each.Name) ? "" : $"__inputs[{index}] = {Local(each)};"))}}
                }
            }

            {{Lines(Names.AnonymousTypes.Factories)}}

            static (object, global::System.Type)[] __Result<__T>(__T value) => [(value, typeof(__T))];

            static __T __Completed<__T>(__T awaiter) => (bool)awaiter.GetType().GetProperty("IsCompleted").GetValue(awaiter)
                ? awaiter
                : throw new global::System.NotSupportedException("The task cannot complete while the program is stopped, so the debugger cannot await it.");
        }
        {{(Frame.Namespace == "" ? "" : "}")}}
        """;

    /// <summary>A file of its own, since the type arguments are full names that no using may catch.</summary>
    public string Entry(IEnumerable<string> assemblies) => $$"""
        {{Lines(assemblies.Select(each => $"[assembly: System.Runtime.CompilerServices.IgnoresAccessChecksTo({Microsoft.CodeAnalysis.CSharp.SymbolDisplay.FormatLiteral(each, true)})]"))}}
        class {{AnonymousTypes.Room}} { }
        static class __Entry
        {
            public static System.Type Frame() => typeof({{Class}}{{Angled(Frame.Generics.Arguments)}});
        }
        namespace System.Runtime.CompilerServices
        {
            [AttributeUsage(AttributeTargets.Assembly, AllowMultiple = true)]
            sealed class IgnoresAccessChecksToAttribute : Attribute { public IgnoresAccessChecksToAttribute(string name) { } }
        }
        """;

    private static string Local(Variable variable) => Compiler.Names.Local(variable.Name);

    private static string Storage(Variable variable) => variable.Type == "dynamic" ? "object" : variable.Type;

    private string Declaration(Variable variable, int index) => RefStructs.Contains(variable.Name)
        ? $"ref {variable.Type} {Local(variable)} = ref *({variable.Type}*)(nint)__inputs[{index}];"
        : $"{variable.Type} {Local(variable)} = ({variable.Type})__inputs[{index}];";

    private static string Angled(string[] types) => types.Length == 0 ? "" : $"<{string.Join(", ", types)}>";

    private static string Lines(IEnumerable<string> lines) => string.Join('\n', lines);
}
