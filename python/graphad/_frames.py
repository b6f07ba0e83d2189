"""The forms in which one input goes to the library: files, columns, or an Arrow stream."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphad import _core
from graphad._calls import InputError, listed
from graphad._columns import (
    Column,
    column_of,
    has_fractions,
    is_a,
    is_sparse,
    items_of,
    row_numbers,
    text_column,
)
from graphad._ids import Originals, is_blank, text_of


@dataclass
class Files:
    paths: list[Any]

    def core(self) -> _core.Data:
        return _core.Data(self.paths)


@dataclass
class Columns:
    columns: list[Column]
    ids: Column | None = None
    index: Any = None  # Of pandas, to tell whether a Series of labels belongs to these rows.

    def __len__(self) -> int:
        return next((each.size for each in [*self.columns, self.ids] if each is not None), 0)

    def add(self, name: str, cells: Any) -> None:
        self.columns.append(column_of(name, cells))

    def originals(self, column: str | None) -> Originals:
        """Of a column, or of the rows' own ids."""
        if column is None:
            return int if self.ids is None else self.ids.originals
        return next((each.originals for each in self.columns if each.name == column), str)

    def could_hold_edges(self) -> bool:
        return sum(not column.has_fractions for column in self.columns) >= 2

    def frame(self) -> _core.Frame:
        ids = None if self.ids is None else self.ids.cells
        return _core.Frame([each.cells for each in self.columns], ids)

    def core(self) -> _core.Data:
        return _core.Data(self.frame())


def _is_whole(table: object) -> bool:
    return is_a(table, "polars", "DataFrame") or is_a(table, "pyarrow", "Table")


class ArrowTable:
    """Anything with `__arrow_c_stream__`. The library reads its batches as they come."""

    index = None

    def __init__(self, table: Any) -> None:
        self._open(table)

    def _open(self, table: Any) -> None:
        self._table = table
        # A relation's query must not start before its turn. Any other stream may not start twice.
        is_query = is_a(table, "duckdb", "DuckDBPyRelation")
        stream = (table.limit(0) if is_query else table).__arrow_c_stream__()
        self._formats = dict(_core.arrow_formats(stream))
        self._stream = None if is_query else stream

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__() if self._stream is None else self._stream

    def _whole(self) -> Any:
        """As a Polars frame or a pyarrow table, for which a stream must be read to its end."""
        if not _is_whole(self._table):
            import pyarrow

            self._open(pyarrow.table(self))
        return self._table

    def __len__(self) -> int:
        return len(self._whole())

    def add(self, name: str, cells: Any) -> None:
        texts = [None if is_blank(cell) else text_of(cell) for cell in items_of(cells)]
        table = self._whole()
        if is_a(table, "polars", "DataFrame"):
            self._open(table.hstack(type(table)({name: texts})))
        else:
            self._open(table.append_column(name, [texts]))

    def originals(self, column: str | None) -> Originals:
        format = "l" if column is None else self._formats.get(column, "u")
        is_whole_decimal = format.startswith("d:") and format.split(",")[1] == "0"
        if format in tuple("cCsSiIlL") or is_whole_decimal:
            return int
        return float if format in tuple("efg") or format.startswith("d:") else str

    def could_hold_edges(self) -> bool:
        return sum(map(self._could_hold_ids, self._formats)) >= 2

    def _could_hold_ids(self, column: str) -> bool:
        if self.originals(column) is not float:
            return True
        if not _is_whole(self._table):
            return False  # A stream's cells cannot be looked at twice.
        return not has_fractions(np.array(items_of(self._table[column][:200]), float))

    def core(self) -> _core.Data:
        return _core.Data.of_stream(self.__arrow_c_stream__)


Frame = Columns | ArrowTable


def is_files(data: object) -> bool:
    return all(isinstance(item, str | os.PathLike) for item in listed(data))


def is_frame(data: object) -> bool:
    if is_a(data, "pandas", "DataFrame") or is_a(data, "polars", "DataFrame", "LazyFrame"):
        return True
    is_column = is_a(data, "pandas", "Series") or is_a(data, "polars", "Series")
    is_column = is_column or is_a(data, "pyarrow", "ChunkedArray")
    return hasattr(type(data), "__arrow_c_stream__") and not is_column


def is_matrix(data: object) -> bool:
    if isinstance(data, np.ndarray):
        return not data.dtype.names
    return is_sparse(data) or is_a(data, "torch", "Tensor")


def matrix_of(data: Any, role: str) -> Any:
    matrix = data.toarray() if is_sparse(data) else data
    matrix = matrix if np.ma.isMaskedArray(matrix) else np.asarray(matrix)
    if matrix.ndim != 2:
        raise InputError(f"the {role} needs 2 dimensions, not {matrix.ndim}", "bad_frame")
    return matrix


def _crosses_as_arrow(frame: Any) -> bool:
    """Old versions of Polars have no streams, and Arrow has no type for Python's objects."""
    kinds = {str(dtype) for dtype in frame.dtypes}
    return hasattr(frame, "__arrow_c_stream__") and not kinds & {"Object", "Int128", "UInt128"}


def frame_of(data: Any, role: str) -> Frame:
    """pandas goes column by column, since it need not have pyarrow, and its ids may be objects."""
    if is_a(data, "polars", "LazyFrame"):
        data = data.collect()
    if is_a(data, "polars", "DataFrame") and not _crosses_as_arrow(data):
        data = data.to_dict()
    if is_frame(data) and not is_a(data, "pandas", "DataFrame"):
        return ArrowTable(data)
    if isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    if not isinstance(data, Mapping) and not is_frame(data):
        raise TypeError(f"{type(data).__name__} cannot be the {role}; see help(graphad.detect)")
    columns = [column_of(str(name), cells) for name, cells in data.items()]
    return Columns(columns, index=getattr(data, "index", None))


def index_ids(index: Any) -> Column:
    """Numbers without a name give way to a column of ids; any other index is meant as ids."""
    if index.dtype.kind in "iu" and index.nlevels == 1:
        return column_of("" if index.name is None else str(index.name), index)
    return text_column("id" if index.name is None else str(index.name), index.tolist())


def with_named_index(frame: Frame) -> Frame:
    """The named levels of an index are columns like the others."""
    if isinstance(frame, Columns) and frame.index is not None:
        names = {column.name for column in frame.columns}
        for level, name in enumerate(frame.index.names):
            if name is not None and str(name) not in names:
                frame.add(str(name), frame.index.get_level_values(level))
    return frame


def table_of(data: Any, numbered: bool = False) -> Files | Frame:
    """If `numbered`, an index with repeats gives way to the rows' positions."""
    if isinstance(data, ArrowTable):
        return data
    if is_files(data):
        return Files(listed(data))
    if is_matrix(data) or isinstance(data, list):
        matrix = matrix_of(data, "table")
        columns = [column_of(f"x{j}", column) for j, column in enumerate(matrix.T)]
        return Columns(columns, row_numbers(len(matrix)))
    frame = frame_of(data, "table")
    if isinstance(frame, Columns) and frame.index is not None:
        frame.ids = None if numbered and not frame.index.is_unique else index_ids(frame.index)
    return frame
