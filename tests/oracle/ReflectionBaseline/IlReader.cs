using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

/// <summary>MetadataLoadContext cannot resolve IL tokens, so bodies are read with System.Reflection.Metadata.</summary>
class IlReader(string path)
{
    static readonly Dictionary<short, OperandType> Operands = typeof(OpCodes).GetFields()
        .Select(field => (OpCode)field.GetValue(null)!).ToDictionary(code => code.Value, code => code.OperandType);

    readonly PEReader file = new(File.OpenRead(path));

    MetadataReader Metadata => field ??= file.GetMetadataReader();

    public List<(string Type, string Member)> Targets(int methodToken)
    {
        var targets = new List<(string, string)>();
        var method = Metadata.GetMethodDefinition((MethodDefinitionHandle)MetadataTokens.EntityHandle(methodToken));
        if (method.RelativeVirtualAddress == 0)
            return targets;
        var code = file.GetMethodBody(method.RelativeVirtualAddress).GetILReader();
        while (code.RemainingBytes > 0)
        {
            int first = code.ReadByte();
            var operand = Operands[(short)(first == 0xFE ? 0xFE00 | code.ReadByte() : first)];
            if (operand is OperandType.InlineMethod or OperandType.InlineField)
                targets.Add(Member(MetadataTokens.EntityHandle(code.ReadInt32())));
            else
            {
                var size = operand == OperandType.InlineSwitch ? code.ReadInt32() * 4 : Size(operand);
                code.Offset += size;
            }
        }
        return targets;
    }

    static int Size(OperandType operand) => operand switch
    {
        OperandType.InlineNone => 0,
        OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
        OperandType.InlineVar => 2,
        OperandType.InlineI8 or OperandType.InlineR => 8,
        _ => 4,
    };

    (string, string) Member(EntityHandle handle)
    {
        switch (handle.Kind)
        {
            case HandleKind.MethodSpecification:
                return Member(Metadata.GetMethodSpecification((MethodSpecificationHandle)handle).Method);
            case HandleKind.MethodDefinition:
                var method = Metadata.GetMethodDefinition((MethodDefinitionHandle)handle);
                return (TypeName(method.GetDeclaringType()), Metadata.GetString(method.Name));
            case HandleKind.FieldDefinition:
                var definition = Metadata.GetFieldDefinition((FieldDefinitionHandle)handle);
                return (TypeName(definition.GetDeclaringType()), Metadata.GetString(definition.Name));
            default:
                var reference = Metadata.GetMemberReference((MemberReferenceHandle)handle);
                return (TypeName(reference.Parent), Metadata.GetString(reference.Name));
        }
    }

    string TypeName(EntityHandle handle)
    {
        switch (handle.Kind)
        {
            case HandleKind.TypeDefinition:
                var definition = Metadata.GetTypeDefinition((TypeDefinitionHandle)handle);
                return $"{Metadata.GetString(definition.Namespace)}.{Metadata.GetString(definition.Name)}";
            case HandleKind.TypeReference:
                var reference = Metadata.GetTypeReference((TypeReferenceHandle)handle);
                return $"{Metadata.GetString(reference.Namespace)}.{Metadata.GetString(reference.Name)}";
            case HandleKind.TypeSpecification:
                var blob = Metadata.GetBlobReader(Metadata.GetTypeSpecification((TypeSpecificationHandle)handle).Signature);
                if (blob.ReadSignatureTypeCode() != SignatureTypeCode.GenericTypeInstance)
                    return "";
                blob.ReadByte();
                return TypeName(blob.ReadTypeHandle());
            default:
                return "";
        }
    }
}
