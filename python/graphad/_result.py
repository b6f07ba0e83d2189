"""A finished run."""

import html
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import Call, Error, FilePath, InputError, listed
from graphad._ids import Originals, restore
from graphad._inputs import Inputs
from graphad._tables import Table
from graphad._values import Value


class _Pickled:
    """What is left of the library's result in a pickle: its answers, but not its input."""

    def __init__(self, result: _core.Result, kept: list[str], threads: int) -> None:
        self.summary, self.configuration = result.summary(), result.configuration()
        self.scores = Value._of(result.scores()) if result.has_scores() else None
        self.values = {
            name: Value._of(value)
            for name, value in result.values().items()
            if name in kept or not name.startswith("input.")
        }
        self.tables = {name: Table.of(result.table(name), threads) for name in result.table_names()}


class Result:
    """Scores with their reasons, or another command's rows. A notebook shows it as the report.

    The methods that give a table take its name: one of `tables`, or a value that was kept.
    """

    __module__ = "graphad"

    def __init__(self, result: _core.Result, inputs: Inputs, call: Call) -> None:
        """Use `graphad.detect`, `audit` or `run`."""
        self._result: _core.Result | _Pickled = result
        self._threads = call.threads
        self._kept = listed(call.keywords.get("keep_value"))
        self._originals = inputs.originals(self.summary.get("input", {}).get("files", []))

    @property
    def ids(self) -> NDArray[Any]:
        """The caller's own ids, in the order in which the input first names them."""
        return restore(self._scores().ids, self._ranked_originals())

    @property
    def scores(self) -> NDArray[np.float64]:
        """In the order of `ids`. Higher is more suspicious, and NaN is no score."""
        return self._scores()["score"]

    @property
    def summary(self) -> dict[str, Any]:
        """What was read, each step's time and notes, and the warnings: as `--summary` writes it."""
        result = self._result
        return dict(
            json.loads(result.summary if isinstance(result, _Pickled) else result.summary())
        )

    @property
    def configuration(self) -> dict[str, Any]:
        """The run with every default, for `graphad.run`."""
        result = self._result
        text = result.configuration if isinstance(result, _Pickled) else result.configuration()
        return dict(json.loads(text))

    @property
    def tables(self) -> list[str]:
        """The names of those that it holds. The first is the default, which the command writes."""
        result = self._result
        return list(result.tables) if isinstance(result, _Pickled) else result.table_names()

    def to_dict(self, table: str = "") -> dict[str, NDArray[Any]]:
        """The columns of the command's output, most suspicious first."""
        return self._table(table).to_dict()

    def to_pandas(self, table: str = "") -> Any:
        """`to_dict` as a pandas frame."""
        return self._table(table).to_pandas()

    def to_polars(self, table: str = "") -> Any:
        """`to_dict` as a Polars frame."""
        return self._table(table).to_polars()

    def to_arrow(self, table: str = "") -> Any:
        """`to_dict` as a pyarrow table, in which a blank is null."""
        return self._table(table).to_arrow()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The command's output, batch by batch and with ids as text, for DuckDB and the like."""
        if isinstance(self._result, _Pickled):
            return Table(self._table("").columns).to_arrow().__arrow_c_stream__()
        return self._result.table("").stream()

    def value(self, name: str) -> Value:
        """A value that `keep_value=` or the configuration's "output" named."""
        if not isinstance(self._result, _Pickled):
            return Value._of(self._result.value(name))
        if name not in self._result.values:
            raise InputError(f'this pickled result does not hold "{name}"', "unknown_value")
        return self._result.values[name]

    def write(self, output: FilePath | None = None, **outputs: FilePath) -> None:
        """Writes the scores, and the files named by `report=`, `summary=` and `patterns=`."""
        if isinstance(self._result, _Pickled):
            message = "a pickled result lacks its input; write before pickling, or use to_pandas()"
            raise Error(message, "nothing_to_write")
        with Call({"output": output, "threads": self._threads, **outputs}) as call:
            self._result.write(call.options(), call.watch)

    def __getstate__(self) -> dict[str, Any]:
        if isinstance(self._result, _Pickled):
            return vars(self)
        return vars(self) | {"_result": _Pickled(self._result, self._kept, self._threads)}

    def _repr_html_(self) -> str | None:
        if isinstance(self._result, _Pickled) or not self._result.has_scores():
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
        if "ranks" not in self.tables:
            return "<graphad.Result without scores>"
        if isinstance(self._result, _Pickled):
            columns = self._result.tables["ranks"].to_dict()
            count = len(columns["id"])
        else:
            count = (ranks := self._result.table("ranks")).rows
            columns = Table.of(ranks.head(10), threads=1).to_dict()
        lines = [f"<graphad.Result of {count:,} rows>"]
        for name, score, reason in zip(
            *(columns[name][:10] for name in ("id", "score", "reason")), strict=True
        ):
            line = f"{name:>12}  {score:<9.4g} {reason}"[:120]
            lines.append("".join(letter if letter.isprintable() else "?" for letter in line))
        return "\n".join(lines)

    def _scores(self) -> Value:
        if not isinstance(self._result, _Pickled):
            return Value._of(self._result.scores())
        if self._result.scores is None:
            raise InputError("no step of this run gives scores; add one that does", "no_scores")
        return self._result.scores

    def _ranked_originals(self) -> Sequence[Originals]:
        """Payments and owners have ids of their own, which stay text."""
        kind = self.configuration.get("input", {}).get("rank", "accounts")
        return self._originals if kind == "accounts" else ()

    def _table(self, name: str) -> Table:
        result = self._result
        if not isinstance(result, _Pickled):
            table = Table.of(result.table(name), self._threads)
        elif (name := name or next(iter(result.tables), "")) in result.tables:
            table = result.tables[name]
        else:
            table = Table.of(_core.Table(self.value(name)._value), self._threads)
        accounts = dict.fromkeys(("source", "target"), self._originals)
        return Table(table.columns, accounts | {"id": self._ranked_originals()})
