"""Scores data that is too large for one machine, with one saved model.

Transactions are cut into groups, and each group is scored as a graph of its own. A pattern that
crosses two groups is not seen; overlapping windows catch those that are no longer than the overlap.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd

from graphad._calls import FilePath, InputError, listed
from graphad._runs import Model

__all__ = ["score_table", "score_transactions"]

_WINDOW, _POSITION = "window", "graphad position"
_COLUMNS = {"score": "float64", "reason": "str"}


def _frame_of(data: Any) -> Any:
    if isinstance(data, dd.DataFrame):
        return data
    files = [os.fspath(file) for file in listed(data)]
    return dd.read_parquet(files[0] if len(files) == 1 else files)


def _model_of(model: Model | FilePath) -> Model:
    """Read here and sent to the workers, which so need no shared disk."""
    return model if isinstance(model, Model) else Model.load(model)


def _score_partition(
    rows: Any, model: Model, options: dict[str, Any], id: str | None, empty: Any
) -> Any:
    if rows.empty:
        return empty
    table = rows.drop(columns=listed(id)).set_axis(pd.RangeIndex(len(rows)))
    scored = model.score(table=table, id="none", **options).to_pandas().set_index("id").sort_index()
    scored = scored[list(_COLUMNS)].astype(_COLUMNS).set_axis(rows.index)
    if id is not None:
        scored.insert(0, id, rows[id].array)
    return scored


def score_table(
    data: Any, model: Model | FilePath, *, id: str | None = None, **options: Any
) -> Any:
    """Scores each row of a Dask frame or of Parquet files, partition by partition.

    Returns a lazy frame with the same index: the column `id` if one is named, score and reason.
    A row's score does not depend on its partition. Other keywords go to `Model.score`.
    """
    if options.get("top") is not None:
        message = (
            'top= cannot be used, as every row is scored; call .nlargest(n, "score") on the result'
        )
        raise InputError(message, "bad_arguments")
    frame = _frame_of(data)
    empty = frame._meta[listed(id)].assign(**dict.fromkeys(_COLUMNS)).astype(_COLUMNS)
    options = {"threads": 1, **options}
    return frame.map_partitions(_score_partition, _model_of(model), options, id, empty, meta=empty)


def _in_numpy(times: Any) -> Any:
    """Nullable and Arrow times, with no blanks, in the plain types that arithmetic works on."""
    dtype = times.dtype
    if isinstance(dtype, pd.ArrowDtype) and dtype.kind == "M":
        zone = getattr(dtype.pyarrow_dtype, "tz", None)
        instants = pd.Series(times.array.__arrow_array__().to_numpy(), times.index)
        return instants.dt.tz_localize("UTC").dt.tz_convert(zone) if zone else instants
    return times.astype(dtype.numpy_dtype) if hasattr(dtype, "numpy_dtype") else times


@dataclass(frozen=True)
class _Windows:
    """They start at the multiples of `length - overlap`, counted from 0 or from 1970."""

    time: str
    length: Any
    overlap: Any

    @classmethod
    def of(cls, frame: Any, time: str, length: Any, overlap: Any) -> "_Windows":
        kind = _in_numpy(frame._meta[time]).dtype.kind
        if kind == "M" and not isinstance(length, int | float):
            length, overlap = pd.Timedelta(length), pd.Timedelta(overlap)
        elif kind not in "iuf" or isinstance(length, str):
            raise InputError(
                f'windows need dates in "{time}" and a length such as "7D", or numbers in both; '
                "convert text with dask.dataframe.to_datetime",
                "bad_arguments",
            )
        if not 0 * length <= overlap < length:
            raise InputError("the overlap must be 0 or more, and below the window", "bad_arguments")
        return cls(time, length, overlap)

    def spread(self, rows: Any) -> Any:
        """Repeats each row for every window that holds it."""
        times = rows[self.time]
        if times.isna().any():
            raise InputError(f'column "{self.time}" has a blank; drop those rows', "bad_row")
        times = _in_numpy(times)
        zero = pd.Timestamp(0, tz=times.dt.tz) if times.dtype.kind == "M" else 0
        stride = self.length - self.overlap
        latest = ((times - zero) // stride).astype("int64")
        copies = []
        for earlier in range(int(np.ceil(self.length / stride))):
            start = zero + (latest - earlier) * stride
            copies.append(rows.assign(**{_WINDOW: start})[times < start + self.length])
        return pd.concat(copies)


def _number_rows(rows: Any, partition_info: Any = None) -> Any:
    """A shuffle mixes rows, and their order decides ties and the last bits of sums."""
    first = (partition_info["number"] if partition_info else 0) << 40
    return rows.assign(**{_POSITION: first + np.arange(len(rows))})


def _score_groups(
    rows: Any, model: Model, options: dict[str, Any], keys: list[str], empty: Any
) -> Any:
    parts = []
    for _, group in rows.sort_values(_POSITION).groupby(keys, dropna=False, observed=True):
        edges = group.drop(columns=[_POSITION, _WINDOW], errors="ignore")
        scored = model.score(edges, **options).to_pandas()
        labels = group[keys].iloc[np.zeros(len(scored), int)].reset_index(drop=True)
        # The keys keep their own types: `empty` does not know a column's categories.
        types = empty.dtypes.iloc[len(keys) :]
        parts.append(labels.join(scored[types.index].astype(types)))
    return pd.concat(parts, ignore_index=True) if parts else empty


def score_transactions(
    data: Any,
    model: Model | FilePath,
    *,
    by: str | Sequence[str] | None = None,
    window: Any = None,
    overlap: Any = 0,
    time: str | None = None,
    npartitions: int | None = None,
    **options: Any,
) -> Any:
    """Scores each group of the transactions in a Dask frame or in Parquet files as one graph.

    Groups share the columns `by`, such as the bank, or a `window` of the column `time`, or both.
    Each must fit in a worker's memory. Returns a lazy frame: the columns `by`, the start of the
    `window`, id (as text), score, rank within the group, and reason. Other keywords go to
    `Model.score`.
    """
    frame = _frame_of(data)
    keys = listed(by)
    if window is None and (not keys or overlap):
        raise InputError("give by=, or window= and time=, to form the groups", "bad_arguments")
    frame = frame.map_partitions(_number_rows)
    if window is not None:
        if time is None or _WINDOW in frame.columns:
            message = f'windows need time=, and a frame with no column "{_WINDOW}"'
            raise InputError(message, "bad_arguments")
        spread = _Windows.of(frame, time, window, overlap).spread
        # Left to find the types itself, Dask would try made-up rows, and those have blanks.
        frame = frame.map_partitions(spread, meta=spread(frame._meta))
        keys.append(_WINDOW)

    columns = {"id": "str", "score": "float64", "rank": "int64", "reason": "str"}
    empty = frame._meta[keys].reset_index(drop=True).assign(**dict.fromkeys(columns))
    empty = empty.astype(columns)
    options = {"threads": 1, "time": time, **options}
    grouped = frame.shuffle(keys, npartitions=npartitions)
    return grouped.map_partitions(_score_groups, _model_of(model), options, keys, empty, meta=empty)
