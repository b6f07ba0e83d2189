"""The average precision of `detect`, untuned, on public labelled data.

Under --data, transactions/NAME, attributed/NAME and tables/NAME hold graph.csv.gz, table.csv.gz or
both; train.csv and known.csv, the labels that a run may use; and test.csv, the truth. peers.csv
has the columns task, dataset, peer and ap. bank/NAME holds payments.csv.gz in place of the graph,
and perhaps owners.csv.gz and a link-KIND.csv.gz for each kind of key.
"""

import io
from pathlib import Path

import pandas as pd
from harness import GRAPHAD, Targets, measure, options
from sklearn.metrics import average_precision_score

LABELS = {"": None, "-labelled": "train.csv", "-known": "known.csv"}
SLACK = 0.005
# How many times the best peer's figure is wanted.
LEAD = {"bank": 2.0, "bank-labelled": 1.12, "bank-reviews": 1.4}


def read(source: Path | io.StringIO, column: str) -> pd.Series:
    return pd.read_csv(source, dtype={"id": str}, usecols=["id", column], index_col="id")[column]


def detect(folder: Path, labels: Path | None) -> pd.Series:
    command: list[str | Path] = [GRAPHAD, "detect", "--quiet"]
    command += [*folder.glob("graph.csv.gz"), *folder.glob("payments.csv.gz")]
    for flag, name in (("--table", "table.csv.gz"), ("--owner", "owners.csv.gz")):
        if (folder / name).exists():
            command += [flag, folder / name]
    for link in sorted(folder.glob("link-*.csv.gz")):
        command += ["--link", f"{link.name.removeprefix('link-').removesuffix('.csv.gz')}={link}"]
    if labels:
        command += ["--labels", labels]
    return read(io.StringIO(measure(command).output), "score")


def precision(folder: Path, labels: str | None) -> float:
    truth = read(folder / "test.csv", "label")
    scores = detect(folder, folder / labels if labels else None).reindex(truth.index)
    return float(average_precision_score(truth, scores.fillna(scores.min() - 1)))


def review(folder: Path, work: Path, batch_size: int) -> tuple[int, int]:
    """The bad accounts in ten batches of reviews, with the verdicts learnt and without."""
    truth = pd.concat(read(folder / name, "label") for name in ("train.csv", "test.csv"))
    ranked = detect(folder, None).index
    without = truth[ranked[ranked.isin(truth.index)][: 10 * batch_size]].sum()
    seen: list[str] = []
    for batch in range(10):
        if batch:
            truth[seen].to_csv(work / "verdicts.csv")
            ranked = detect(folder, work / "verdicts.csv").index
        seen += list(ranked[ranked.isin(truth.index) & ~ranked.isin(seen)][:batch_size])
    return int(truth[seen].sum()), int(without)


def figure(task: str, data: Path, name: str, work: Path) -> float:
    kind, dash, rest = task.partition("-")
    if rest == "reviews":
        return review(data / kind / name, work, 20)[0]
    return precision(data / kind / name, LABELS[dash + rest])


def main() -> None:
    given = options(__doc__).parse_args()
    if not given.data:
        print("skipped: give --data")
        return
    given.work.mkdir(parents=True, exist_ok=True)
    peers = pd.read_csv(given.data / "peers.csv")
    targets = Targets()
    for kind in ("bank", "transactions", "attributed", "tables"):
        for task in (kind + suffix for suffix in (*LABELS, "-reviews")):
            theirs = peers[peers["task"] == task].pivot_table("ap", "dataset", "peer")
            if theirs.empty:
                continue
            rival = theirs.mean().idxmax()
            table = pd.DataFrame({"best peer": theirs[rival], "best of all": theirs.max(axis=1)})
            table["graphad"] = [figure(task, given.data, name, given.work) for name in table.index]
            print(f"\n{task}; the best peer is {rival}\n{table.round(3)}")
            mean = table.mean()
            targets.at_least(task, mean["graphad"], LEAD.get(task, 1) * mean["best peer"] - SLACK)
            if task == "bank":
                for name, row in table.iterrows():
                    targets.at_least(f"bank, {name}", row["graphad"], row["best of all"])
    found, without = review(given.data / "transactions" / "amlsim_cycle", given.work, 50)
    what = f"amlsim_cycle: bad in 500 reviews ({without} without feedback)"
    targets.at_least(what, found, max(440, without))
    targets.finish()


if __name__ == "__main__":
    main()
