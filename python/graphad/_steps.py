"""Single steps on arrays."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import Call, InputError, to_json
from graphad._columns import is_blank, object_array, text_of
from graphad._inputs import Inputs, is_sparse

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


def _label_arrays(array: NDArray[Any]) -> dict[str, Any]:
    cells = array.astype(int) if array.dtype == bool else array
    texts = ["" if is_blank(cell) or cell == -1 else text_of(cell) for cell in cells.tolist()]
    classes = sorted(set(texts) - {""})
    if set(classes) <= {"0", "1"}:
        classes = ["0", "1"]
    place = {name: position for position, name in enumerate(classes)}
    return {
        "label": [place.get(text, -1) for text in texts],
        "classes": classes,
        "positive": 1 if classes == ["0", "1"] else -1,
    }


def _arrays_for(type: str, array: NDArray[Any]) -> dict[str, Any]:
    dimensions = {"features": 2, "evidence": 2, "labels": 1, "scores": 1, "selection": 1}
    if type not in dimensions:
        raise TypeError(f"a port of type {type} takes a graphad.Value")
    if array.ndim != dimensions[type]:
        message = f"{type} have {dimensions[type]} dimensions, and this array has {array.ndim}"
        raise InputError(message, "bad_array")
    if type == "labels":
        return _label_arrays(array)
    numbers = array.astype(float)
    if array.ndim == 1:
        return {"score" if type == "scores" else "selected": numbers}
    columns = np.arange(array.shape[1]).astype(str)
    if type == "features":
        return {"values": numbers, "columns": np.char.add("x", columns)}
    return {"values": numbers, "classes": columns, "positive": 1 if len(columns) == 2 else -1}


def _value_with_ids(type: str, given: Any, call: Call) -> Value | None:
    """None for a plain array, which takes its ids from the step's other inputs."""
    if isinstance(given, Value):
        return given
    if type == "features" and (isinstance(given, np.ndarray | list) or is_sparse(given)):
        return None
    keyword = {"graph": "graph", "features": "table", "subgraphs": "graphs"}.get(type)
    if keyword is None:
        return None
    return Value._of(_core.load(Inputs(**{keyword: given}).core(), [], call.watch)[type])


def steps(**plugins: Any) -> dict[str, dict[str, Any]]:
    """Every step's manifest, by name. Takes `plugin=` and `registry=`."""
    call = Call(plugins)
    for name in call.keywords:
        raise TypeError(f"steps() got an unexpected keyword argument {name!r}")
    registry = call.registry()
    return {name: json.loads(registry.manifest(name)) for name in registry.names()}


def step(name: str, /, *, seed: int = 0, **arguments: Any) -> dict[str, Value]:
    """Runs one step of docs/steps.md, and returns its outputs by port.

    Keywords are the step's input ports and parameters, and `threads`, `progress`, `plugin` and
    `registry`. A port takes a Value, an array, or a graph or frame as `detect` does; one that takes
    several values takes a list.
    """
    with Call(arguments) as call:
        registry = call.registry()
        given = []
        for key, port in json.loads(registry.manifest(name))["inputs"].items():
            if (items := call.keywords.pop(key, None)) is not None:
                several = port.get("many") and isinstance(items, list | tuple)
                given += [(key, port, item) for item in (items if several else [items])]

        values = [_value_with_ids(port["type"], item, call) for _, port, item in given]
        ids = {
            port.get("rows", "main"): value.ids
            for (_, port, _), value in zip(given, values, strict=True)
            if value is not None and None in values
        }
        inputs = []
        for (key, port, item), value in zip(given, values, strict=True):
            if value is None:
                array = np.asarray(item.toarray() if is_sparse(item) else item)
                arrays = _arrays_for(port["type"], array)
                rows = ids.get(port.get("rows", "main"), [])
                value = Value(port["type"], rows if len(rows) == len(array) else len(array), arrays)
            inputs.append((key, value._value))
        parameters = to_json(call.keywords)
        outputs = _core.call_step(name, inputs, parameters, seed, call.watch, registry)
    return {port: Value._of(value) for port, value in outputs.items()}
