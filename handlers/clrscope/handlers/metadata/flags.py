"""Flag bits of metadata rows (ECMA-335 II.23.1). Plain integers, because they are tested in hot loops."""


class TypeFlags:
    VISIBILITY = 0x7
    INTERFACE = 0x20
    ABSTRACT = 0x80
    SEALED = 0x100
    SPECIAL_NAME = 0x400
    IMPORT = 0x1000
    SERIALIZABLE = 0x2000


class MemberFlags:
    """Bits that fields and methods share."""

    ACCESS = 0x7
    PUBLIC = 0x6
    STATIC = 0x10


class FieldFlags(MemberFlags):
    INIT_ONLY = 0x20
    LITERAL = 0x40
    NOT_SERIALIZED = 0x80
    RUNTIME_SPECIAL_NAME = 0x400


class MethodFlags(MemberFlags):
    FINAL = 0x20
    VIRTUAL = 0x40
    NEW_SLOT = 0x100
    ABSTRACT = 0x400
    SPECIAL_NAME = 0x800
    PINVOKE = 0x2000


class MethodImplFlags:
    CODE_TYPE = 0x3
    """0 for IL; otherwise the body is native code or supplied by the runtime."""


class ParameterFlags:
    IN = 0x1
    OUT = 0x2
    OPTIONAL = 0x10


class GenericFlags:
    VARIANCE = 0x3
    COVARIANT = 0x1
    CONTRAVARIANT = 0x2
    REFERENCE_TYPE = 0x4
    VALUE_TYPE = 0x8
    DEFAULT_CONSTRUCTOR = 0x10
    ALLOWS_BY_REF_LIKE = 0x20


class Semantics:
    SETTER = 0x1
    GETTER = 0x2
    ADDER = 0x8
    REMOVER = 0x10
