"""Finds the accounts, schemes and labels worth a look in a graph, with reasons.

Start with `graphad.detect`. `graphad.sklearn` and `graphad.dask` are imported on their own.
"""

from graphad import _core
from graphad._calls import DataWarning, Error, InputError
from graphad._result import Result
from graphad._runs import Model, audit, detect, fit, run
from graphad._steps import Value, step, steps

__version__ = _core.version()
__all__ = [
    "DataWarning",
    "Error",
    "InputError",
    "Model",
    "Result",
    "Value",
    "audit",
    "detect",
    "fit",
    "run",
    "step",
    "steps",
]
