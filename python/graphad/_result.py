"""A finished run."""

import html
import json
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import Call, FilePath
from graphad._columns import object_array, restore
from graphad._inputs import Inputs
from graphad._steps import Value


def _strings(blocks: list[_core.Texts]) -> list[str]:
    return [text for block in blocks for text in block.strings()]


def _arrow_array(blocks: list[_core.Texts]) -> Any:
    """Points into the blocks, and so makes no Python string."""
    import pyarrow

    chunks = []
    for block in blocks:
        offsets = np.asarray(block.offsets()).ravel()
        buffers = map(pyarrow.py_buffer, (offsets, block))
        chunks.append(pyarrow.LargeStringArray.from_buffers(len(offsets) - 1, *buffers))
    return pyarrow.chunked_array(chunks, pyarrow.large_string())


class Result:
    """Scores with their reasons. A notebook shows it as the report."""

    __module__ = "graphad"

    def __init__(self, result: _core.Result, inputs: Inputs, threads: int) -> None:
        """Use `graphad.detect`, `audit` or `run`."""
        self._result = result
        self._threads = threads
        self._originals = inputs.originals(self.summary["input"]["files"])

    @property
    def ids(self) -> NDArray[Any]:
        """The caller's own ids, in the order in which the input first names them."""
        return restore(self._result.scores().ids(), self._originals)

    @property
    def scores(self) -> NDArray[np.float64]:
        """In the order of `ids`. Higher is more suspicious, and NaN is no score."""
        return Value._of(self._result.scores())["score"]

    @property
    def summary(self) -> dict[str, Any]:
        """What was read, each step's time and notes, and the warnings: as `--summary` writes it."""
        return dict(json.loads(self._result.summary()))

    @property
    def configuration(self) -> dict[str, Any]:
        """The run with every default, for `graphad.run`."""
        return dict(json.loads(self._result.configuration()))

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns of the command's output, most suspicious first."""
        return self._columns(lambda blocks: object_array(_strings(blocks)))

    def to_pandas(self) -> Any:
        """`to_dict` as a pandas frame."""
        import pandas

        dtype = pandas.Series([""]).dtype
        if not str(getattr(dtype, "storage", "")).startswith("pyarrow"):
            return pandas.DataFrame(self.to_dict(), copy=False)
        columns = self._columns(lambda blocks: dtype.__from_arrow__(_arrow_array(blocks)))
        return pandas.DataFrame(columns, copy=False)

    def to_polars(self) -> Any:
        """`to_dict` as a Polars frame."""
        import polars

        def series(name: str, cells: Any) -> Any:
            if not isinstance(cells, np.ndarray) or cells.dtype != object:
                return polars.Series(name, cells)
            is_text = set(map(type, cells)) <= {str}
            return polars.Series(name, cells.tolist(), polars.String if is_text else polars.Object)

        columns = self._columns(_arrow_array) if find_spec("pyarrow") else self.to_dict()
        return polars.DataFrame([series(*column) for column in columns.items()])

    def value(self, name: str) -> Value:
        """A value that `keep_value=` or the configuration's "output" named."""
        return Value._of(self._result.value(name))

    def write(self, output: FilePath | None = None, **outputs: FilePath) -> None:
        """Writes the scores, and the files named by `report=`, `summary=` and `patterns=`."""
        with Call({"output": output, "threads": self._threads, **outputs}) as call:
            self._result.write(call.options(), call.watch)

    def _repr_html_(self) -> str | None:
        if not self._has_scores():
            return None
        with tempfile.TemporaryDirectory() as folder:
            self.write(report=(page := Path(folder, "report.html")))
            escaped = html.escape(page.read_text(encoding="utf-8"))
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe title="graphad report" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{escaped}"></iframe>'
        )

    def __repr__(self) -> str:
        if not self._has_scores():
            return "<graphad.Result without scores>"
        rows = np.asarray(self._result.ranked()).ravel()
        top = rows[:10]
        lines = [f"<graphad.Result of {len(rows):,} rows>"]
        watch = _core.Watch(1, None)
        ids, reasons = (_strings(of(top, watch)) for of in (self._result.ids, self._result.reasons))
        for row, name, reason in zip(top, ids, reasons, strict=True):
            line = f"{name:>12}  {self.scores[row]:<9.4g} {reason}"[:120]
            lines.append("".join(letter if letter.isprintable() else "?" for letter in line))
        return "\n".join(lines)

    def _columns(self, text_array: Callable[[list[_core.Texts]], Any]) -> dict[str, Any]:
        result, watch = self._result, _core.Watch(self._threads, None)
        rows = np.asarray(result.ranked()).ravel()
        scores = Value._of(result.scores())
        ids = result.ids(rows, watch)
        were_text = all(originals is str for originals in self._originals)
        columns = {
            "id": text_array(ids) if were_text else restore(_strings(ids), self._originals),
            "score": scores["score"][rows],
            "rank": np.array(result.ranks()).ravel(),
        }
        for name in scores:
            if name.startswith("column.") and name != "column.reason":
                columns[name.removeprefix("column.")] = scores[name][rows]
        columns["reason"] = text_array(result.reasons(rows, watch))
        if self.summary["task"] == "detect":
            columns["verdict"] = text_array(result.verdicts(rows, watch))
        return columns

    def _has_scores(self) -> bool:
        try:
            self._result.scores()
        except ValueError:
            return False
        return True
