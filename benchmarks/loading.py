"""From a file to a sparse matrix: CSV beside pyarrow, and GraphML beside igraph.

Also the same payments from Parquet and from frames, beside our own reading of the CSV. The frames
need the wheel that `./dev embed` leaves.
"""

import math
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import polars
import pyarrow
import pyarrow.csv
import pyarrow.parquet
from harness import BUILD, Measurement, Targets, installed_graphad, measure, options, show

WITH_PYARROW = """
import sys, pyarrow, pyarrow.csv, scipy.sparse
pyarrow.set_cpu_count(int(sys.argv[2]))
table = pyarrow.csv.read_csv(sys.argv[1], pyarrow.csv.ReadOptions(use_threads=sys.argv[2] != "1"))
ends = pyarrow.chunked_array(table["source"].chunks + table["target"].chunks).dictionary_encode()
codes = pyarrow.concat_arrays([chunk.indices for chunk in ends.chunks]).to_numpy()
nodes, places = len(ends.chunks[-1].dictionary), (codes[: len(table)], codes[len(table) :])
matrix = scipy.sparse.csr_matrix((table["amount"].to_numpy(), places), shape=(nodes, nodes))
print(nodes, matrix.nnz, matrix.data.sum())
"""
WITH_IGRAPH = """
import sys, igraph
graph = igraph.Graph.Read_GraphML(sys.argv[1])
print(graph.vcount(), graph.ecount(), sum(graph.es["weight"]))
"""


def write_payments(path: Path, rows: int = 5_000_000, accounts: int = 500_000) -> None:
    """Ids of 12 bytes, drawn with a probability of rank^-0.75."""
    random = np.random.default_rng(1)
    chance = np.arange(1, accounts + 1) ** -0.75
    source, target = random.choice(accounts, (2, rows), p=chance / chance.sum())
    target = np.where(source == target, (target + 1) % accounts, target)
    ids = pyarrow.array([f"AC{number:010}" for number in random.choice(10**10, accounts, False)])
    table = {
        "source": ids.take(source),
        "target": ids.take(target),
        "amount": np.round(random.lognormal(4, 1.5, rows) + 1, 2),
        "timestamp": np.sort(random.integers(1_700_000_000, 1_730_000_000, rows)),
    }
    pyarrow.csv.write_csv(
        pyarrow.table(table), path, pyarrow.csv.WriteOptions(quoting_style="none")
    )


def write_graphml(path: Path, nodes: int = 50_000, edges: int = 300_000) -> None:
    """Laid out as NetworkX writes it. No pair occurs twice."""
    random = np.random.default_rng(2)
    with path.open("w") as file:
        file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
            '  <key id="d0" for="node" attr.name="balance" attr.type="double"/>\n'
            '  <key id="d1" for="edge" attr.name="weight" attr.type="double"/>\n'
            '  <key id="d2" for="edge" attr.name="timestamp" attr.type="long"/>\n'
            '  <graph edgedefault="directed">\n'
        )
        for node, balance in enumerate(random.lognormal(6, 1, nodes)):
            file.write(f'    <node id="a{node}">\n      <data key="d0">{balance:.2f}</data>\n')
            file.write("    </node>\n")
        for time, pair in enumerate(random.choice(nodes * (nodes - 1), edges, False)):
            source, step = divmod(pair, nodes - 1)
            file.write(
                f'    <edge source="a{source}" target="a{(source + step + 1) % nodes}">\n'
                f'      <data key="d1">{random.lognormal(4, 1.5):.2f}</data>\n'
                f'      <data key="d2">{1_700_000_000 + time}</data>\n    </edge>\n'
            )
        file.write("  </graph>\n</graphml>\n")


def compare(path: Path, peer: str, script: str, threads: int, repeats: int) -> list[Measurement]:
    """Ours and the peer's, which must agree on the nodes, the entries and their sum."""
    runs = []
    programs: dict[str, list[str | Path]] = {
        "graphad": [BUILD / "benchmarks" / "load_graph"],
        peer: [sys.executable, "-c", script],
    }
    for name, program in programs.items():
        runs.append(measure([*program, path, str(threads)], threads, repeats))
        show(f"{name}, {path.name}, {threads} thread(s)", runs[-1])
    for ours, theirs in zip(*(run.output.split() for run in runs), strict=True):
        assert math.isclose(float(ours), float(theirs), rel_tol=1e-9), (ours, theirs)
    return runs


def parquet_beside_csv(payments: Path, repeats: int, targets: Targets) -> None:
    parquet = payments.with_suffix(".parquet")
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(payments), parquet)
    for threads in (1, 2):
        from_csv, from_parquet = (
            measure([BUILD / "benchmarks" / "load_graph", path, str(threads)], threads, repeats)
            for path in (payments, parquet)
        )
        assert from_parquet.output == from_csv.output
        show(f"graphad, {parquet.name}, {threads} thread(s)", from_parquet)
        ratio = from_parquet.seconds / from_csv.seconds
        targets.at_most(f"Parquet: time over the CSV's, {threads} thread(s)", ratio, 1)


def frames_beside_csv(payments: Path, repeats: int, targets: Targets) -> None:
    """A run with no steps only loads."""
    table = pyarrow.csv.read_csv(payments)
    frames = {"pyarrow": table, "Polars": polars.read_csv(payments), "pandas": table.to_pandas()}
    with tempfile.TemporaryDirectory() as site:
        run = installed_graphad(site).run
        for threads in (1, 2):
            seconds = {}
            for name, data in ({"CSV": payments} | frames).items():
                load = partial(run, {"steps": []}, data, threads=threads)
                seconds[name] = min(timeit.repeat(load, number=1, repeat=repeats))
                print(f"{f'Python, {name}, {threads} thread(s)':64} {seconds[name]:8.2f} s")
            for name in frames:
                ratio = seconds[name] / seconds["CSV"]
                targets.at_most(f"{name}: time over the CSV's, {threads} thread(s)", ratio, 0.5)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    payments, graphml = given.work / "loading.csv", given.work / "loading.graphml"
    for path, write in ((payments, write_payments), (graphml, write_graphml)):
        if not path.exists():
            write(path.with_suffix(".part"))
            path.with_suffix(".part").rename(path)

    targets = Targets()
    for path, peer, script, threads, speed in (
        (payments, "pyarrow", WITH_PYARROW, 1, 3),
        (payments, "pyarrow", WITH_PYARROW, 2, 3),
        (graphml, "igraph", WITH_IGRAPH, 1, 2),
    ):
        ours, theirs = compare(path, peer, script, threads, given.repeats)
        what = f"{peer}, {threads} thread(s)"
        targets.at_least(f"speed against {what}", theirs.seconds / ours.seconds, speed)
        targets.at_most(f"memory against {what}", ours.megabytes / theirs.megabytes, 1 / 3)
    parquet_beside_csv(payments, given.repeats, targets)
    frames_beside_csv(payments, given.repeats, targets)
    targets.finish()


if __name__ == "__main__":
    main()
