"""The time and memory of `audit` on long and wide tables, beside cleanlab, and how they grow."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from harness import GRAPHAD, Measurement, Targets, measure, options, show
from sklearn.datasets import make_classification
from sklearn.metrics import average_precision_score

CLASSES = 4

CLEANLAB = """
import sys, pandas
from cleanlab.rank import get_label_quality_scores
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_predict
table, labels = (pandas.read_csv(path, index_col="id") for path in sys.argv[1:3])
forest = RandomForestClassifier(n_jobs=2, random_state=0)
chances = cross_val_predict(forest, table, labels["label"], cv=5, method="predict_proba")
labels["score"] = 1 - get_label_quality_scores(labels["label"].to_numpy(), chances)
labels.to_csv(sys.argv[3])
"""


def table(work: Path, rows: int, columns: int) -> Path:
    """Sixteen columns tell the classes apart and the rest are noise; a tenth of the labels move."""
    folder = work / f"mislabelled-{rows}x{columns}"
    if (folder / "truth.csv").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    points, label = make_classification(
        rows, columns, n_informative=16, n_redundant=0, n_classes=CLASSES, flip_y=0, random_state=0
    )
    rng = np.random.default_rng(0)
    moved = rng.random(rows) < 0.1
    label[moved] = (label[moved] + rng.integers(1, CLASSES, moved.sum())) % CLASSES
    header = ",".join(["id", *(f"x{column}" for column in range(columns))])
    cells = np.column_stack([np.arange(rows), points])
    np.savetxt(folder / "table.csv", cells, "%.7g", ",", header=header, comments="")
    for name, column in (("labels", label), ("truth", moved.astype(int))):
        pd.Series(column, name="label").to_csv(folder / f"{name}.csv", index_label="id")
    return folder


def payments(work: Path, rows: int) -> Path:
    folder = work / f"transactions-{rows}"
    if not (folder / "truth.csv").exists():
        measure([GRAPHAD, "generate", "transactions", "--rows", str(rows), "-o", folder])
    return folder


def audit(folder: Path, *inputs: str | Path) -> Measurement:
    output: list[str | Path] = ["-o", folder / "audit.csv", "--summary", folder / "audit.json"]
    run = measure([GRAPHAD, "audit", *inputs, *output, "--threads", "2", "--quiet"], 2)
    show(f"graphad, {folder.name}", run)
    return run


def audit_table(folder: Path) -> Measurement:
    run = audit(folder, "--table", folder / "table.csv", "--labels", folder / "labels.csv")
    show_precision(folder, "audit.csv")
    return run


def audit_graph_and_table(folder: Path) -> Measurement:
    """The table's rows also get five random links each."""
    rows = len(pd.read_csv(folder / "labels.csv"))
    ends = {
        "source": np.arange(5 * rows) // 5,
        "target": np.random.default_rng(0).integers(rows, size=5 * rows),
    }
    pd.DataFrame(ends).to_csv(folder / "graph.csv", index=False)
    return audit(
        folder,
        folder / "graph.csv",
        "--table",
        folder / "table.csv",
        "--labels",
        folder / "labels.csv",
    )


def show_precision(folder: Path, scores: str) -> None:
    truth = pd.read_csv(folder / "truth.csv", index_col="id")["label"]
    score = pd.read_csv(folder / scores, index_col="id", usecols=["id", "score"])["score"]
    print(f"  average precision {average_precision_score(truth, score[truth.index]):.3f}")


def cleanlab(folder: Path) -> Measurement:
    files = [folder / name for name in ("table.csv", "labels.csv", "cleanlab.csv")]
    run = measure([sys.executable, "-c", CLEANLAB, *files], 2)
    show(f"cleanlab with 5-fold random forests, {folder.name}", run)
    show_precision(folder, "cleanlab.csv")
    return run


def main() -> None:
    parser = options(__doc__)
    parts = ["long", "peer", "wide", "payments", "graph"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    targets = Targets()

    peer = cleanlab(table(given.work, 100_000, 32)) if "peer" in given.parts else None
    if "long" in given.parts:
        tenth, whole = (audit_table(table(given.work, rows, 32)) for rows in (10_000, 100_000))
        targets.at_most("100,000 x 32: MB", whole.megabytes, 2000)
        targets.at_most("a table of ten times the rows: time", whole.seconds / tenth.seconds, 13)
        if peer:
            targets.at_least(
                "100,000 x 32: cleanlab's time over ours", peer.seconds / whole.seconds, 3
            )
    if "wide" in given.parts:
        wide = audit_table(table(given.work, 5000, 9000))
        targets.at_most("5,000 x 9,000: MB", wide.megabytes, 2000)
    if "payments" in given.parts:
        folders = (payments(given.work, rows) for rows in (100_000, 1_000_000))
        tenth, whole = (audit(f, f / "payments.csv", "--labels", f / "truth.csv") for f in folders)
        targets.at_most("ten times the payments: time", whole.seconds / tenth.seconds, 13)
    if "graph" in given.parts:
        tenth, whole = (audit_graph_and_table(table(given.work, n, 32)) for n in (10_000, 100_000))
        targets.at_most("ten times the graph and table: time", whole.seconds / tenth.seconds, 13)
    targets.finish()


if __name__ == "__main__":
    main()
