"""The average precision of ranked payments, untuned: without labels, with them, and in a backtest.

Under --data, payments/NAME holds payments.csv.gz; train.csv.gz and test.csv.gz, the labels before
and after a cut in time; and backtest.txt, the flags --from and --label-delay. peers.csv has the
columns task, dataset, peer and ap.
"""

import io
from pathlib import Path

import pandas as pd
from accuracy import read
from harness import GRAPHAD, Targets, measure, options
from sklearn.metrics import average_precision_score


def precision(task: str, folder: Path) -> float:
    train, test = folder / "train.csv.gz", folder / "test.csv.gz"
    flags = (folder / "backtest.txt").read_text().split()
    commands: dict[str, list[str | Path]] = {
        "payments": ["detect"],
        "payments-labelled": ["detect", "--labels", train],
        "payments-live": ["backtest", "--labels", train, "--labels", test, *flags],
    }
    run = measure(
        [GRAPHAD, *commands[task], folder / "payments.csv.gz", "--rank", "payments", "-q"]
    )
    truth = read(test, "label")
    return float(
        average_precision_score(truth, read(io.StringIO(run.output), "score")[truth.index])
    )


def main() -> None:
    given = options(__doc__).parse_args()
    if not given.data:
        print("skipped: give --data")
        return
    peers = pd.read_csv(given.data / "peers.csv")
    targets = Targets()
    for task, lead in {"payments": 1.2, "payments-labelled": 1.12, "payments-live": 1.02}.items():
        theirs = peers[peers["task"] == task].pivot_table("ap", "dataset", "peer")
        rival = theirs.mean().idxmax()
        table = pd.DataFrame({"best peer": theirs[rival]})
        table["graphad"] = [precision(task, given.data / "payments" / name) for name in table.index]
        print(f"\n{task}; the best peer is {rival}\n{table.round(3)}")
        targets.at_least(task, table["graphad"].mean(), lead * table["best peer"].mean())
    targets.finish()


if __name__ == "__main__":
    main()
