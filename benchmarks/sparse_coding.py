"""OMP and dictionary learning against SPAMS: 50,000 signals of 8 atoms from 64 x 256, at 20 dB."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import spams
from harness import Targets, figures, options
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Rows = NDArray[np.float64]

DIMENSION, ATOMS, SPARSITY, SIGNALS = 64, 256, 8, 50_000
# Of the penalties 0.2, 0.3 and 0.5, this one gets SPAMS furthest in a given time.
PENALTY = 0.3


def planted() -> tuple[Rows, Rows]:
    rng = np.random.default_rng(1)
    atoms = rng.normal(size=(ATOMS, DIMENSION))
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    support = np.argpartition(rng.random((SIGNALS, ATOMS)), SPARSITY)[:, :SPARSITY]
    codes = np.zeros((SIGNALS, ATOMS))
    np.put_along_axis(codes, support, rng.normal(size=support.shape), axis=1)
    clean = codes @ atoms
    return atoms, clean + rng.normal(scale=0.1 * clean.std(), size=clean.shape)


def timed(work: Callable[[], Rows]) -> tuple[float, Rows]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def error_of(atoms: Rows, signals: Rows) -> float:
    """The RMSE after coding by SPAMS, whoever learnt the atoms."""
    unit = np.asfortranarray(atoms.T / np.linalg.norm(atoms, axis=1))
    codes = spams.omp(signals.T, unit, L=SPARSITY, numThreads=1)
    return float(np.sqrt(np.mean((signals.T - unit @ codes) ** 2)))


def coding(atoms: Rows, signals: Rows, folder: Path, targets: Targets) -> None:
    atoms.tofile(folder / "atoms")
    code = partial(spams.omp, signals.T, atoms.T, L=SPARSITY, numThreads=1)
    seconds = min(timed(code)[0] for _ in range(5))
    ours = figures("dictionary_trials", "omp", folder / "signals", folder / "atoms")
    print(f"OMP: SPAMS {seconds:.3f} s, graphad {ours['seconds']:.3f} s")
    targets.at_least("OMP: SPAMS's time / ours", seconds / ours["seconds"], 2.5)
    targets.at_most("OMP: our RMSE / SPAMS's", ours["rmse"] / error_of(atoms, signals), 1.01)


def learning(truth: Rows, signals: Rows, folder: Path, targets: Targets) -> None:
    def judged(who: str, seconds: float, atoms: Rows) -> tuple[float, float]:
        error = error_of(atoms, signals[:2000])
        recovered = np.sum(np.abs(truth @ atoms.T).max(axis=1) > 0.99)
        print(f"{who:28} {seconds:6.2f} s, RMSE {error:.4f}, {recovered} atoms recovered")
        return seconds, error

    ours = []
    for count in (10, 12, 14, 16, 20, 25, 50):
        learnt = folder / "learnt"
        run = figures("dictionary_trials", "learn", folder / "signals", learnt, str(count))
        atoms = np.fromfile(learnt).reshape(ATOMS, DIMENSION)
        ours.append(judged(f"graphad, {count} iterations", run["seconds"], atoms))
    train = partial(spams.trainDL, signals.T, K=ATOMS, lambda1=PENALTY, numThreads=1, verbose=False)
    for count in (200, 400):
        seconds, columns = timed(partial(train, iter=count, batchsize=512))
        _, theirs = judged(f"SPAMS, {count} batches", seconds, columns.T)
        needed = min((spent for spent, error in ours if error <= theirs), default=np.inf)
        targets.at_least("learning to that RMSE: SPAMS's time / ours", seconds / needed, 5)


def main() -> None:
    folder = options(__doc__).parse_args().work / "sparse_coding"
    folder.mkdir(parents=True, exist_ok=True)
    targets = Targets()
    atoms, signals = planted()
    signals.tofile(folder / "signals")
    with threadpool_limits(1):
        coding(atoms, signals, folder, targets)
        learning(atoms, signals, folder, targets)
    targets.finish()


if __name__ == "__main__":
    main()
