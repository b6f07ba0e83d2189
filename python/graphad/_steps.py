"""Single steps on arrays."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import Call, InputError, to_json
from graphad._columns import is_sparse
from graphad._ids import is_blank, text_of
from graphad._inputs import Inputs
from graphad._values import Value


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
