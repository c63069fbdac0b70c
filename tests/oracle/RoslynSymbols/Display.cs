using Microsoft.CodeAnalysis;

/// <summary>Roslyn's symbol display, plus the few keywords that it has no option for.</summary>
static class Display
{
    static readonly SymbolDisplayFormat Format = new(
        typeQualificationStyle: SymbolDisplayTypeQualificationStyle.NameAndContainingTypes,
        genericsOptions: SymbolDisplayGenericsOptions.IncludeTypeParameters
            | SymbolDisplayGenericsOptions.IncludeTypeConstraints,
        memberOptions: SymbolDisplayMemberOptions.IncludeType | SymbolDisplayMemberOptions.IncludeParameters
            | SymbolDisplayMemberOptions.IncludeModifiers | SymbolDisplayMemberOptions.IncludeAccessibility
            | SymbolDisplayMemberOptions.IncludeExplicitInterface | SymbolDisplayMemberOptions.IncludeRef
            | SymbolDisplayMemberOptions.IncludeConstantValue,
        extensionMethodStyle: SymbolDisplayExtensionMethodStyle.StaticMethod,
        parameterOptions: SymbolDisplayParameterOptions.IncludeType | SymbolDisplayParameterOptions.IncludeName
            | SymbolDisplayParameterOptions.IncludeModifiers | SymbolDisplayParameterOptions.IncludeExtensionThis
            | SymbolDisplayParameterOptions.IncludeDefaultValue,
        propertyStyle: SymbolDisplayPropertyStyle.ShowReadWriteDescriptor,
        kindOptions: SymbolDisplayKindOptions.IncludeMemberKeyword,
        miscellaneousOptions: SymbolDisplayMiscellaneousOptions.UseSpecialTypes
            | SymbolDisplayMiscellaneousOptions.EscapeKeywordIdentifiers
            | SymbolDisplayMiscellaneousOptions.IncludeNullableReferenceTypeModifier
            | SymbolDisplayMiscellaneousOptions.AllowDefaultLiteral);

    static readonly SymbolDisplayFormat NameFormat = Format.WithMemberOptions(SymbolDisplayMemberOptions.None);

    static readonly SymbolDisplayFormat TypeFormat = new(
        kindOptions: SymbolDisplayKindOptions.IncludeTypeKeyword,
        miscellaneousOptions: SymbolDisplayMiscellaneousOptions.ExpandValueTuple
            | SymbolDisplayMiscellaneousOptions.ExpandNullable);

    /// <summary>The keywords before the name, such as `readonly ref struct`.</summary>
    public static string Type(INamedTypeSymbol type) => string.Concat(type
        .ToDisplayParts(TypeFormat)
        .TakeWhile(part => part.Kind is SymbolDisplayPartKind.Keyword or SymbolDisplayPartKind.Space)).Trim();

    public static string Member(ISymbol member)
    {
        // Roslyn would spell a flag by the other flags; we give its number.
        if (member is IFieldSymbol { ContainingType.TypeKind: TypeKind.Enum } flag)
            return FormattableString.Invariant($"{flag.ToDisplayString(NameFormat)} = {flag.ConstantValue}");
        var text = Text(member, Format);
        var bare = Text(member, Format.RemoveMemberOptions(
            SymbolDisplayMemberOptions.IncludeModifiers | SymbolDisplayMemberOptions.IncludeAccessibility));
        if (IsAsync(member) && text.EndsWith(bare))
            text = text[..^bare.Length] + "async " + bare;
        return member.ContainingType.TypeKind == TypeKind.Interface ? InterfaceModifiers(member) + text : text;
    }

    // The option that writes `Mode.Fast` for `Fast` would also put the type before the member's own name.
    static string Text(ISymbol member, SymbolDisplayFormat format) => string.Concat(member.ToDisplayParts(format).Select(
        part => part.Kind == SymbolDisplayPartKind.EnumMemberName
            ? $"{part.Symbol!.ContainingType.ToDisplayString(Format)}.{part}"
            : part.ToString()));

    static bool IsAsync(ISymbol member) => member.GetAttributes().Any(attribute =>
        attribute.AttributeClass?.Name is "AsyncStateMachineAttribute" or "AsyncIteratorStateMachineAttribute");

    // Roslyn shows none for an interface's members, which would hide `static abstract`.
    static string InterfaceModifiers(ISymbol member) =>
        member.DeclaredAccessibility switch
        {
            Accessibility.Protected => "protected ",
            Accessibility.ProtectedOrInternal => "protected internal ",
            _ => "",
        }
        + member switch
        {
            IFieldSymbol { IsConst: true } => "const ",
            IFieldSymbol { IsReadOnly: true } => "static readonly ",
            { IsStatic: true, IsAbstract: true } => "static abstract ",
            { IsStatic: true, IsVirtual: true } => "static virtual ",
            { IsStatic: true } => "static ",
            _ => "",
        };
}
