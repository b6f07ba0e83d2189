"""The library knows ids as text. This gives callers their own back."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

# What a column's ids were: a type, or the objects by their text.
Originals = type[str] | type[int] | type[float] | Mapping[str, Any]


def is_blank(item: Any) -> bool:
    pandas = sys.modules.get("pandas")
    if item is None or (pandas is not None and (item is pandas.NA or item is pandas.NaT)):
        return True
    return isinstance(item, float | np.floating) and bool(np.isnan(item))


def text_of(item: Any) -> str:
    """As in a column of numbers, where 7.0 and 7 are one id."""
    if isinstance(item, float | np.floating) and float(item).is_integer():
        return str(int(item))
    if isinstance(item, tuple):
        return str(tuple(part.item() if isinstance(part, np.generic) else part for part in item))
    return str(item)


def object_array(items: Sequence[Any]) -> NDArray[Any]:
    """One cell for each item, even if the items are tuples."""
    return np.fromiter(items, object, len(items))


def were_text(sources: Sequence[Originals]) -> bool:
    return all(originals is str for originals in sources)


def _original(text: str, sources: Sequence[Originals]) -> Any:
    for originals in sources:
        if isinstance(originals, Mapping):
            if text in originals:
                return originals[text]
        elif originals is not str:
            with suppress(ValueError):
                if text_of(number := originals(text)) == text:
                    return number
    return text


def restore(ids: list[str], sources: Sequence[Originals]) -> NDArray[Any]:
    """The caller's own ids. One that none of the sources can have given stays text."""
    if were_text(sources):
        return object_array(ids)
    if all(originals is int for originals in sources):
        with suppress(ValueError, OverflowError):  # A step may bring rows with ids of its own.
            return np.array(list(map(int, ids)), np.int64)
    items = [_original(text, sources) for text in ids]
    if all(type(item) is int and abs(item) < 2**63 for item in items):
        return np.array(items, np.int64)
    return object_array(items)
