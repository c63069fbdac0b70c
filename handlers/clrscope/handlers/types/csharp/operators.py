"""Operator methods by their metadata names."""

_BINARY = {
    "Addition": "+",
    "Subtraction": "-",
    "Multiply": "*",
    "Division": "/",
    "Modulus": "%",
    "BitwiseAnd": "&",
    "BitwiseOr": "|",
    "ExclusiveOr": "^",
    "LeftShift": "<<",
    "RightShift": ">>",
    "UnsignedRightShift": ">>>",
}
_SYMBOLS = {
    **_BINARY,
    **{f"{name.replace('Multiply', 'Multiplication')}Assignment": f"{sign}=" for name, sign in _BINARY.items()},
    "Equality": "==",
    "Inequality": "!=",
    "LessThan": "<",
    "GreaterThan": ">",
    "LessThanOrEqual": "<=",
    "GreaterThanOrEqual": ">=",
    "UnaryPlus": "+",
    "UnaryNegation": "-",
    "LogicalNot": "!",
    "OnesComplement": "~",
    "Increment": "++",
    "Decrement": "--",
    "IncrementAssignment": "++",
    "DecrementAssignment": "--",
    "True": "true",
    "False": "false",
}
CONVERSIONS = {"op_Implicit": "implicit", "op_Explicit": "explicit", "op_CheckedExplicit": "explicit"}


def operator_name(method_name: str) -> str | None:
    """`operator checked +` for op_CheckedAddition. None for one that C# does not have."""
    name = method_name.removeprefix("op_")
    keyword = "operator checked" if name.startswith("Checked") else "operator"
    if method_name in CONVERSIONS:
        return keyword
    symbol = _SYMBOLS.get(name.removeprefix("Checked"))
    return f"{keyword} {symbol}" if symbol else None
