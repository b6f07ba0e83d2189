"""A finished run."""

import html
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import Call, FilePath
from graphad._columns import object_array, restore
from graphad._inputs import Inputs
from graphad._steps import Value


class Result:
    """Scores with their reasons. A notebook shows it as the report."""

    __module__ = "graphad"

    def __init__(self, result: _core.Result, inputs: Inputs) -> None:
        """Use `graphad.detect`, `audit` or `run`."""
        self._result = result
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
        result = self._result
        rows = np.asarray(result.ranked()).ravel()
        scores = Value._of(result.scores())
        columns = {
            "id": restore(result.ids(rows), self._originals),
            "score": scores["score"][rows],
            "rank": np.array(result.ranks()).ravel(),
        }
        for name in scores:
            if name.startswith("column.") and name != "column.reason":
                columns[name.removeprefix("column.")] = scores[name][rows]
        columns["reason"] = object_array(result.reasons(rows))
        if self.summary["task"] == "detect":
            columns["verdict"] = object_array(result.verdicts(rows))
        return columns

    def to_pandas(self) -> Any:
        """`to_dict` as a pandas frame."""
        import pandas

        return pandas.DataFrame(self.to_dict(), copy=False)

    def to_polars(self) -> Any:
        """`to_dict` as a Polars frame."""
        import polars

        def series(name: str, cells: NDArray[Any]) -> Any:
            if cells.dtype != object:
                return polars.Series(name, cells)
            is_text = set(map(type, cells)) <= {str}
            return polars.Series(name, cells.tolist(), polars.String if is_text else polars.Object)

        return polars.DataFrame([series(*column) for column in self.to_dict().items()])

    def value(self, name: str) -> Value:
        """A value that `keep_value=` or the configuration's "output" named."""
        return Value._of(self._result.value(name))

    def write(self, output: FilePath | None = None, **outputs: FilePath) -> None:
        """Writes the scores, and the files named by `report=`, `summary=` and `patterns=`."""
        with Call({"output": output, **outputs}) as call:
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
        for row, name, reason in zip(
            top, self._result.ids(top), self._result.reasons(top), strict=True
        ):
            line = f"{name:>12}  {self.scores[row]:<9.4g} {reason}"[:120]
            lines.append("".join(letter if letter.isprintable() else "?" for letter in line))
        return "\n".join(lines)

    def _has_scores(self) -> bool:
        try:
            self._result.scores()
        except ValueError:
            return False
        return True
