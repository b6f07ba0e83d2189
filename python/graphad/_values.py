"""What steps read and give."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import InputError
from graphad._ids import object_array, text_of
from graphad._tables import Table

# Of docs/values.md: the arrays that are not float64, and those that stay matrices with one column.
_INTEGERS = dict.fromkeys(
    ("source", "target", "label", "positive", "node_label", "member", "row", "column"), "int32"
)
_INTEGERS |= dict.fromkeys(("why.cause", "why.other"), "int32")
_INTEGERS |= dict.fromkeys(("node_start", "edge_start", "start", "edge"), "int64")
_INTEGERS |= dict.fromkeys(("directed", "dated", "trusted", "selected", "rooted"), "uint8")
_FLOATS = ("weight", "count", "time", "values", "raw", "score", "value")
_MATRICES = ("values", "raw", "why.cause", "why.share", "why.value", "why.typical", "why.other")


def _stored(name: str, array: NDArray[Any]) -> NDArray[Any]:
    kept = array.dtype.name in ("int32", "int64", "uint8") and name not in _FLOATS
    dtype = _INTEGERS.get(name, array.dtype.name if kept else "float64")
    stored = np.ascontiguousarray(array if array.ndim > 1 else array.reshape(-1, 1), dtype)
    if array.ndim > 2 or (name in _INTEGERS and not np.array_equal(stored.ravel(), array.ravel())):
        raise InputError(f'array "{name}" must be a vector or matrix of {dtype}', "bad_array")
    return stored


class Value(Mapping[str, NDArray[Any]]):
    """What steps read and give: read-only arrays by name, which docs/values.md lists."""

    __module__ = "graphad"

    def __init__(self, type: str, rows: int | Sequence[Any], arrays: Mapping[str, Any]) -> None:
        """`rows` is their number, or their ids."""
        self._value = _core.Value(type, rows if isinstance(rows, int) else list(map(text_of, rows)))
        for name, cells in arrays.items():
            array = np.asarray(cells)
            if array.dtype.kind in "UO":
                self._value.put_texts(name, [str(cell) for cell in array.ravel()])
            else:
                self._value.put_numbers(name, _stored(name, array))

    @classmethod
    def _of(cls, value: _core.Value) -> "Value":
        made = cls.__new__(cls)
        made._value = value
        return made

    @property
    def type(self) -> str:
        return self._value.type

    @property
    def ids(self) -> list[str]:
        """Of the rows, as text."""
        return self._value.ids()

    def to_pandas(self) -> Any:
        """Features in their own units, scores, evidence or labels by id; or a graph's edges."""
        return Table.of(_core.Table(self._value)).to_pandas()

    def to_scipy(self) -> Any:
        """A matrix such as the step `laplacian` gives, or a graph's adjacency matrix."""
        from scipy.sparse import csr_array

        if self.type == "graph":
            row, column = self["source"], self["target"]
            entries = self.get("weight", np.ones(len(row)))
            if not self.get("directed", [0])[0]:
                both = row != column
                row, column = np.append(row, column[both]), np.append(column, row[both])
                entries = np.append(entries, entries[both])
        elif self.type == "matrix":
            row, column, entries = self["row"], self["column"], self["value"]
        else:
            raise TypeError(f"only a graph or a matrix is sparse, and this is {self.type}")
        return csr_array((entries, (row, column)), shape=(self._value.rows(),) * 2)

    def __getitem__(self, name: str) -> NDArray[Any]:
        cells = self._value.array(name)
        if isinstance(cells, list):
            return object_array(cells)
        matrix = np.asarray(cells)
        return matrix[:, 0] if matrix.shape[1] == 1 and name not in _MATRICES else matrix

    def __iter__(self) -> Iterator[str]:
        return iter(self._value.names())

    def __len__(self) -> int:
        return len(self._value.names())

    def __reduce__(self) -> tuple[Any, ...]:
        return Value, (self.type, self.ids, dict(self))

    def __repr__(self) -> str:
        return f"<graphad.Value: {self.type}, {self._value.rows()} rows, {', '.join(self)}>"
