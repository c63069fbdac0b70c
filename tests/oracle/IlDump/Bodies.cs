using System.Reflection;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

static class Bodies
{
    static readonly Dictionary<short, OpCode> Table =
        typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null)!).ToDictionary(code => code.Value);

    public static IEnumerable<object> Read(string path)
    {
        using var file = new PEReader(File.OpenRead(path));
        var reader = file.GetMetadataReader();
        foreach (var handle in reader.MethodDefinitions)
        {
            var method = reader.GetMethodDefinition(handle);
            if (method.RelativeVirtualAddress == 0 || (method.ImplAttributes & MethodImplAttributes.CodeTypeMask) != 0)
                continue;
            var body = file.GetMethodBody(method.RelativeVirtualAddress);
            var (opcodes, uses) = Decode(reader, body.GetILReader());
            yield return new
            {
                row = MetadataTokens.GetRowNumber(handle),
                maxStack = body.MaxStack,
                opcodes = string.Join(' ', opcodes),
                uses,
                regions = body.ExceptionRegions.Select(region => new object[]
                {
                    region.Kind.ToString().ToLowerInvariant(),
                    region.TryOffset,
                    region.TryOffset + region.TryLength,
                    region.HandlerOffset,
                    region.HandlerOffset + region.HandlerLength,
                }),
                stateMachine = StateMachine(reader, method),
            };
        }
    }

    static (List<string> Opcodes, List<object[]> Uses) Decode(MetadataReader reader, BlobReader code)
    {
        var (opcodes, uses) = (new List<string>(), new List<object[]>());
        while (code.RemainingBytes > 0)
        {
            int offset = code.Offset, first = code.ReadByte();
            var opcode = Table[(short)(first == 0xFE ? first << 8 | code.ReadByte() : first)];
            opcodes.Add(opcode.Name!);
            if (opcode.OperandType is OperandType.InlineMethod or OperandType.InlineField)
            {
                uses.Add([offset, opcode.Name!, Member(reader, MetadataTokens.EntityHandle(code.ReadInt32()))]);
                continue;
            }
            var size = opcode.OperandType switch
            {
                OperandType.InlineNone => 0,
                OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
                OperandType.InlineVar => 2,
                OperandType.InlineI8 or OperandType.InlineR => 8,
                OperandType.InlineSwitch => 4 * code.ReadInt32(),
                _ => 4,
            };
            code.Offset += size;
        }
        return (opcodes, uses);
    }

    static string Member(MetadataReader reader, EntityHandle handle)
    {
        switch (handle.Kind)
        {
            case HandleKind.MethodSpecification:
                return Member(reader, reader.GetMethodSpecification((MethodSpecificationHandle)handle).Method);
            case HandleKind.MethodDefinition:
                var method = reader.GetMethodDefinition((MethodDefinitionHandle)handle);
                return $"{Type(reader, method.GetDeclaringType())}.{reader.GetString(method.Name)}";
            case HandleKind.FieldDefinition:
                var field = reader.GetFieldDefinition((FieldDefinitionHandle)handle);
                return $"{Type(reader, field.GetDeclaringType())}.{reader.GetString(field.Name)}";
            default:
                var reference = reader.GetMemberReference((MemberReferenceHandle)handle);
                return reference.Parent.Kind == HandleKind.MethodDefinition
                    ? Member(reader, reference.Parent)
                    : $"{Type(reader, reference.Parent)}.{reader.GetString(reference.Name)}";
        }
    }

    // An array's members are printed under "[]".
    static string Type(MetadataReader reader, EntityHandle handle)
    {
        string Name(EntityHandle outer, StringHandle space, StringHandle name) =>
            (outer.IsNil ? "" : Type(reader, outer) + "+")
            + (reader.GetString(space) is { Length: > 0 } text ? text + "." : "")
            + reader.GetString(name);

        switch (handle.Kind)
        {
            case HandleKind.TypeDefinition:
                var definition = reader.GetTypeDefinition((TypeDefinitionHandle)handle);
                return Name(definition.GetDeclaringType(), definition.Namespace, definition.Name);
            case HandleKind.TypeReference:
                var reference = reader.GetTypeReference((TypeReferenceHandle)handle);
                var scope = reference.ResolutionScope;
                return Name(scope.Kind == HandleKind.TypeReference ? scope : default, reference.Namespace, reference.Name);
            default:
                var blob = reader.GetBlobReader(reader.GetTypeSpecification((TypeSpecificationHandle)handle).Signature);
                if (blob.ReadSignatureTypeCode() != SignatureTypeCode.GenericTypeInstance)
                    return "[]";
                blob.ReadByte();
                return Type(reader, blob.ReadTypeHandle());
        }
    }

    // The type that the compiler names in the method's own attribute.
    static string? StateMachine(MetadataReader reader, MethodDefinition method)
    {
        foreach (var attribute in method.GetCustomAttributes().Select(reader.GetCustomAttribute))
        {
            if (Member(reader, attribute.Constructor).EndsWith("StateMachineAttribute..ctor"))
            {
                var value = reader.GetBlobReader(attribute.Value);
                value.ReadUInt16();
                return value.ReadSerializedString()!.Replace("\\", "");
            }
        }
        return null;
    }
}
