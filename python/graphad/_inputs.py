"""The data of one call, from its first argument and its keywords."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from graphad import _core, _labels
from graphad._calls import Call, listed
from graphad._columns import column_of, is_a, is_sparse, items_of, text_column
from graphad._frames import (
    ArrowTable,
    Columns,
    Files,
    Frame,
    frame_of,
    is_files,
    is_frame,
    is_matrix,
    table_of,
    with_named_index,
)
from graphad._graphs import ListedGraph, from_edge_index, graph_of, is_edge_index
from graphad._ids import Originals, text_of

_LABEL_COLUMN = "given label"
_MAIN_INPUTS = ("graph", "table", "labels", "graphs")
_JSON_INPUTS = ("rules", "schema")
# What the keys and the values of a dict are, for the options that take two columns.
_PAIRS = {"rates": ("currency", "rate"), "owner": ("account", "owner"), "truth": ("id", "label")}


@cache
def _file_keywords() -> set[str]:
    """Those of the further options that name a file to read."""
    return {
        option["name"].replace("-", "_")
        for command in json.loads(_core.commands()).values()
        for option in command["options"]
        if option.get("path", "").startswith("read") and option["name"] not in _MAIN_INPUTS
    }


def _names_a_file(value: Any) -> bool:
    """A list is one of ids, unless it is of one path or of one file that exists."""
    if isinstance(value, list | tuple) and len(value) == 1 and is_files(value):
        return isinstance(value[0], os.PathLike) or os.path.isfile(value[0])
    return value is None or isinstance(value, str | os.PathLike)


def _small_table(keyword: str, value: Any) -> Frame:
    """A frame, pairs as a dict or a Series, or a collection of ids."""
    if is_frame(value):
        return with_named_index(frame_of(value, keyword))
    if keyword in _PAIRS and (isinstance(value, Mapping) or is_a(value, "pandas", "Series")):
        keys, values = zip(*value.items(), strict=True) if len(value) else ((), ())
        key_name, value_name = _PAIRS[keyword]
        return Columns([text_column(key_name, list(keys)), column_of(value_name, values)])
    ids = sorted(value, key=text_of) if isinstance(value, set | frozenset) else items_of(value)
    return Columns([text_column("id", ids)])


class Inputs:
    def __init__(
        self,
        graph: Any = None,
        table: Any = None,
        labels: Any = None,
        graphs: Any = None,
        *,
        numbered: bool = False,
    ) -> None:
        self._graph = graph_of(graph)
        self._table = table_of(table, numbered)
        self._graphs = graphs or ""
        self._named: dict[str, Frame] = {}
        self._labels_are_a_column = False
        self._labels = self._place_labels(_labels.single_column(labels))

    @classmethod
    def take(cls, data: Any, call: Call) -> "Inputs":
        """Moves the inputs out of the call's keywords, or leaves names that stand for them."""
        keywords = call.keywords
        given = {key: keywords.pop(key, None) for key in _MAIN_INPUTS}
        if data is not None:
            key, data = _first_argument(data, may_be_table=given["table"] is None)
            if given[key] is not None:
                raise TypeError(f"the first argument is the {key}, so {key}= cannot be given too")
            given[key] = data
        inputs = cls(**given, numbered=listed(keywords.get("id")) == ["none"])
        if inputs._labels_are_a_column:
            keywords["label_column"] = [*listed(keywords.get("label_column")), _LABEL_COLUMN]
        for keyword in _file_keywords() & keywords.keys():
            keywords[keyword] = inputs._stand_in(keyword, keywords[keyword], call)
        return inputs

    def _stand_in(self, keyword: str, value: Any, call: Call) -> Any:
        if keyword == "link":
            if not isinstance(value, Mapping):
                return value
            return [f"{kind}={self._name(kind, 'link', each)}" for kind, each in value.items()]
        if _names_a_file(value):
            return value
        if keyword in _JSON_INPUTS:
            return call.json_file(keyword, value)
        is_empty = isinstance(value, list | tuple | set | dict) and not value
        return None if is_empty else self._name(keyword, keyword, value)

    def _name(self, name: str, keyword: str, value: Any) -> str:
        if isinstance(value, str | os.PathLike):
            return os.fsdecode(value)
        self._named[name] = _small_table(keyword, value)
        return f"<{name}>"

    def _place_labels(self, labels: Any) -> Files | Frame:
        """One for each row of the table, or else each node or edge, they become a column there."""
        rows = self._graph if isinstance(self._table, Files) else self._table
        rows = rows.nodes if isinstance(rows, ListedGraph) else rows
        if isinstance(rows, Files) or not _labels.are_one_for_each(labels, rows):
            return _labels.labels_of(labels)
        rows.add(_LABEL_COLUMN, labels)
        self._labels_are_a_column = True
        return Files([])

    def core(self) -> _core.Input:
        named = {name: frame.core() for name, frame in self._named.items()}
        graph, table, labels = self._graph.core(), self._table.core(), self._labels.core()
        return _core.Input(graph, table, labels, self._graphs, named)

    def originals(self, files: Iterable[Mapping[str, Any]]) -> list[Originals]:
        """What the ids were, given the summary's account of which columns held them."""
        roles = {file["path"]: file["roles"] for file in files}
        found: list[Originals] = [str] if self._graphs else []
        for name, source, ends in (
            ("<graph>", self._graph, ("source", "target")),
            ("<table>", self._table, ("id",)),
        ):
            if isinstance(source, Files):
                found += [str] * len(source.paths[:1])
            elif isinstance(source, ListedGraph):
                found.append(source.nodes.originals(None))
            else:
                # A table with no column of ids has its own. An unknown end stays text.
                otherwise = [None] if name == "<table>" else []
                for names in (roles.get(name, {}).get(end, otherwise) for end in ends):
                    found.append(source.originals(names[0]) if len(names) == 1 else str)
        return found


def _first_argument(data: Any, may_be_table: bool) -> tuple[str, Any]:
    """The keyword that it stands for, and its value there."""
    if is_edge_index(data):
        return "graph", from_edge_index(data)
    if is_matrix(data) and not is_sparse(data):
        return "table", data
    graph = graph_of(data)
    if may_be_table and isinstance(graph, Columns | ArrowTable) and not graph.could_hold_edges():
        return "table", graph if isinstance(graph, ArrowTable) else data
    return "graph", graph
