"""The graph layer by itself, over SciPy: kNN graphs, Laplacians, a solver and harmonic solutions.

docs/graph-layer.md has the mathematics. A matrix may be sparse or dense, and results are
`scipy.sparse.csr_array` or NumPy arrays. They do not depend on the number of threads.
"""

import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from graphad import _core
from graphad._calls import Call, InputError

__all__ = ["LaplacianSolver", "harmonic_function", "knn_adjacency", "laplacian_matrix"]

_Solver = Literal["automatic", "cholesky", "iterative"]
_Form = Literal["combinatorial", "normalised", "random_walk"]


def _member(choices: Any, keyword: str, word: str) -> Any:
    if word not in choices.__members__:
        message = f"{keyword} is {' or '.join(map(repr, choices.__members__))}, not {word!r}"
        raise InputError(message, "bad_arguments")
    return choices.__members__[word]


def _from_scipy(matrix: Any) -> _core.CsrMatrix:
    rows = csr_array(matrix)
    if rows.ndim != 2 or rows.shape[0] != rows.shape[1] or rows.dtype.kind == "c":
        message = f"the matrix must be real and square, and is {rows.dtype} of shape {rows.shape}"
        raise InputError(message, "bad_array")
    return _core.CsrMatrix(
        np.ascontiguousarray(rows.indptr, np.int64),
        np.ascontiguousarray(rows.indices, np.int32),
        np.ascontiguousarray(rows.data, np.float64),
    )


def _to_scipy(matrix: _core.CsrMatrix) -> Any:
    start, column, value = (np.array(array).ravel() for array in matrix.arrays())
    return csr_array((value, column, start), shape=(len(start) - 1,) * 2)


def _dense(name: str, array: ArrayLike) -> NDArray[np.float64]:
    matrix = np.ascontiguousarray(array, np.float64)
    if matrix.ndim != 2:
        raise InputError(f"{name} must have 2 dimensions, not {matrix.ndim}", "bad_array")
    return matrix


def knn_adjacency(
    points: ArrayLike, k: int = 15, *, width: float = 0.5, exact: bool = False, threads: int = 0
) -> Any:
    """Joins two rows if either is among the other's `k` nearest, with Gaussian weights.

    Over 40,000 rows the search may miss some neighbours, unless it is `exact`.
    """
    with Call({"threads": threads}) as call:
        return _to_scipy(_core.knn_adjacency(_dense("points", points), k, width, exact, call.watch))


def laplacian_matrix(adjacency: Any, form: _Form = "combinatorial") -> Any:
    """D - W, I - D^-1/2 W D^-1/2 or I - D^-1 W, of a symmetric W with no negative entry."""
    kind = _member(_core.LaplacianForm, "form", form)
    return _to_scipy(_core.laplacian_matrix(_from_scipy(adjacency), kind))


class LaplacianSolver:
    """Factorises A = matrix + diag(shift) once, and then solves A x = b as often as asked.

    The matrix is a combinatorial Laplacian, perhaps with more on its diagonal. `shift` is one
    number or one for each node. Where A is singular, x is the pseudo-inverse's.
    """

    def __init__(
        self, matrix: Any, shift: ArrayLike = 0, *, solver: _Solver = "automatic", threads: int = 0
    ) -> None:
        self._threads = threads
        shifts = np.ascontiguousarray(shift, np.float64).ravel()
        kind = _member(_core.SolverKind, "solver", solver)
        with Call({"threads": threads}) as call:
            self._solver = _core.LaplacianSolver(_from_scipy(matrix), shifts, kind, call.watch)

    def solve(self, b: ArrayLike) -> NDArray[np.float64]:
        """`b` is a vector, or has a column for each right-hand side. x has the same shape.

        Warns if the estimated error is above 1e-6 of the largest value.
        """
        right = np.asarray(b)
        columns = _dense("b", right[:, None] if right.ndim == 1 else right)
        with Call({"threads": self._threads}) as call:
            return np.array(self._solver.solve(columns, call.watch)).reshape(right.shape)


def harmonic_function(
    adjacency: Any,
    labels: ArrayLike,
    *,
    label_weight: float = math.inf,
    gamma: float = 0,
    solver: _Solver = "automatic",
    threads: int = 0,
) -> NDArray[np.float64]:
    """Spreads labels over a graph, and returns each node's support for each class.

    A label is a class from 0, or -1 for unknown. `label_weight` says how firmly a node holds on to
    its own, and `gamma` pulls weakly connected nodes towards no opinion.
    """
    given = np.asarray(labels)
    with np.errstate(invalid="ignore"):
        classes = np.ascontiguousarray(given, np.int32)
    if given.ndim != 1 or not np.array_equal(classes, given):
        raise InputError(
            "labels must be a vector of classes from 0, or -1 for unknown", "bad_array"
        )
    kind = _member(_core.SolverKind, "solver", solver)
    with Call({"threads": threads}) as call:
        matrix = _from_scipy(adjacency)
        return np.array(
            _core.harmonic_function(matrix, classes, label_weight, gamma, kind, call.watch)
        )
