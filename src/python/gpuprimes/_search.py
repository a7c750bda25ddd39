"""A range and the keywords that choose among its primes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypedDict

from . import _native
from ._numbers import MAX_64, Number, whole


class Filter(TypedDict, total=False):
    tuplets: Number | None
    pattern: Iterable[Number] | None
    forms: Iterable[Sequence[Number]] | None
    mod: Number | None
    residue: Number | None


def search_of(first: Number, last: Number | None, keywords: Filter) -> _native.Search:
    """Without `last`, the range is from 0 to `first`. The library refuses what makes no sense."""
    if unknown := keywords.keys() - Filter.__annotations__.keys():
        raise TypeError(f"unexpected keyword {min(unknown)!r}; the filters are {', '.join(Filter.__annotations__)}")
    tuplets, pattern = keywords.get("tuplets"), keywords.get("pattern")
    modulus, residue = keywords.get("mod"), keywords.get("residue")
    if (modulus is None) != (residue is None):
        raise ValueError("give mod and residue together; Engine.table(..., mod=M) counts every class")
    if pattern is not None and (isinstance(pattern, str) or not isinstance(pattern, Iterable)):
        raise TypeError("pattern must be a sequence of offsets, such as (0, 2, 6)")
    offsets = [] if pattern is None else [whole(offset, "each offset", most=MAX_64) for offset in pattern]
    if pattern is not None and not offsets:
        raise ValueError("pattern is empty; give offsets from the first prime, such as (0, 2, 6)")
    return _native.Search(
        0 if last is None else whole(first, "first"),
        whole(first if last is None else last, "last"),
        0 if tuplets is None else whole(tuplets, "tuplets", least=2, most=2**32 - 1),
        offsets,
        _forms_of(keywords.get("forms")),
        1 if modulus is None else whole(modulus, "mod", least=1),
        0 if residue is None else whole(residue, "residue"),
    )


def _forms_of(forms: Iterable[Sequence[Number]] | None) -> list[tuple[int, int]]:
    if forms is None:
        return []
    pairs = list(forms) if isinstance(forms, Iterable) else []
    if not pairs or any(not hasattr(pair, "__len__") or len(pair) != 2 for pair in pairs):
        raise TypeError("forms must be pairs (A, B) for the members A*p + B, such as [(1, 0), (2, 1)]")
    return [
        (whole(factor, "each factor", least=1, most=MAX_64), whole(addend, "each addend", -(2**63), 2**63 - 1))
        for factor, addend in pairs
    ]


def is_given(keywords: Filter) -> bool:
    return bool(keywords) and any(value is not None for value in keywords.values())


def asks_for_groups(keywords: Filter) -> bool:
    return any(keywords.get(name) is not None for name in ("tuplets", "pattern", "forms"))


def take_classes(keywords: Filter) -> int:
    """Removes and returns a modulus that has no residue, which asks a table for every class. Otherwise 0."""
    modulus = keywords.pop("mod", None) if keywords.get("residue") is None else None
    return 0 if modulus is None else whole(modulus, "mod", least=1, most=MAX_64)
