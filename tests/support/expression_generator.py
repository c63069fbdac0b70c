"""Writes C# with random expressions over operators, conversions and value types, for the compiler to judge."""

import random

VARIABLES = {
    "sbyte": "-7",
    "byte": "200",
    "short": "-3000",
    "ushort": "60000",
    "int": "-2000000011",
    "uint": "4000000007",
    "long": "-9000000000000000013",
    "ulong": "18000000000000000017",
    "char": "'é'",
    "float": "9.9f",
    "double": "0.1",
    "decimal": "12.50m",
}
_SIGNED = ("sbyte", "short", "int", "long")
_REAL = ("float", "double")
_INTEGRAL = tuple(kind for kind in VARIABLES if kind not in (*_REAL, "decimal"))


def _can_meet(left, right):
    pair = {left, right}
    return not ("ulong" in pair and pair & set(_SIGNED)) and not ("decimal" in pair and pair & set(_REAL))


def _operand(chance, kind, depth):
    """An expression of exactly that type."""
    if depth == 0 or chance.random() < 0.3:
        return f"a_{kind}"
    # What a real number gives in an integer that cannot hold it is not specified.
    sources = VARIABLES if kind in (*_REAL, "decimal") else _INTEGRAL
    return f"({kind})({_number(chance, list(sources), depth - 1)})"


def _pair(chance, kinds, depth):
    left = chance.choice(kinds)
    right = chance.choice([each for each in kinds if _can_meet(left, each)])
    return _operand(chance, left, depth), _operand(chance, right, depth)


def _number(chance, kinds, depth):
    shape = chance.random()
    if shape < 0.55:
        return f" {chance.choice('+-*/%')} ".join(_pair(chance, kinds, depth))
    if shape < 0.75:
        return f" {chance.choice('&|^')} ".join(_pair(chance, _INTEGRAL, depth))
    operand = _operand(chance, chance.choice(_INTEGRAL), depth)
    return f"{operand} {chance.choice(['<<', '>>', '>>>'])} {chance.randrange(70)}" if shape < 0.9 else f"~{operand}"


def expression(chance):
    kinds, shape = list(VARIABLES), chance.random()
    if shape < 0.2:
        return f" {chance.choice(['<', '<=', '==', '!=', '>'])} ".join(_pair(chance, kinds, chance.randrange(2)))
    if shape < 0.35:
        return f"checked(({chance.choice([each for each in kinds if each != 'char'])})({_number(chance, kinds, 1)}))"
    if shape < 0.5:
        lifted = chance.choice(["maybe", "nothing"])
        return f"{lifted} {chance.choice(['+', '*', '<', '==', '??'])} a_{chance.choice(['int', 'long', 'double'])}"
    return _number(chance, kinds, 2)


def generated_source(seed, count):
    chance = random.Random(seed)
    lines = [f"{kind} a_{kind} = {value};" for kind, value in VARIABLES.items()]
    lines += ["int? maybe = 6, nothing = null;", 'Oracle.In("generated"); // @generated']
    lines += [f"Oracle.Try(() => {expression(chance)});" for _ in range(count)]
    return "public static class Generated { public static void Run() {\n" + "\n".join(lines) + "\n} }\n"
