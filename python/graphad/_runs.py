"""Whole runs: the commands detect, audit, run, fit and score."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from graphad import _core
from graphad._calls import Call, FilePath, to_json
from graphad._inputs import Inputs
from graphad._result import Result


def _run_task(task: Callable[..., _core.Result], data: Any, keywords: dict[str, Any]) -> Result:
    with Call(keywords) as call:
        inputs = Inputs.take(data, call.keywords)
        result = task(inputs.core(), call.options(), call.watch, call.registry())
    return Result(result, inputs, call.threads)


def detect(data: Any = None, /, **options: Any) -> Result:
    """Ranks accounts, rows or graphs by how suspicious they look.

    `data` is a graph: a path or a list of paths, a pandas or Polars frame of edges, a NetworkX or
    igraph graph, or a SciPy adjacency matrix. A NumPy matrix is taken as a table. `graph=`,
    `table=`, `labels=` and `graphs=` give each input by name.

    The other keywords are the flags of `graphad detect`, such as `amount="eur"`, `top=50` and
    `skip_invalid=True`, and `progress`, which is called with a stage and a fraction or None.
    """
    return _run_task(_core.detect, data, options)


def audit(data: Any = None, /, **options: Any) -> Result:
    """Ranks the given labels by how wrong they look. The arguments are those of `detect`."""
    return _run_task(_core.audit, data, options)


def run(configuration: Mapping[str, Any], data: Any = None, /, **options: Any) -> Result:
    """Runs a configuration, whose paths are relative to the working directory.

    Data that is given as for `detect` takes the place of the configuration's files.
    """
    text = to_json(configuration)
    return _run_task(lambda *arguments: _core.run(text, *arguments), data, options)


class Model:
    """What `fit` has learnt. It can be pickled, and its file is the one of `graphad fit`."""

    __module__ = "graphad"

    def __init__(self, model: _core.Model, plugins: Mapping[str, list[str]]) -> None:
        """Use `graphad.fit` or `Model.load`."""
        self._model = model
        self._plugins = plugins

    @classmethod
    def load(cls, file: FilePath, /, *, plugin: Any = None, registry: Any = None) -> "Model":
        call = Call({"plugin": plugin, "registry": registry})
        return cls(_core.Model.load(file, call.registry()), call.plugins)

    def save(self, file: FilePath, /) -> None:
        self._model.save(file)

    def score(self, data: Any = None, /, **options: Any) -> Result:
        """Scores new data, which is given as for `detect`."""
        return _run_task(lambda *arguments: self._model.score(*arguments[:3]), data, options)

    def __getstate__(self) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(file := Path(folder, "model.gad"))
            return {"file": file.read_bytes(), "plugins": self._plugins}

    def __setstate__(self, state: dict[str, Any]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "model.gad")).write_bytes(state["file"])
            vars(self).update(vars(Model.load(file, **state["plugins"])))


def fit(data: Any = None, /, **options: Any) -> Model:
    """Learns as `detect` does, and returns the model for scoring new data."""
    with Call(options) as call:
        inputs = Inputs.take(data, call.keywords)
        model = _core.fit(inputs.core(), call.options(), call.watch, call.registry())
    return Model(model, call.plugins)
