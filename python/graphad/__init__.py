"""Finds the accounts, schemes and labels worth a look in a graph, with reasons.

Start with `graphad.detect`. The modules `graph`, `sklearn` and `dask` are imported on their own.
"""

from importlib.resources import files

from graphad import _core
from graphad._calls import DataWarning, Error, InputError
from graphad._commands import alerts, backtest, explain, inspect, review, serve, trace
from graphad._detectors import Detector
from graphad._result import Result
from graphad._runs import Model, audit, detect, fit, run
from graphad._steps import step, steps
from graphad._streams import stream
from graphad._values import Value

__version__ = _core.version()
__all__ = [
    "DataWarning",
    "Detector",
    "Error",
    "InputError",
    "Model",
    "Result",
    "Value",
    "alerts",
    "audit",
    "backtest",
    "detect",
    "explain",
    "fit",
    "get_include",
    "inspect",
    "review",
    "run",
    "serve",
    "step",
    "steps",
    "stream",
    "trace",
]


def get_include() -> str:
    """The folder to give a compiler, so that a plugin finds graphad/plugin.hpp and plugin.h."""
    return str(files("graphad") / "include")
