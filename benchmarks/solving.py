"""The harmonic solve to 1e-6 on one thread, against SciPy's CG, CHOLMOD and PyAMG.

The system is (L + 1e-6 I + C) x = C y, with labels of weight 1 on 1% of the nodes.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cvxopt.cholmod
import numpy as np
import pyamg
from harness import Targets, figures, options
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import cg
from threadpoolctl import threadpool_limits

Vector = NDArray[np.float64]
# Given a matrix, a right side and a relative residual: the solution, and the seconds it took.
Peer = Callable[[sparse.csr_matrix, Vector, float], tuple[Vector, float]]


def symmetric(
    source: NDArray[np.int64], target: NDArray[np.int64], weight: Vector, nodes: int
) -> sparse.csr_matrix:
    kept = source != target
    one_way = sparse.csr_matrix((weight[kept], (source[kept], target[kept])), (nodes, nodes))
    return one_way + one_way.T


def knn_graph(columns: int, folder: Path) -> sparse.csr_matrix:
    """100,000 normal points, each joined to its 10 nearest with Gaussian weights."""
    rows = np.random.default_rng(1).normal(size=(100_000, columns))
    rows.tofile(folder / "rows")
    figures("graph_trials", "knn", folder, str(columns))
    target = np.fromfile(folder / "neighbours", np.int32)
    source = np.repeat(np.arange(len(rows)), 10)
    distances = np.sum((rows[source] - rows[target]) ** 2, axis=1)
    weight = np.exp(-distances / np.mean(distances[9::10]))
    one_way = sparse.csr_matrix((weight, (source, target)), (len(rows), len(rows)))
    return one_way.maximum(one_way.T)


def payments(nodes: int, each: int, sigma: float, _: Path) -> sparse.csr_matrix:
    """Ends drawn with probability rank^-0.75, and log-normal amounts."""
    rng = np.random.default_rng(1)
    shares = rng.permutation(np.arange(1, nodes + 1) ** -0.75)
    source, target = rng.choice(nodes, (2, each * nodes), p=shares / shares.sum())
    amounts = rng.lognormal(sigma=sigma, size=each * nodes)
    return symmetric(source, target, amounts / amounts.mean() if sigma < 3 else amounts, nodes)


def scipy_cg(matrix: sparse.csr_matrix, right: Vector, residual: float) -> tuple[Vector, float]:
    start = time.perf_counter()
    jacobi = sparse.diags(1 / matrix.diagonal())
    solution, _ = cg(matrix, right, rtol=residual, M=jacobi, maxiter=2000)
    return solution, time.perf_counter() - start


def cholmod(matrix: sparse.csr_matrix, right: Vector, _: float) -> tuple[Vector, float]:
    lower = sparse.tril(matrix).tocoo()
    given = cvxopt.spmatrix(lower.data, lower.row.astype(int), lower.col.astype(int))
    solution = cvxopt.matrix(right)
    cvxopt.cholmod.options["supernodal"] = 1  # CHOLMOD's own choice.
    start = time.perf_counter()
    cvxopt.cholmod.linsolve(given, solution)
    return np.ravel(solution), time.perf_counter() - start


def multigrid(matrix: sparse.csr_matrix, right: Vector, residual: float) -> tuple[Vector, float]:
    start = time.perf_counter()
    solution = pyamg.ruge_stuben_solver(matrix).solve(right, tol=residual, accel="cg")
    return solution, time.perf_counter() - start


@dataclass(frozen=True)
class Family:
    make: Callable[[Path], sparse.csr_matrix]
    # Left out: CHOLMOD where its factor takes minutes, and others that take many times the best.
    peers: tuple[Peer, ...]
    speedup: float = 1 / 1.2


FAMILIES = {
    "knn2": Family(partial(knn_graph, 2), (cholmod, multigrid)),
    "knn3": Family(partial(knn_graph, 3), (scipy_cg, cholmod, multigrid)),
    "knn10": Family(partial(knn_graph, 10), (scipy_cg, multigrid)),
    "knn30": Family(partial(knn_graph, 30), (scipy_cg,)),
    "payments": Family(partial(payments, 100_000, 5, 1.5), (scipy_cg, multigrid)),
    "sparse": Family(partial(payments, 100_000, 1, 1.5), (scipy_cg, cholmod, multigrid)),
    "wild": Family(partial(payments, 100_000, 1, 3), (cholmod, multigrid)),
    "million": Family(partial(payments, 1_000_000, 5, 1.5), (scipy_cg,), speedup=3),
}


def write_system(graph: sparse.csr_matrix, folder: Path) -> tuple[sparse.csr_matrix, Vector]:
    linked = np.diff(graph.indptr) > 0
    graph = graph[linked][:, linked].sorted_indices()
    rng = np.random.default_rng(2)
    labelled = rng.random(graph.shape[0]) < 0.01
    shift, right = 1e-6 + labelled, labelled * rng.choice([-1.0, 1.0], len(labelled))
    graph.indptr.astype(np.int64).tofile(folder / "start")
    graph.indices.astype(np.int32).tofile(folder / "neighbour")
    for name, values in (("weight", graph.data), ("shift", shift), ("right", right)):
        values.tofile(folder / name)
    return sparse.csr_matrix(sparse.diags(np.ravel(graph.sum(axis=1)) + shift) - graph), right


def compare(name: str, folder: Path, targets: Targets) -> None:
    family = FAMILIES[name]
    matrix, right = write_system(family.make(folder), folder)
    seconds = figures("graph_trials", "solve", folder)["seconds"]
    ours = np.fromfile(folder / "solution")
    print(name, flush=True)

    agreeing = []
    for peer in family.peers:
        # A peer is timed at the loosest of these residuals that gives the right answer.
        for residual in (1e-8, 1e-10, 1e-12):
            theirs, spent = peer(matrix, right, residual)
            gap = np.abs(theirs - ours).max() / np.abs(ours).max()
            print(f"  {peer.__name__}: {spent:.3f} s, {gap:.1e} from ours", flush=True)
            if gap <= 1e-6:
                agreeing.append((spent, peer, residual))
                break
    best, peer, residual = min(agreeing, key=lambda entry: entry[0])
    # Short runs are repeated in turn, so that both meet the same changes in the machine's speed.
    for _ in range(6 if best < 1 else 0):
        seconds = min(seconds, figures("graph_trials", "solve", folder)["seconds"])
        best = min(best, peer(matrix, right, residual)[1])
    print(f"  fastest runs: graphad {seconds:.3f} s, {peer.__name__} {best:.3f} s")
    targets.at_least("  the best agreeing peer's time / ours", best / seconds, family.speedup)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--graphs", nargs="+", choices=FAMILIES, default=FAMILIES)
    given = parser.parse_args()
    targets = Targets()
    with threadpool_limits(1):
        for name in given.graphs:
            folder = given.work / "solving" / name
            folder.mkdir(parents=True, exist_ok=True)
            compare(name, folder, targets)
    targets.finish()


if __name__ == "__main__":
    main()
