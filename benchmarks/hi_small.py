"""The F1 that papers report on IBM's HI-Small_Trans.csv (Altman et al. 2023), read as it is.

As they do, it learns from the first 60% of the payments by time, chooses the threshold on the next
20%, and gives the F1 of the bad class on the last 20%. A payment is scored from the past alone.
"""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from harness import GRAPHAD, Targets, measure, options, show
from sklearn.metrics import average_precision_score, f1_score, precision_recall_curve

COLUMNS = [
    *("--source", "2", "--source", "3", "--target", "4", "--target", "5"),
    *("--amount", "Amount Paid", "--currency", "Payment Currency", "--time", "Timestamp"),
]
PUBLISHED = "Snap ML with XGBoost 63 to 65, Multi-PNA 68, FraudGT 76, ExSTraQt 79 to 81"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--file", type=Path, help="by default HI-Small_Trans.csv in --data")
    given = parser.parse_args()
    file: Path = given.file or (given.data or Path()) / "HI-Small_Trans.csv"
    if not given.file and not file.exists():
        print("Not run: give IBM's HI-Small_Trans.csv with --file, or put it in --data")
        return
    given.work.mkdir(parents=True, exist_ok=True)
    model, scores = given.work / "hi-small.gad", given.work / "hi-small-scores.csv"

    truth = pd.read_csv(file, usecols=["Timestamp", "Is Laundering"], parse_dates=["Timestamp"])
    learnt, chosen = truth["Timestamp"].quantile([0.6, 0.8], interpolation="lower")
    labels = ["--rank", "payments", "--label-column", "Is Laundering"]
    until = ["--until", learnt.isoformat()]
    show(
        "fit", measure([GRAPHAD, "fit", file, *COLUMNS, *labels, *until, "-q", "--model", model], 2)
    )
    since = ["--since", (learnt + pd.Timedelta(seconds=1)).isoformat()]
    subprocess.run(
        [GRAPHAD, "score", file, *since, "-q", "--model", model, "-o", scores], check=True
    )

    scored = pd.read_csv(scores, usecols=["line", "score"])
    scored = scored.join(truth, on=scored["line"] - 2)
    early = scored["Timestamp"] <= chosen
    validation, test = scored[early], scored[~early]
    precision, recall, cuts = precision_recall_curve(
        validation["Is Laundering"], validation["score"]
    )
    threshold = cuts[np.argmax((precision * recall / (precision + recall + 1e-12))[:-1])]
    print(f"average precision {average_precision_score(test['Is Laundering'], test['score']):.3f}")
    print(f"published F1: {PUBLISHED}")
    targets = Targets()
    f1 = 100 * f1_score(test["Is Laundering"], test["score"] >= threshold)
    targets.at_least("F1 of the bad class, in per cent", f1, 63)
    targets.finish()


if __name__ == "__main__":
    main()
