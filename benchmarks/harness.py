"""What the benchmarks share: their options, timing a process, and printing a ratio to a peer."""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
GRAPHAD = BUILD / "cli" / "graphad"


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float
    output: str


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, help="the folder of public labelled data")
    parser.add_argument(
        "--work",
        type=Path,
        default=Path(tempfile.gettempdir(), "graphad-bench"),
        help="where generated workloads are kept between runs",
    )
    return parser


def measure(command: Sequence[str | Path], threads: int = 1, repeats: int = 1) -> Measurement:
    """The fastest of `repeats` runs, with every library in the process held to `threads`.

    GNU time reports the peak: a direct child would inherit this process's own.
    """
    limits = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "POLARS_MAX_THREADS")
    environment = os.environ | dict.fromkeys(limits, str(threads))
    runs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as peak:
            timed = ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)]
            start = time.perf_counter()
            done = subprocess.run(timed, env=environment, stdout=subprocess.PIPE, check=True)
            seconds = time.perf_counter() - start
            runs.append(Measurement(seconds, int(peak.read()) / 1024, done.stdout.decode()))
    return min(runs, key=lambda run: run.seconds)


def figures(program: str, *arguments: str | Path) -> dict[str, float]:
    """Runs one of the benchmarks' own programs, which prints a name and a figure on each line."""
    lines = measure([BUILD / "benchmarks" / program, *arguments]).output.splitlines()
    return {name: float(figure) for name, figure in map(str.split, lines)}


def installed_graphad(folder: str) -> Any:
    """The Python package, from the wheel that `./dev embed` leaves, unpacked into `folder`."""
    wheels = list(BUILD.glob("wheel/*.whl"))
    if not wheels:
        sys.exit("There is no wheel yet; run ./dev embed")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheels[0], folder], check=True)
    sys.path.insert(0, folder)
    return importlib.import_module("graphad")


class Targets:
    """Prints each figure beside its target, and exits with 1 if any fell short."""

    def __init__(self) -> None:
        self.short = 0

    def at_least(self, what: str, figure: float, target: float) -> None:
        self._show(what, figure, f">= {target:g}", figure >= target)

    def at_most(self, what: str, figure: float, target: float) -> None:
        self._show(what, figure, f"<= {target:g}", figure <= target)

    def finish(self) -> None:
        sys.exit(1 if self.short else 0)

    def _show(self, what: str, figure: float, target: str, holds: bool) -> None:
        self.short += not holds
        print(f"{what:64} {figure:10.4g}  {target:10} {'ok' if holds else 'SHORT'}", flush=True)


def show(who: str, run: Measurement) -> None:
    print(f"{who:64} {run.seconds:8.2f} s {run.megabytes:7.0f} MB", flush=True)
