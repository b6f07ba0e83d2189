"""Whole runs: the commands detect, audit, run, fit and score."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphad import _core
from graphad._calls import Call, FilePath, InputError, listed, to_json
from graphad._detectors import Detector, detector_of, preset_with
from graphad._inputs import Inputs
from graphad._result import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from graphad._keywords import Audit, Detect, Fit, Run, Score


def _use_detectors(call: Call) -> None:
    """Turns `add=`, and a `method=` that is no name, into plugins and a preset that runs them."""
    keywords = call.keywords
    added = [detector_of(each) for each in listed(keywords.pop("add", None))]
    method = keywords.get("method")
    own = [] if method is None or isinstance(method, str) else [detector_of(method)]
    if not added and not own:
        return
    if isinstance(method, str) or (own and keywords.get("preset")):
        message = "give a Python detector as method=, or add= it to a preset; run() can do more"
        raise InputError(message, "bad_arguments")
    base = os.fspath(keywords.get("preset") or "default")
    base = os.path.abspath(base) if base.endswith(".json") else base
    preset = preset_with(added, own[0] if own else base)
    keywords |= {"method": None, "preset": call.json_file("with_python_steps", preset)}
    call.steps += [each for each in (*own, *added) if each not in call.steps]


def run_task(task: Callable[..., _core.Result], data: Any, keywords: Mapping[str, Any]) -> Result:
    with Call(keywords) as call:
        _use_detectors(call)
        inputs = Inputs.take(data, call)
        result = task(inputs.core(), call.options(), call.watch, call.registry())
    return Result(result, inputs, call)


def run_command(name: str, data: Any, keywords: Mapping[str, Any]) -> Result:
    return run_task(partial(_core.command, name), data, keywords)


def detect(data: Any = None, /, **options: Unpack[Detect]) -> Result:
    """Ranks accounts, payments, rows or graphs by how suspicious they look.

    `data` is a graph: a path or a list of paths, a pandas, Polars, pyarrow or DuckDB table of
    edges, a NetworkX or igraph graph, a SciPy adjacency matrix, or an `edge_index`. Another NumPy
    matrix is taken as a table. `graph=`, `table=`, `labels=` and `graphs=` give each input by name.

    The other keywords are the flags of `graphad detect`, such as `amount="eur"`, `top=50` and
    `skip_invalid=True`; `add`, for a `Detector` whose scores are added to the ranking; and
    `progress`, which is called with a stage and a fraction or None.
    """
    return run_command("detect", data, options)


def audit(data: Any = None, /, **options: Unpack[Audit]) -> Result:
    """Ranks the given labels by how wrong they look. The arguments are those of `detect`."""
    return run_command("audit", data, options)


def run(configuration: Mapping[str, Any], data: Any = None, /, **options: Unpack[Run]) -> Result:
    """Runs a configuration, whose paths are relative to the working directory.

    Data that is given as for `detect` takes the place of the configuration's files. A step may
    "use" a `Detector`.
    """
    plugins = listed(options.get("plugin"))

    def by_name(item: Any) -> Any:
        if not isinstance(item, Mapping) or isinstance(item.get("use", ""), str):
            return item
        detector = detector_of(item["use"])
        plugins.extend([] if detector in plugins else [detector])
        return {**item, "use": detector.name}

    if isinstance(configuration, Mapping) and isinstance(configuration.get("steps"), list):
        configuration = {**configuration, "steps": list(map(by_name, configuration["steps"]))}
    task = partial(_core.run, to_json(configuration))
    return run_task(task, data, {**options, "plugin": plugins})


class Model:
    """What `fit` has learnt. It can be pickled, and its file is the one of `graphad fit`."""

    __module__ = "graphad"

    def __init__(self, model: _core.Model, plugins: Mapping[str, list[Any]]) -> None:
        """Use `graphad.fit` or `Model.load`."""
        self._model = model
        self._plugins = plugins

    @classmethod
    def load(cls, file: FilePath, /, *, plugin: Any = None, registry: Any = None) -> Model:
        """The file holds no code, so `plugin=` must give any module or `Detector` that it uses."""
        call = Call({"plugin": plugin, "registry": registry})
        return cls(_core.Model.load(file, call.registry()), call.plugins)

    def save(self, file: FilePath, /) -> None:
        self._model.save(file)

    def score(self, data: Any = None, /, **options: Unpack[Score]) -> Result:
        """Scores new data, which is given as for `detect`."""
        steps = [each for each in self._plugins["plugin"] if isinstance(each, Detector)]
        keywords = {**options, "plugin": steps}
        return run_task(lambda *arguments: self._model.score(*arguments[:3]), data, keywords)

    def __getstate__(self) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(file := Path(folder, "model.gad"))
            return {"file": file.read_bytes(), "plugins": self._plugins}

    def __setstate__(self, state: dict[str, Any]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "model.gad")).write_bytes(state["file"])
            vars(self).update(vars(Model.load(file, **state["plugins"])))


def fit(data: Any = None, /, **options: Unpack[Fit]) -> Model:
    """Learns as `detect` does, and returns the model for scoring new data."""
    with Call(options) as call:
        _use_detectors(call)
        inputs = Inputs.take(data, call)
        model = _core.fit(inputs.core(), call.options(), call.watch, call.registry())
    # Each later fit replaces a detector's estimator, and this model must keep its own.
    call.steps = list(map(copy, call.steps))
    return Model(model, call.plugins)
