"""The many ways to give labels."""

import os
from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from graphad._calls import InputError, listed
from graphad._columns import Column, column_of, is_a, items_of, text_column
from graphad._frames import Columns, Files, Frame, frame_of, index_ids, is_frame
from graphad._ids import text_of


def _by_id(ids: Column, labels: Any = None) -> Columns:
    return Columns([ids] if labels is None else [ids, column_of("label", labels)])


def single_column(labels: Any) -> Any:
    """A frame of one column as that column. Anything else stays as it is."""
    if is_a(labels, "pandas", "DataFrame") and labels.shape[1] == 1:
        return labels.iloc[:, 0]
    if is_a(labels, "polars", "DataFrame") and labels.width == 1:
        return labels.to_series()
    if is_a(labels, "pyarrow", "Table") and labels.num_columns == 1:
        return labels.column(0)
    return labels


def _is_files(labels: Any) -> bool:
    """A list of strings is one of ids."""
    if isinstance(labels, list):
        return bool(labels) and all(isinstance(item, os.PathLike) for item in labels)
    return labels is None or isinstance(labels, str | os.PathLike)


def are_one_for_each(labels: Any, rows: Frame) -> bool:
    if _is_files(labels) or is_frame(labels) or isinstance(labels, Mapping | Set):
        return False
    if len(rows) != column_of("labels", labels).size:
        return False
    index = np.arange(len(rows)) if rows.index is None else rows.index
    return not is_a(labels, "pandas", "Series") or np.array_equal(labels.index, index)


def _from_sequence(labels: Any) -> Columns:
    items = items_of(labels)
    distinct = set(items)
    if is_a(labels, "pandas", "Series"):
        # A column of ids, such as cases["id"], comes with an index that means nothing.
        holds_ids = len(distinct) == len(items) and not distinct <= {0, 1}
        if not holds_ids or index_ids(labels.index).name:
            return _by_id(text_column("id", labels.index.tolist()), labels)
    if len(distinct) < len(items):
        raise InputError(
            f"labels has {len(items)} items, so it is not one for each row in memory, and it "
            "has repeats, so it is no list of bad ids; give a dict of labels by id",
            "bad_frame",
        )
    return _by_id(column_of("id", labels))


def labels_of(labels: Any) -> Files | Frame:
    """Labels that name their rows by id."""
    if _is_files(labels):
        return Files(listed(labels))
    if isinstance(labels, Mapping):
        return _by_id(text_column("id", list(labels)), list(labels.values()))
    if isinstance(labels, Set):
        return _by_id(text_column("id", sorted(labels, key=text_of)))
    if not is_frame(labels):
        return _from_sequence(labels)
    frame = frame_of(labels, "labels")
    has_index = frame.index is not None
    if isinstance(frame, Columns) and has_index and (ids := index_ids(frame.index)).name:
        frame.columns.insert(0, ids)
    return frame
