"""Columns of NumPy, pandas and Polars as the library takes them, and their ids on the way back."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import InputError

# The library knows ids as text. This says what they were: a type, or the objects by their text.
Originals = type[str] | type[int] | type[float] | Mapping[str, Any]


@dataclass(frozen=True)
class Column:
    name: str
    size: int
    cells: _core.Column
    originals: Originals
    has_fractions: bool = False  # Among its first cells. It then holds no ids.

    def pick(self, codes: Any) -> "Column":
        """The texts at these positions; -1 is a blank."""
        codes = np.ascontiguousarray(codes, np.int32)
        return Column(self.name, len(codes), self.cells.pick(codes), self.originals)


def is_a(value: object, package: str, *names: str) -> bool:
    """isinstance, without importing a package that the caller has not."""
    module = sys.modules.get(package)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in names))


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


def text_column(name: str, items: list[Any] | NDArray[Any]) -> Column:
    objects = object_array(items) if isinstance(items, list) else np.ascontiguousarray(items)
    if (cells := _core.Column.strings(name, objects)) is not None:
        return Column(name, len(items), cells, str)
    texts = ["" if is_blank(item) else text_of(item) for item in items]
    cells = text_column(name, texts).cells
    return Column(name, len(items), cells, dict(zip(texts, items, strict=True)))


def _numpy_column(name: str, array: NDArray[Any]) -> Column:
    if array.ndim != 1:
        raise InputError(f'column "{name}" has {array.ndim} dimensions; give it one', "bad_frame")
    if isinstance(array, np.ma.MaskedArray):
        return text_column(name, array.tolist())
    kind, size = array.dtype.kind, len(array)
    if kind == "b":
        return text_column(name, [False, True]).pick(array)
    if kind == "i" or (kind == "u" and array.max(initial=0) < 2**63):
        return Column(
            name, size, _core.Column.integers(name, np.ascontiguousarray(array, "q")), int
        )
    if kind == "M":
        seconds = (array - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        return Column(name, size, _core.Column.dates(name, seconds), str)
    if kind == "m":
        return _numpy_column(name, array / np.timedelta64(1, "s"))
    if kind == "f":
        cells = _core.Column.numbers(name, np.ascontiguousarray(array, "d"))
        return Column(name, size, cells, float, bool(np.any(np.floor(array[:200]) < array[:200])))
    if kind == "O":
        return text_column(name, array)
    return text_column(name, (np.char.decode(array) if kind == "S" else array).tolist())


def _arrow_texts(name: str, strings: Any) -> Column:
    """Points into Arrow's own memory, if that is in one piece."""
    import pyarrow

    strings = pyarrow.array(strings).cast(pyarrow.large_string())
    if strings.null_count:
        strings = strings.fill_null("")
    if isinstance(strings, pyarrow.ChunkedArray):
        strings = strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()
    _, offsets, utf8 = strings.buffers()
    starts = np.frombuffer(offsets, np.int64, len(strings) + 1, 8 * strings.offset)
    cells = _core.Column.texts(name, starts, np.frombuffer(utf8 or b"", np.uint8))
    return Column(name, len(strings), cells, str)


def _pandas_column(name: str, series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return _numpy_column(name, series.to_numpy())
    if dtype.name == "category":
        return text_column(name, dtype.categories.tolist()).pick(series.array.codes)
    if dtype.type is str and len(series) and str(dtype.storage).startswith("pyarrow"):
        return _arrow_texts(name, series.array)
    if is_a(dtype, "pandas", "DatetimeTZDtype"):
        return _numpy_column(name, series.array.tz_convert(None).to_numpy())
    if dtype.kind == "f":
        return _numpy_column(name, series.to_numpy(np.float64, na_value=np.nan))
    if dtype.kind in "iubM" and not series.isna().any():
        return _numpy_column(name, series.to_numpy())
    return text_column(name, series.tolist())


def _polars_column(name: str, series: Any) -> Column:
    polars = sys.modules["polars"]
    dtype = series.dtype
    if dtype in (polars.String, polars.Categorical, polars.Enum) and len(series):
        strings = series.cast(polars.String).fill_null("")
        if find_spec("pyarrow"):
            return _arrow_texts(name, strings.to_arrow())
        starts = np.zeros(len(series) + 1, np.int64)
        np.cumsum(strings.str.len_bytes().to_numpy(), dtype=np.int64, out=starts[1:])
        utf8 = np.frombuffer(strings.str.join("").cast(polars.Binary).item(), np.uint8)
        return Column(name, len(series), _core.Column.texts(name, starts, utf8), str)
    if dtype.is_nested() or (dtype.is_integer() and series.null_count()):
        return text_column(name, series.to_list())
    return _numpy_column(name, series.to_numpy())


def column_of(name: str, cells: Iterable[Any]) -> Column:
    if is_a(cells, "pandas", "Series", "Index"):
        return _pandas_column(name, cells)
    if is_a(cells, "polars", "Series"):
        return _polars_column(name, cells)
    if isinstance(cells, np.ndarray):
        return _numpy_column(name, cells)
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        raise TypeError(f'column "{name}" must be a sequence, not {type(cells).__name__}')
    items = list(cells)
    if items and all(isinstance(item, float) for item in items):
        return _numpy_column(name, np.array(items))
    return text_column(name, items)


def object_array(items: Sequence[Any]) -> NDArray[Any]:
    """One cell for each item, even if the items are tuples."""
    return np.fromiter(items, object, len(items))


def _original(text: str, sources: Sequence[Originals]) -> Any:
    for originals in sources:
        if isinstance(originals, Mapping):
            if text in originals:
                return originals[text]
        elif originals is not str:
            try:
                if text_of(number := originals(text)) == text:
                    return number
            except ValueError:
                continue
    return text


def restore(ids: list[str], sources: Sequence[Originals]) -> NDArray[Any]:
    """The caller's own ids. One that none of the sources can have given stays text."""
    if all(originals is str for originals in sources):
        return object_array(ids)
    if all(originals is int for originals in sources):
        with suppress(ValueError):  # A step may bring rows with ids of its own.
            return np.array(list(map(int, ids)), np.int64)
    items = [_original(text, sources) for text in ids]
    if all(type(item) is int and abs(item) < 2**63 for item in items):
        return np.array(items, np.int64)
    return object_array(items)
