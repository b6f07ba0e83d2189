"""How well `audit` finds wrong labels in public data, and how true its probabilities are.

Under --data, mislabelled/NAME holds table.csv.gz, train.csv (a tenth of the labels moved), test.csv
(1 where moved) and clean.csv. transactions/amlsim_cycle holds graph.csv.gz, train.csv and test.csv.
"""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
from harness import GRAPHAD, Targets, measure, options
from sklearn.metrics import average_precision_score

TABLES = ["digits", "breast_cancer", "wine", "ionosphere", "vehicle", "spambase"]

# What a double-precision prototype of each method reached on those tables, and the slack allowed.
SLACK = 0.03
REFERENCE = {
    "--method connectivity": [0.986, 0.977, 0.994, 0.630, 0.727, 0.772],
    "--method regularized_harmonic": [0.986, 0.971, 0.994, 0.711, 0.726, 0.773],
    "--method soft_harmonic --set soft_harmonic.in_sample=true": [
        0.989,
        0.941,
        0.997,
        0.754,
        0.662,
        0.685,
    ],
    "--method soft_harmonic": [0.990, 0.965, 0.994, 0.724, 0.727, 0.781],
    "--preset audit_blend": [0.994, 0.980, 0.997, 0.825, 0.847, 0.853],
}
OTHERS = [
    "--preset audit_table",
    "--method random_forest",
    "--method svm_cad",
    "--method weighted_knn",
    "--method class_lof",
]


def labels_in(path: Path) -> pd.Series:
    return pd.read_csv(path, dtype={"id": str}).set_index("id")["label"]


def audit(*arguments: str | Path) -> pd.DataFrame:
    output = measure([GRAPHAD, "audit", *arguments, "--quiet"]).output
    return pd.read_csv(io.StringIO(output), dtype={"id": str}, low_memory=False).set_index("id")


def precision(truth: pd.Series, ranked: pd.DataFrame) -> float:
    return float(average_precision_score(truth, ranked["score"][truth.index]))


def check_methods(data: Path, targets: Targets) -> None:
    print(f"Average precision on {', '.join(TABLES)}, and the mean")
    for flags in [*REFERENCE, *OTHERS]:
        figures = []
        for folder in (data / "mislabelled" / name for name in TABLES):
            inputs: list[str | Path] = ["--table", folder / "table.csv.gz"]
            ranked = audit(*inputs, "--labels", folder / "train.csv", *flags.split())
            figures.append(precision(labels_in(folder / "test.csv"), ranked))
        print(f"{flags:58}", *(f"{figure:.3f}" for figure in [*figures, np.mean(figures)]))
        if flags in REFERENCE:
            gap = float(np.max(np.subtract(REFERENCE[flags], figures)))
            targets.at_most("  largest shortfall from the reference", gap, SLACK)


def check_calibration(data: Path, work: Path, targets: Targets) -> None:
    rng = np.random.default_rng(0)
    expected, found, f1 = 0.0, 0, []
    for rate, slack in ((0.03, 0.01), (0.1, 0.02)):
        estimates = []
        for folder in (data / "mislabelled" / name for name in TABLES):
            clean = labels_in(folder / "clean.csv")
            label, classes = pd.factorize(clean)
            moved = rng.permutation(len(label)) < rate * len(label)
            label[moved] += rng.integers(1, len(classes), moved.sum())
            pd.Series(label % len(classes), clean.index, name="label").to_csv(work / "moved.csv")
            inputs: list[str | Path] = ["--table", folder / "table.csv.gz"]
            ranked = audit(
                *inputs, "--labels", work / "moved.csv", "--summary", work / "moved.json"
            ).loc[clean.index]
            notes = json.loads((work / "moved.json").read_text())["steps"][-1]["notes"]
            estimates.append(notes["estimated_wrong_labels"] / len(label))
            flagged = ranked["flag"].to_numpy() == 1
            expected += ranked["probability"][flagged].sum()
            found += moved[flagged].sum()
            f1.append(2 * moved[flagged].sum() / (flagged.sum() + moved.sum()))
        estimate = float(np.mean(estimates))
        targets.at_most(
            f"{rate:.0%} moved, {estimate:.1%} estimated: the gap", abs(estimate - rate), slack
        )
    targets.at_most(
        f"of the flagged, {expected:.0f} expected wrong and {found} were: the gap",
        abs(expected / found - 1),
        0.1,
    )
    targets.at_least("mean F1 of the flags", float(np.mean(f1)), 0.74 - SLACK)


def check_cleared_accounts(data: Path, work: Path, targets: Targets) -> None:
    folder = data / "transactions" / "amlsim_cycle"
    label = pd.concat([labels_in(folder / name) for name in ("train.csv", "test.csv")])
    cleared = label[label == 1].sample(frac=0.2, random_state=0).index
    label[cleared] = 0
    label.to_csv(work / "cleared.csv")
    ranked = audit(folder / "graph.csv.gz", "--labels", work / "cleared.csv")
    truth = pd.Series(label.index.isin(cleared), label.index)
    targets.at_least(
        "amlsim_cycle: cleared accounts among the good", precision(truth[label == 0], ranked), 0.7
    )
    print(f"among all accounts: {precision(truth, ranked):.3f}")


def main() -> None:
    given = options(__doc__).parse_args()
    if not given.data:
        print("This benchmark needs --data.")
        return
    given.work.mkdir(parents=True, exist_ok=True)
    targets = Targets()
    check_methods(given.data, targets)
    check_calibration(given.data, given.work, targets)
    check_cleared_accounts(given.data, given.work, targets)
    targets.finish()


if __name__ == "__main__":
    main()
