"""The whole of `detect` on generated transactions, beside pandas loading them and Polars."""

import csv
import filecmp
import json
import subprocess
import sys
from pathlib import Path

from harness import GRAPHAD, Measurement, Targets, measure, options, show

LOAD_WITH_PANDAS = """
import sys, pandas, scipy.sparse
frame = pandas.read_csv(sys.argv[1])
ends, ids = pandas.factorize(pandas.concat([frame["source"], frame["target"]]))
rows, columns = ends[: len(frame)], ends[len(frame) :]
matrix = scipy.sparse.csr_matrix((frame["amount"], (rows, columns)), shape=(len(ids), len(ids)))
print(len(ids))
"""

GROUP_WITH_POLARS = """
import sys, polars
frame = polars.read_csv(sys.argv[1])
amount = polars.col("amount")
def figures(own, other):
    return frame.group_by(id=own).agg(
        count=polars.len(), partners=polars.col(other).n_unique(),
        total=amount.sum(), mean=amount.mean(), greatest=amount.max(),
    )
both = figures("source", "target").join(figures("target", "source"), on="id", how="full")
print(len(both))
"""


def transactions(work: Path, rows: int) -> Path:
    folder = work / f"transactions-{rows}"
    if not (folder / "truth.csv").exists():
        generate = [str(GRAPHAD), "generate", "transactions", "--rows", str(rows)]
        subprocess.run([*generate, "-o", folder], check=True, capture_output=True)
    return folder


def one_in_a_hundred(folder: Path) -> Path:
    """Labels for 1% of the accounts."""
    labels = folder / "labels-1-percent.csv"
    with (folder / "truth.csv").open(newline="") as truth, labels.open("w", newline="") as kept:
        csv.writer(kept).writerows(list(csv.reader(truth))[::100])
    return labels


def detect(folder: Path, threads: int, *flags: str | Path, repeats: int = 1) -> Measurement:
    command = [GRAPHAD, "detect", folder / "payments.csv", "-o", folder / f"scores-{threads}.csv"]
    run = measure([*map(str, command), "-q", "--threads", str(threads), *flags], threads, repeats)
    show(f"graphad, {folder.name}, {threads} thread(s){', labels' if flags else ''}", run)
    return run


def evaluation(folder: Path, threads: int) -> dict[str, float]:
    scores, truth = folder / f"scores-{threads}.csv", folder / "truth.csv"
    printed = measure([GRAPHAD, "evaluate", scores, "--truth", truth, "--json"]).output
    return dict(json.loads(printed))


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--huge", action="store_true", help="also run 50 million transactions")
    given = parser.parse_args()
    small, large = (transactions(given.work, rows) for rows in (500_000, 5_000_000))
    targets = Targets()

    peer = measure([sys.executable, "-c", LOAD_WITH_PANDAS, large / "payments.csv"], 2, 2)
    show("pandas and SciPy, loading only", peer)
    grouped = measure([sys.executable, "-c", GROUP_WITH_POLARS, large / "payments.csv"], 2, 2)
    show("Polars, loading and ten figures for each account", grouped)
    assert grouped.output == peer.output, "the peers' accounts differ"
    one, two = (detect(large, threads, repeats=given.repeats) for threads in (1, 2))
    with (large / "scores-2.csv").open() as scores:
        assert sum(1 for _ in scores) - 1 == int(peer.output), "the accounts differ"
    assert filecmp.cmp(large / "scores-1.csv", large / "scores-2.csv", shallow=False)
    print(f"average precision: {evaluation(large, 2)['average_precision']:.3f}")
    targets.at_most("no labels, one thread: time against pandas", one.seconds / peer.seconds, 1)
    targets.at_most("no labels, two threads: time against pandas", two.seconds / peer.seconds, 0.75)
    targets.at_most("no labels: MB", two.megabytes, 800)
    targets.at_least("two threads against one", one.seconds / two.seconds, 1.6)

    labelled = detect(large, 2, "--labels", one_in_a_hundred(large))
    targets.at_most("labels on 1%: time against pandas", labelled.seconds / peer.seconds, 6)
    targets.at_most("labels on 1%: MB", labelled.megabytes, 2048)

    for name, tenth, whole in (
        ("no labels", detect(small, 2, repeats=given.repeats), two),
        ("labels", detect(small, 2, "--labels", one_in_a_hundred(small)), labelled),
    ):
        targets.at_most(f"{name}, ten times the rows: time", whole.seconds / tenth.seconds, 13)
        targets.at_most(f"{name}, ten times the rows: MB", whole.megabytes / tenth.megabytes, 11)
    if given.huge:
        huge = detect(transactions(given.work, 50_000_000), 2)
        targets.at_most("50 million transactions: MB", huge.megabytes, 8192)
        targets.at_most("50 million against 5: time", huge.seconds / two.seconds, 13)
    targets.finish()


if __name__ == "__main__":
    main()
