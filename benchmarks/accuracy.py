"""The average precision of `detect`, untuned, on public labelled data.

Under --data, transactions/NAME, attributed/NAME and tables/NAME hold graph.csv.gz, table.csv.gz or
both; train.csv and known.csv, the labels that a run may use; and test.csv, the truth. peers.csv
has the columns task, dataset, peer and ap.
"""

import io
from pathlib import Path

import pandas as pd
from harness import GRAPHAD, Targets, measure, options
from sklearn.metrics import average_precision_score

LABELS = {"": None, "-labelled": "train.csv", "-known": "known.csv"}
SLACK = 0.005


def read(source: Path | io.StringIO, column: str) -> pd.Series:
    return pd.read_csv(source, dtype={"id": str}, usecols=["id", column], index_col="id")[column]


def detect(folder: Path, labels: Path | None) -> pd.Series:
    command: list[str | Path] = [GRAPHAD, "detect", "--quiet"]
    if (folder / "graph.csv.gz").exists():
        command.append(folder / "graph.csv.gz")
    if (folder / "table.csv.gz").exists():
        command += ["--table", folder / "table.csv.gz"]
    if labels:
        command += ["--labels", labels]
    return read(io.StringIO(measure(command).output), "score")


def precision(folder: Path, labels: str | None) -> float:
    truth = read(folder / "test.csv", "label")
    scores = detect(folder, folder / labels if labels else None).reindex(truth.index)
    return float(average_precision_score(truth, scores.fillna(scores.min() - 1)))


def review(folder: Path, work: Path, targets: Targets) -> None:
    """An analyst checks the 50 highest unseen accounts ten times, and the verdicts are learnt."""
    truth = pd.concat(read(folder / name, "label") for name in ("train.csv", "test.csv"))
    ranked = unaided = detect(folder, None).index
    seen: list[str] = []
    for batch in range(10):
        if batch:
            truth[seen].to_csv(work / "verdicts.csv")
            ranked = detect(folder, work / "verdicts.csv").index
        seen += list(ranked[~ranked.isin(seen)][:50])
    without = truth[unaided[:500]].sum()
    what = f"{folder.name}: bad in 500 reviews ({without} without feedback)"
    targets.at_least(what, truth[seen].sum(), max(440, without))


def main() -> None:
    given = options(__doc__).parse_args()
    if not given.data:
        print("skipped: give --data")
        return
    peers = pd.read_csv(given.data / "peers.csv")
    targets = Targets()
    for kind in ("transactions", "attributed", "tables"):
        for suffix, labels in LABELS.items():
            theirs = peers[peers["task"] == kind + suffix].pivot_table("ap", "dataset", "peer")
            if theirs.empty:
                continue
            rival = theirs.mean().idxmax()
            table = pd.DataFrame({"best peer": theirs[rival], "best of all": theirs.max(axis=1)})
            table["graphad"] = [precision(given.data / kind / name, labels) for name in table.index]
            print(f"\n{kind}{suffix}; the best peer is {rival}\n{table.round(3)}")
            mean = table.mean()
            targets.at_least(kind + suffix, mean["graphad"], mean["best peer"] - SLACK)
    given.work.mkdir(parents=True, exist_ok=True)
    review(given.data / "transactions" / "amlsim_cycle", given.work, targets)
    targets.finish()


if __name__ == "__main__":
    main()
