"""What a caller gives, as the library's files and frames."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graphad import _core
from graphad._calls import InputError, listed
from graphad._columns import Column, Originals, column_of, is_a, text_column, text_of

_EDGE_COLUMNS = ("source", "target", "weight", "time")
_LABEL_COLUMN = "given label"


@dataclass
class _Frame:
    columns: list[Column]
    ids: Column | None = None
    index: Any = None  # Of pandas, to tell whether a Series of labels belongs to these rows.

    def __len__(self) -> int:
        return next((each.size for each in [*self.columns, self.ids] if each is not None), 0)

    def core(self) -> _core.Frame:
        ids = None if self.ids is None else self.ids.cells
        return _core.Frame([each.cells for each in self.columns], ids)


@dataclass
class _Source:
    files: list[Any] = field(default_factory=list)
    frame: _Frame | None = None
    nodes: _Frame | None = None
    directed: bool = False

    def lacks_ends(self) -> bool:
        """Whether it is a frame in which no two columns could hold ids."""
        return self.frame is not None and sum(not c.has_fractions for c in self.frame.columns) < 2

    def core(self) -> _core.Data:
        if self.frame is None:
            return _core.Data(self.files)
        if self.nodes is None:
            return _core.Data(self.frame.core())
        return _core.Data(self.frame.core(), self.nodes.core(), self.directed)


def is_sparse(data: object) -> bool:
    return is_a(data, "scipy.sparse", "spmatrix", "sparray")


def _is_files(data: object) -> bool:
    return all(isinstance(item, str | os.PathLike) for item in listed(data))


def _is_frame(data: object) -> bool:
    return is_a(data, "pandas", "DataFrame") or is_a(data, "polars", "DataFrame", "LazyFrame")


def _row_numbers(count: int) -> Column:
    return column_of("id", np.arange(count))


def _index_ids(index: Any) -> Column:
    """Numbers without a name give way to a column of ids; any other index is meant as ids."""
    if index.dtype.kind in "iu" and index.nlevels == 1:
        return column_of("" if index.name is None else str(index.name), index)
    return text_column("id" if index.name is None else str(index.name), index.tolist())


def _frame_of(data: Any, role: str) -> _Frame:
    if is_a(data, "polars", "LazyFrame"):
        data = data.collect()
    if is_a(data, "polars", "DataFrame"):
        data = data.to_dict()
    elif isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    elif not isinstance(data, Mapping) and not _is_frame(data):
        raise TypeError(f"{type(data).__name__} cannot be the {role}; see help(graphad.detect)")
    frame = _Frame([column_of(str(name), cells) for name, cells in data.items()])
    if not isinstance(data, Mapping):
        frame.index = data.index
    return frame


def _with_index(frame: _Frame) -> _Frame:
    """The named levels of an index are columns like the others."""
    index = frame.index
    names = {column.name for column in frame.columns}
    for level, name in enumerate([] if index is None else index.names):
        if name is not None and str(name) not in names:
            frame.columns.append(column_of(str(name), index.get_level_values(level)))
    return frame


def _matrix_of(data: Any, role: str) -> Any:
    matrix = data.toarray() if is_sparse(data) else data
    matrix = matrix if np.ma.isMaskedArray(matrix) else np.asarray(matrix)
    if matrix.ndim != 2:
        raise InputError(f"the {role} needs 2 dimensions, not {matrix.ndim}", "bad_frame")
    return matrix


def _is_matrix(data: object) -> bool:
    return is_sparse(data) or (isinstance(data, np.ndarray) and not data.dtype.names)


def _table_of(data: Any) -> _Source:
    if _is_files(data):
        return _Source(listed(data))
    if _is_matrix(data) or isinstance(data, list):
        matrix = _matrix_of(data, "table")
        columns = [column_of(f"x{j}", column) for j, column in enumerate(matrix.T)]
        return _Source(frame=_Frame(columns, _row_numbers(len(matrix))))
    frame = _frame_of(data, "table")
    if frame.index is not None:
        frame.ids = _index_ids(frame.index)
    return _Source(frame=frame)


def _attributes(rows: Sequence[Mapping[Any, Any]]) -> list[Column]:
    names = dict.fromkeys(name for row in rows for name in row)
    return [column_of(str(name), [row.get(name) for row in rows]) for name in names]


def _listed_graph(
    nodes: _Frame, ends: Iterable[Any], attributes: list[Column], directed: bool
) -> _Source:
    """`ends` are the positions of the sources and of the targets among the nodes."""
    assert nodes.ids is not None
    pick = nodes.ids.pick if nodes.ids.originals is not int else lambda at: column_of("", at)
    edges = _Frame([*map(pick, ends), *attributes])
    return _Source(frame=edges, nodes=nodes, directed=directed)


def _from_networkx(graph: Any) -> _Source:
    place = {node: position for position, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    return _listed_graph(
        _Frame(_attributes(list(graph.nodes.values())), text_column("id", list(place))),
        ([place[edge[end]] for edge in edges] for end in (0, 1)),
        _attributes([edge[2] for edge in edges]),
        graph.is_directed(),
    )


def _from_igraph(graph: Any) -> _Source:
    attributes = {name: graph.vs[name] for name in graph.vs.attributes()}
    ids = attributes.pop("name", None)
    return _listed_graph(
        _Frame(
            [column_of(name, cells) for name, cells in attributes.items()],
            _row_numbers(graph.vcount()) if ids is None else text_column("id", ids),
        ),
        np.array(graph.get_edgelist(), np.int64).reshape(-1, 2).T,
        [column_of(name, graph.es[name]) for name in graph.es.attributes()],
        graph.is_directed(),
    )


def _from_adjacency(matrix: Any) -> _Source:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        message = f"an adjacency matrix is square, not {matrix.shape}; give features as table="
        raise InputError(message, "bad_frame")
    if is_sparse(matrix):
        matrix = matrix.tocsr().astype(float)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        entries = matrix.tocoo()
        source, target, weight = entries.row, entries.col, entries.data
    else:
        source, target = np.nonzero(matrix)
        weight = matrix[source, target].astype(float)
    directed = bool((matrix != matrix.T).sum())
    kept = directed | (source <= target)
    weights = [] if (weight == 1).all() else [column_of("weight", weight[kept])]
    nodes = _Frame([], _row_numbers(matrix.shape[0]))
    return _listed_graph(nodes, (source[kept], target[kept]), weights, directed)


def _graph_of(data: Any) -> _Source:
    if _is_files(data):
        return _Source(listed(data))
    if is_a(data, "networkx", "Graph"):
        return _from_networkx(data)
    if is_a(data, "igraph", "Graph"):
        return _from_igraph(data)
    if is_sparse(data):
        return _from_adjacency(data)
    if isinstance(data, list) and all(isinstance(edge, tuple) for edge in data):
        data = dict(zip(_EDGE_COLUMNS, zip(*data, strict=True), strict=False))
    elif _is_matrix(data):
        matrix = _matrix_of(data, "graph")
        if matrix.shape[0] == matrix.shape[1] or not 2 <= matrix.shape[1] <= 4:
            return _from_adjacency(matrix)
        data = dict(zip(_EDGE_COLUMNS, matrix.T, strict=False))
    return _Source(frame=_with_index(_frame_of(data, "graph")))


class Inputs:
    """The data of one call. `label_column` is set if the labels became a column of that data."""

    def __init__(
        self, graph: Any = None, table: Any = None, labels: Any = None, graphs: Any = None
    ) -> None:
        self.graph = _graph_of(graph)
        self.table = _table_of(table)
        self.label_column: str | None = None
        self.labels = self._labels_of(labels)
        self.graphs = graphs or ""

    @classmethod
    def take(cls, data: Any, keywords: dict[str, Any]) -> "Inputs":
        """Moves the inputs out of `keywords`."""
        given = {key: keywords.pop(key, None) for key in ("graph", "table", "labels", "graphs")}
        if data is not None:
            key = "table" if _is_matrix(data) and not is_sparse(data) else "graph"
            if given[key] is not None:
                raise TypeError(f"the first argument is the {key}, so {key}= cannot be given too")
            given[key] = data
        inputs = cls(**given)
        if data is not None and given["table"] is None and inputs.graph.lacks_ends():
            inputs = cls(**(given | {"graph": None, "table": data}))
        if inputs.label_column:
            keywords["label_column"] = [*listed(keywords.get("label_column")), inputs.label_column]
        return inputs

    def core(self) -> _core.Input:
        return _core.Input(self.graph.core(), self.table.core(), self.labels.core(), self.graphs)

    def originals(self, files: Iterable[Mapping[str, Any]]) -> list[Originals]:
        """What the ids were, given the summary's account of which columns held them."""
        found: list[Originals] = []
        roles = {file["path"]: file["roles"] for file in files}
        for name, source, ends in (
            ("<graph>", self.graph, ("source", "target")),
            ("<table>", self.table, ("id",)),
        ):
            if source.files or self.graphs:
                found.append(str)
            if source.nodes is not None and source.nodes.ids is not None:
                found.append(source.nodes.ids.originals)
            elif source.frame is not None:
                by_name = {column.name: column.originals for column in source.frame.columns}
                own = int if source.frame.ids is None else source.frame.ids.originals
                for names in map(roles[name].get, ends):
                    if names is None:
                        found.append(own)
                    else:
                        found.append(by_name.get(names[0], str) if len(names) == 1 else str)
        return found

    def _labels_of(self, labels: Any) -> _Source:
        if labels is None or isinstance(labels, str | os.PathLike):
            return _Source(listed(labels))
        if isinstance(labels, list) and labels and all(isinstance(x, os.PathLike) for x in labels):
            return _Source(labels)
        if is_a(labels, "pandas", "DataFrame") and labels.shape[1] == 1:
            labels = labels.iloc[:, 0]
        elif is_a(labels, "polars", "DataFrame") and labels.width == 1:
            labels = labels.to_series()
        if _is_frame(labels):
            frame = _frame_of(labels, "labels")
            if frame.index is not None and (ids := _index_ids(frame.index)).name:
                frame.columns.insert(0, ids)
            return _Source(frame=frame)
        if isinstance(labels, Mapping):
            return _labelled(text_column("id", list(labels)), list(labels.values()))
        if isinstance(labels, Set):
            return _labelled(text_column("id", sorted(labels, key=text_of)))
        return self._labels_in_sequence(labels)

    def _labels_in_sequence(self, labels: Any) -> _Source:
        rows = next(
            (each for each in (self.table.frame, self.graph.nodes) if each is not None),
            self.graph.frame,
        )
        indexed = is_a(labels, "pandas", "Series")
        column = column_of(_LABEL_COLUMN, labels)
        if rows is not None and len(rows) == column.size:
            own_index = rows.index if rows.index is not None else np.arange(len(rows))
            if not indexed or np.array_equal(labels.index, own_index):
                rows.columns.append(column)
                self.label_column = _LABEL_COLUMN
                return _Source()
        distinct = set(labels)
        # A column of ids, such as cases["id"], comes with an index that means nothing.
        holds_ids = len(distinct) == column.size and not distinct <= {0, 1}
        if indexed and not (holds_ids and not _index_ids(labels.index).name):
            return _labelled(text_column("id", labels.index.tolist()), labels)
        if len(distinct) < column.size:
            raise InputError(
                f"labels has {column.size} items, so it is not one for each row in memory, and it "
                "has repeats, so it is no list of bad ids; give a dict of labels by id",
                "bad_frame",
            )
        return _labelled(column_of("id", labels))


def _labelled(ids: Column, labels: Any = None) -> _Source:
    return _Source(frame=_Frame([ids] if labels is None else [ids, column_of("label", labels)]))
