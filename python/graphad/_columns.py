"""Columns of NumPy and pandas, and plain sequences, as the library takes them."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import InputError
from graphad._ids import Originals, is_blank, object_array, text_of

_EXACT_IN_A_FLOAT = 2**53


@dataclass(frozen=True)
class Column:
    name: str
    size: int
    cells: _core.Column
    originals: Originals
    has_fractions: bool = False  # Among its first cells. It then holds no ids.

    def pick(self, codes: Any) -> "Column":
        """Categories: the texts at these positions. -1 is a blank."""
        codes = np.ascontiguousarray(codes, np.int32)
        return Column(self.name, len(codes), self.cells.pick(codes), self.originals)


def is_a(value: object, package: str, *names: str) -> bool:
    """isinstance, without importing a package that the caller has not."""
    module = sys.modules.get(package)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in names))


def is_sparse(data: object) -> bool:
    return is_a(data, "scipy.sparse", "spmatrix", "sparray")


def has_fractions(numbers: NDArray[Any]) -> bool:
    return bool(np.any(np.floor(numbers[:200]) < numbers[:200]))


def text_column(name: str, items: list[Any] | NDArray[Any]) -> Column:
    objects = object_array(items) if isinstance(items, list) else np.ascontiguousarray(items)
    if (cells := _core.Column.strings(name, objects)) is not None:
        return Column(name, len(items), cells, str)
    texts = ["" if is_blank(item) else text_of(item) for item in items]
    cells = text_column(name, texts).cells
    return Column(name, len(items), cells, dict(zip(texts, items, strict=True)))


def row_numbers(count: int) -> Column:
    return column_of("id", np.arange(count))


def _object_column(name: str, items: list[Any] | NDArray[Any]) -> Column:
    """Amounts from a database come as Decimals. Whole ones may be long ids, and stay exact."""
    filled = (item for item in items if not is_blank(item))
    first = next(filled, None)
    if isinstance(first, Decimal) and all(isinstance(item, Decimal) for item in filled):
        numbers = np.array([np.nan if is_blank(item) else float(item) for item in items])
        if np.any(np.floor(numbers) < numbers):
            return _numpy_column(name, numbers)
    return text_column(name, items)


def _numpy_column(name: str, array: NDArray[Any]) -> Column:
    if array.ndim != 1:
        raise InputError(f'column "{name}" has {array.ndim} dimensions; give it one', "bad_frame")
    if isinstance(array, np.ma.MaskedArray):
        return text_column(name, array.tolist())
    kind, size = array.dtype.kind, len(array)
    if kind == "b":
        return text_column(name, [False, True]).pick(array)
    if kind == "i" or (kind == "u" and array.max(initial=0) < 2**63):
        cells = _core.Column.integers(name, np.ascontiguousarray(array, "q"))
        return Column(name, size, cells, int)
    if kind == "M":
        since_1970, second = array - np.datetime64(0, "s"), np.timedelta64(1, "s")
        return Column(name, size, _core.Column.dates(name, since_1970 / second), str)
    if kind == "m":
        return _numpy_column(name, array / np.timedelta64(1, "s"))
    if kind == "f":
        cells = _core.Column.numbers(name, np.ascontiguousarray(array, "d"))
        return Column(name, size, cells, float, has_fractions(array))
    if kind == "O":
        return _object_column(name, array)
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
    if dtype.name.startswith("dictionary"):
        coded = series.array.__arrow_array__().combine_chunks()
        codes = coded.indices.cast("int32").fill_null(-1)
        return text_column(name, coded.dictionary.to_pylist()).pick(codes)
    if dtype.type is str and len(series) and str(dtype.storage).startswith("pyarrow"):
        return _arrow_texts(name, series.array)
    if is_a(dtype, "pandas", "DatetimeTZDtype"):
        return _numpy_column(name, series.array.tz_convert(None).to_numpy())
    if dtype.kind in "Mm" and is_a(dtype, "pandas", "ArrowDtype"):
        return _numpy_column(name, series.array.__arrow_array__().to_numpy())
    if dtype.kind == "f":
        return _numpy_column(name, series.to_numpy(np.float64, na_value=np.nan))
    if dtype.kind in "iub" and not series.isna().any():
        return _numpy_column(name, series.to_numpy())
    if dtype.kind in "iu":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if not np.any(np.abs(numbers) >= _EXACT_IN_A_FLOAT):
            return replace(_numpy_column(name, numbers), originals=int)
    return _object_column(name, series.tolist())


def items_of(cells: Any) -> list[Any]:
    """Python's own objects, where iterating would give a library's scalars."""
    return list(cells.to_pylist() if hasattr(cells, "to_pylist") else cells)


def column_of(name: str, cells: Any) -> Column:
    if is_a(cells, "pandas", "Series", "Index"):
        return _pandas_column(name, cells)
    if isinstance(cells, np.ndarray):
        return _numpy_column(name, cells)
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        raise TypeError(f'column "{name}" must be a sequence, not {type(cells).__name__}')
    if hasattr(cells, "__array__"):  # Polars, pyarrow or PyTorch.
        blanks = getattr(cells, "null_count", 0)
        array = np.asarray(cells)
        if array.dtype.kind in "Mm" or not (blanks() if callable(blanks) else blanks):
            return _numpy_column(name, array)
    items = items_of(cells)
    if items and all(isinstance(item, float) for item in items):
        return _numpy_column(name, np.array(items))
    return _object_column(name, items)
