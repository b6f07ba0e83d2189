"""What ten times the input costs each preset of `detect`, in time and in memory."""

from pathlib import Path

import numpy as np
import pandas as pd
from harness import GRAPHAD, Targets, measure, options, show
from whole_run import one_in_a_hundred, transactions

INPUTS = {
    "transactions": ["payments.csv"],
    "graph": ["links.csv"],
    "table": ["--table", "table.csv"],
    "graph and table": ["links.csv", "--table", "table.csv"],
    "transactions and table": ["payments.csv", "--table", "table.csv"],
}
LABELS = {
    "no labels": [],
    "labels": ["--labels", "labels-1-percent.csv"],
    "known bad": ["--labels", "known.csv"],
}


def workload(work: Path, rows: int) -> Path:
    """Payments, their bare links, and 16 columns for each account."""
    folder = transactions(work, rows)
    if (folder / "known.csv").exists():
        return folder
    one_in_a_hundred(folder)
    payments = pd.read_csv(folder / "payments.csv", usecols=["source", "target"])
    payments.to_csv(folder / "links.csv", index=False)
    truth = pd.read_csv(folder / "truth.csv", index_col="id")["label"]
    cells = np.random.default_rng(0).lognormal(truth.to_numpy()[:, None] / 2, 1, (len(truth), 16))
    pd.DataFrame(cells.round(3), truth.index).add_prefix("x").to_csv(folder / "table.csv")
    truth[truth == 1].head(20).to_csv(folder / "known.csv")
    return folder


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--rows", type=int, default=200_000, help="payments in the smaller input")
    given = parser.parse_args()
    folders = [workload(given.work, rows) for rows in (given.rows, 10 * given.rows)]
    targets = Targets()
    for kind, inputs in INPUTS.items():
        for told, labels in LABELS.items():
            runs = []
            for folder in folders:
                files = [
                    folder / word if word.endswith(".csv") else word for word in inputs + labels
                ]
                runs.append(measure([GRAPHAD, "detect", *files, "-q", "-o", folder / "out.csv"]))
            small, large = runs
            show(f"{kind}, {told}", large)
            targets.at_most("  time against a tenth", large.seconds / small.seconds, 13)
            targets.at_most("  memory against a tenth", large.megabytes / small.megabytes, 11)
    targets.finish()


if __name__ == "__main__":
    main()
