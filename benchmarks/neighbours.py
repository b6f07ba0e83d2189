"""The kNN graph (k = 10, one thread) against faiss and pynndescent, and its growth."""

import time
from collections.abc import Callable
from pathlib import Path

import faiss
import numpy as np
from harness import Targets, figures, options
from numpy.typing import NDArray
from pynndescent import NNDescent
from threadpoolctl import threadpool_limits

Rows = NDArray[np.float64]
Lists = NDArray[np.int32]

K = 10
CHECKED = 500


def clustered(count: int, columns: int) -> Rows:
    """50 separate clusters of Zipf sizes, with variance 1/j along their own rotated axes."""
    rng = np.random.default_rng(1)
    shares = 1 / np.arange(1, 51)
    spread = np.arange(1, columns + 1) ** -0.5
    parts = []
    for size in rng.multinomial(count, shares / shares.sum()):
        axes = np.linalg.qr(rng.normal(size=(columns, columns)))[0]
        centre = rng.normal(scale=4, size=columns)
        parts.append(centre + rng.normal(size=(size, columns)) * spread @ axes)
    return rng.permutation(np.vstack(parts))


def blob(count: int, columns: int) -> Rows:
    return np.random.default_rng(1).normal(size=(count, columns))


def true_lists(rows: Rows) -> Lists:
    """Of the first rows, in double precision."""
    lengths = np.einsum("ij,ij->i", rows, rows)
    lists = []
    for first in range(0, CHECKED, 50):
        distances = lengths - 2 * rows[first : first + 50] @ rows.T
        np.fill_diagonal(distances[:, first : first + 50], np.inf)
        lists.append(np.argpartition(distances, K)[:, :K].astype(np.int32))
    return np.vstack(lists)


def recall(found: Lists, truth: Lists) -> float:
    return float((found[:CHECKED, :, None] == truth[:, None, :]).any(axis=1).mean())


def ours(name: str, rows: Rows, truth: Lists, folder: Path) -> tuple[float, float]:
    rows.tofile(folder / "rows")
    run = figures("graph_trials", "knn", folder, str(rows.shape[1]))
    found = recall(np.fromfile(folder / "neighbours", np.int32).reshape(-1, K), truth)
    kind = "exact" if run["exact"] else f"approximate, reports {run['recall']:.3f}"
    print(f"{name}: graphad {run['seconds']:.2f} s, recall {found:.4f} ({kind})", flush=True)
    return run["seconds"], found


def peer(name: str, search: Callable[[], Lists], truth: Lists) -> tuple[float, float]:
    start = time.perf_counter()
    lists = search()
    seconds, found = time.perf_counter() - start, recall(lists, truth)
    print(f"  {name}: {seconds:.2f} s, recall {found:.4f}", flush=True)
    return seconds, found


def against_peers(columns: int, folder: Path, targets: Targets) -> None:
    rows = clustered(100_000, columns)
    truth = true_lists(rows)
    seconds, found = ours(f"100,000 x {columns}, clustered", rows, truth, folder)
    targets.at_least("  recall", found, 0.999)
    single = (rows - rows.mean(axis=0)).astype(np.float32)

    faiss.omp_set_num_threads(1)
    flat = faiss.IndexFlatL2(columns)
    flat.add(single)
    # Its time is the same for every query, so a fifth of them is timed.
    fifth, _ = peer("faiss flat, a fifth", lambda: flat.search(single[:20_000], K + 1)[1], truth)
    targets.at_least("  faiss flat's time / ours", 5 * fifth / seconds, 10)

    def descend(data: NDArray[np.float32], width: int) -> Lists:
        index = NNDescent(data, n_neighbors=width + 1, n_jobs=1, random_state=1)
        return np.asarray(index.neighbor_graph[0][:, : K + 1], np.int32)

    descend(single[:5000], K)  # Compiles it.
    quickest = min(peer("pynndescent", lambda: descend(single, K), truth)[0] for _ in range(2))
    targets.at_least("  its time at that lower recall / ours", quickest / seconds, 1.5)
    thorough, _ = peer("pynndescent keeping 25", lambda: descend(single, 25), truth)
    targets.at_least("  its time nearer to our recall / ours", thorough / seconds, 1.5)


def growth(make: Callable[[int, int], Rows], folder: Path, targets: Targets) -> None:
    times = []
    for count in (100_000, 1_000_000):
        rows = make(count, 32)
        times.append(ours(f"{count:,} x 32, {make.__name__}", rows, true_lists(rows), folder)[0])
    targets.at_most("  time for ten times the rows", times[1] / times[0], 13)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--part", choices=["peers", "growth"], help="run only this part")
    given = parser.parse_args()
    folder = given.work / "neighbours"
    folder.mkdir(parents=True, exist_ok=True)
    targets = Targets()
    with threadpool_limits(1):
        if given.part != "growth":
            for columns in (32, 128):
                against_peers(columns, folder, targets)
        if given.part != "peers":
            for make in (clustered, blob):
                growth(make, folder, targets)
    targets.finish()


if __name__ == "__main__":
    main()
