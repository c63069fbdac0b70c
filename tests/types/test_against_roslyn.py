"""Types, members, doc ids and signatures of real assemblies, against Roslyn's symbols."""

import re

import pytest

from tests.support.assemblies import mono_corlib, real_assemblies
from tests.support.roslyn import compare_with_roslyn

# Where we differ on purpose: what Roslyn shows, and what we show instead.
DELIBERATE = [
    (r"^protected ~", "~"),  # A finalizer takes no access modifier in C#.
    (r"const readonly decimal", "const decimal"),  # Nor is `const readonly` C#.
]
# Roslyn follows the core library that it was given. We follow the assembly's own, where before .NET 7 these differ.
NATIVE_INTEGERS = [(r"\bIntPtr\b", "nint"), (r"\bUIntPtr\b", "nuint")]


def rewritten(texts, rules):
    for pattern, replacement in rules:
        texts = [re.sub(pattern, replacement, text) for text in texts]
    return sorted(texts)


@pytest.fixture(scope="module")
def comparison():
    paths = [path for group in real_assemblies().values() for path in group]
    assert len(paths) >= 30
    return compare_with_roslyn(paths)


def test_the_same_types_and_members_under_the_same_doc_ids(comparison):
    assert comparison.public_types > 5_000
    assert comparison.unmatched_ids == []


def test_the_same_kinds_of_type(comparison):
    # Roslyn writes these two as keywords, with no `struct` to compare.
    assert {each[0] for each in comparison.different_types} == {"T:System.IntPtr", "T:System.UIntPtr"}


def test_method_signatures_equal_the_symbol_display(comparison):
    assert comparison.methods > 45_000
    assert len(comparison.different_methods) <= comparison.methods * 0.005


def unexplained(comparison):
    return [
        (key, ours, theirs)
        for key, ours, theirs in comparison.different_methods + comparison.different_others
        if rewritten(ours, NATIVE_INTEGERS) != rewritten(theirs, DELIBERATE + NATIVE_INTEGERS)
    ]


def test_every_other_difference_has_a_reason(comparison):
    assert unexplained(comparison) == []


def test_the_core_library_of_dotnet_framework():
    comparison = compare_with_roslyn([mono_corlib()])
    assert comparison.methods > 5_000
    assert (comparison.unmatched_ids, comparison.different_types, unexplained(comparison)) == ([], [], [])
