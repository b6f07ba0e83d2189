"""The library's tables as NumPy, pandas, Polars and pyarrow have them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._ids import Originals, object_array, restore, were_text


@dataclass
class _Cells:
    """One column, in the buffers of Arrow's batches: validity, and values or offsets and bytes."""

    type: str  # text, number, integer or time.
    chunks: list[list[NDArray[Any]]]

    def strings(self) -> list[str]:
        return [text for _, *buffers in self.chunks for text in _core.strings(*buffers)]

    def values(self) -> NDArray[Any]:
        empty = np.empty(0, float if self.type == "number" else np.int64)
        return np.concatenate([empty, *(values for _, values in self.chunks)])

    def blanks(self) -> NDArray[np.bool_]:
        bits = [np.unpackbits(a, count=len(b), bitorder="little") for a, b in self.chunks]
        return np.asarray(np.concatenate([np.empty(0, np.uint8), *bits]) == 0)

    def to_numpy(self) -> NDArray[Any]:
        """A blank is "", NaN or NaT, so integers with one become floats."""
        if self.type == "text":
            return object_array(self.strings())
        values, blanks = self.values(), self.blanks()
        if self.type == "time":
            return np.where(blanks, np.datetime64("NaT"), values.view("datetime64[us]"))
        return np.where(blanks, np.nan, values) if blanks.any() else values

    def to_arrow(self, nulls: bool = True) -> Any:
        """Points into the buffers, and so makes no Python string."""
        import pyarrow

        arrow_type = {
            "text": pyarrow.large_string(),
            "number": pyarrow.float64(),
            "integer": pyarrow.int64(),
            "time": pyarrow.timestamp("us", "UTC"),
        }[self.type]
        arrays = []
        for chunk in self.chunks:
            validity, *buffers = map(pyarrow.py_buffer, chunk)
            size = len(chunk[1]) - (self.type == "text")
            buffers.insert(0, validity if nulls else None)
            arrays.append(pyarrow.Array.from_buffers(arrow_type, size, buffers))
        return pyarrow.chunked_array(arrays, arrow_type)


@dataclass
class Table:
    """Whole in memory, so it can be pickled. `originals` says what the columns of ids were."""

    columns: dict[str, _Cells]
    originals: Mapping[str, Sequence[Originals]] = field(default_factory=dict)

    @classmethod
    def of(cls, table: _core.Table, threads: int = 0) -> "Table":
        return cls(
            {
                name: _Cells(type, [[np.asarray(b).ravel() for b in chunk] for chunk in chunks])
                for name, type, chunks in table.columns(_core.Watch(threads, None, []))
            }
        )

    def _restored(self, name: str) -> NDArray[Any] | None:
        """None unless the column holds ids that were not text. The outside's blank id is None."""
        sources, cells = self.originals.get(name, ()), self.columns[name]
        if cells.type != "text" or were_text(sources):
            return None
        texts = cells.strings()
        ids = restore(texts, sources)
        if ids.dtype == object:
            ids[[not text for text in texts]] = None
        return ids

    def to_dict(self) -> dict[str, NDArray[Any]]:
        return {
            name: cells.to_numpy() if (ids := self._restored(name)) is None else ids
            for name, cells in self.columns.items()
        }

    def to_pandas(self) -> Any:
        import pandas

        text_dtype = pandas.Series([""]).dtype
        in_arrow = str(getattr(text_dtype, "storage", "")).startswith("pyarrow")

        def column(name: str, cells: _Cells) -> Any:
            if (ids := self._restored(name)) is not None:
                return ids
            if cells.type == "text" and in_arrow:
                return text_dtype.__from_arrow__(cells.to_arrow(nulls=False))
            if cells.type == "integer" and (blanks := cells.blanks()).any():
                return pandas.arrays.IntegerArray(cells.values(), blanks)
            if cells.type == "time":
                return pandas.DatetimeIndex(cells.to_numpy(), tz="UTC").array
            return cells.to_numpy()

        columns = {name: column(name, cells) for name, cells in self.columns.items()}
        return pandas.DataFrame(columns, copy=False)

    def to_polars(self) -> Any:
        import polars

        def series(name: str, cells: _Cells) -> Any:
            if (ids := self._restored(name)) is not None:
                kinds = {int} if ids.dtype != object else set(map(type, ids)) - {type(None)}
                is_plain = len(kinds) == 1 and kinds <= {int, float, str}
                return polars.Series(name, ids.tolist(), None if is_plain else polars.Object)
            if cells.type == "text" and find_spec("pyarrow"):
                return polars.Series(name, cells.to_arrow(nulls=False))
            if cells.type == "text":
                return polars.Series(name, cells.strings(), polars.String)
            if cells.type == "time":
                return polars.Series(name, cells.to_numpy()).dt.replace_time_zone("UTC")
            made = polars.Series(name, cells.values())
            is_integer = cells.type == "integer"
            return made.scatter(np.flatnonzero(cells.blanks()), None) if is_integer else made

        return polars.DataFrame([series(*column) for column in self.columns.items()])

    def to_arrow(self) -> Any:
        import pyarrow

        def column(name: str, cells: _Cells) -> Any:
            ids = self._restored(name)
            if ids is None or (ids.dtype == object and set(map(type, ids)) - {int, type(None)}):
                return cells.to_arrow()
            try:
                return pyarrow.array(ids, pyarrow.int64())
            except OverflowError:
                return cells.to_arrow()

        return pyarrow.table({name: column(name, cells) for name, cells in self.columns.items()})
