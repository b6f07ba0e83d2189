"""Graph objects, matrices and lists of edges as inputs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphad import _core
from graphad._calls import InputError, listed
from graphad._columns import Column, column_of, is_a, is_sparse, row_numbers, text_column
from graphad._frames import (
    Columns,
    Files,
    Frame,
    frame_of,
    is_files,
    is_matrix,
    matrix_of,
    with_named_index,
)

_EDGE_COLUMNS = ("source", "target", "weight", "time")
# Beyond this, the numbers in an edge_index are ids, and would ask for that many isolated nodes.
_MOST_ISOLATED_NODES = 10_000_000


@dataclass
class ListedGraph:
    """A graph that lists its nodes, as GraphML does."""

    nodes: Columns
    ends: Iterable[Any]  # The positions of the sources, and of the targets, among the nodes.
    attributes: list[Column]
    directed: bool

    def core(self) -> _core.Data:
        ids = self.nodes.ids
        assert ids is not None
        ends = [column_of("", at) if ids.originals is int else ids.pick(at) for at in self.ends]
        edges = Columns([*ends, *self.attributes])
        return _core.Data(edges.frame(), self.nodes.frame(), self.directed)


def _attributes(rows: Sequence[Mapping[Any, Any]]) -> list[Column]:
    names = dict.fromkeys(name for row in rows for name in row)
    return [column_of(str(name), [row.get(name) for row in rows]) for name in names]


def _from_networkx(graph: Any) -> ListedGraph:
    place = {node: position for position, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    return ListedGraph(
        Columns(_attributes(list(graph.nodes.values())), text_column("id", list(place))),
        [[place[edge[end]] for edge in edges] for end in (0, 1)],
        _attributes([edge[2] for edge in edges]),
        graph.is_directed(),
    )


def _from_igraph(graph: Any) -> ListedGraph:
    attributes = {name: graph.vs[name] for name in graph.vs.attributes()}
    ids = attributes.pop("name", None)
    return ListedGraph(
        Columns(
            [column_of(name, cells) for name, cells in attributes.items()],
            row_numbers(graph.vcount()) if ids is None else text_column("id", ids),
        ),
        np.array(graph.get_edgelist(), np.int64).reshape(-1, 2).T,
        [column_of(name, graph.es[name]) for name in graph.es.attributes()],
        graph.is_directed(),
    )


def _from_entries(
    size: int, ends: NDArray[Any], weight: NDArray[Any] | None, directed: bool
) -> ListedGraph:
    """An undirected graph's entries list each edge both ways."""
    kept = directed | (ends[0] <= ends[1])
    weights = [] if weight is None or (weight == 1).all() else [column_of("weight", weight[kept])]
    return ListedGraph(Columns([], row_numbers(size)), ends[:, kept], weights, directed)


def _from_adjacency(matrix: Any) -> ListedGraph:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        message = f"an adjacency matrix is square, not {matrix.shape}; give features as table="
        raise InputError(message, "bad_frame")
    if is_sparse(matrix):
        matrix = matrix.tocsr().astype(float)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        entries = matrix.tocoo()
        ends, weight = np.array([entries.row, entries.col]), entries.data
    else:
        ends = np.array(np.nonzero(matrix))
        weight = matrix[ends[0], ends[1]].astype(float)
    return _from_entries(matrix.shape[0], ends, weight, bool((matrix != matrix.T).sum()))


def is_edge_index(data: Any) -> bool:
    """Two rows of integers, as PyTorch Geometric has them. 2 x 2 could be anything."""
    if not is_matrix(data) or is_sparse(data):
        return False
    array = np.asarray(data)
    return array.ndim == 2 and array.shape[0] == 2 < array.shape[1] and array.dtype.kind in "iu"


def from_edge_index(data: Any) -> ListedGraph:
    ends = np.asarray(data).astype(np.int64)
    size = int(ends.max()) + 1
    if ends.min() < 0 or size > ends.size + _MOST_ISOLATED_NODES:
        raise InputError(
            f"an edge_index numbers its nodes from 0, and this has {ends.min()} to {size - 1}; "
            'give ids as {"source": ..., "target": ...}',
            "bad_frame",
        )
    forth, back = (np.sort(a * size + b) for a, b in (ends, ends[::-1]))
    return _from_entries(size, ends, None, not np.array_equal(forth, back))


def _has_multigraph_keys(edges: list[tuple[Any, ...]]) -> bool:
    """NetworkX lists a multigraph's edges with a third item that counts each pair's from 0."""
    seen: Counter[tuple[Any, ...]] = Counter()
    for edge in edges:
        if len(edge) < 3 or type(edge[2]) is not int or edge[2] != seen[edge[:2]]:
            return False
        seen[edge[:2]] += 1
    return True


def _from_tuples(edges: list[tuple[Any, ...]]) -> Columns:
    """Source, target, and then a weight and a time, or a dict of attributes."""
    if _has_multigraph_keys(edges):
        edges = [edge[:2] + edge[3:] for edge in edges]
    attributes = []
    if all(edge and isinstance(edge[-1], Mapping) for edge in edges):
        attributes = _attributes([edge[-1] for edge in edges])
        edges = [edge[:-1] for edge in edges]
    columns = zip(_EDGE_COLUMNS, zip(*edges, strict=True), strict=False)
    return Columns([*(column_of(name, cells) for name, cells in columns), *attributes])


def graph_of(data: Any) -> Files | Frame | ListedGraph:
    if isinstance(data, Files | Frame | ListedGraph):
        return data
    if type(data).__module__ == "networkx.classes.reportviews":
        data = list(data)
    if is_files(data):
        return Files(listed(data))
    if is_a(data, "networkx", "Graph"):
        return _from_networkx(data)
    if is_a(data, "igraph", "Graph"):
        return _from_igraph(data)
    if is_sparse(data):
        return _from_adjacency(data)
    if isinstance(data, list) and all(isinstance(edge, tuple) for edge in data):
        return _from_tuples(data)
    if is_matrix(data):
        matrix = matrix_of(data, "graph")
        height, width = matrix.shape
        if height != width and 2 <= width <= len(_EDGE_COLUMNS):
            return frame_of(dict(zip(_EDGE_COLUMNS, matrix.T, strict=False)), "graph")
        return from_edge_index(matrix) if is_edge_index(matrix) else _from_adjacency(matrix)
    return with_named_index(frame_of(data, "graph"))
