"""The harmonic steps on public tables with a tenth of their labels moved, and the online speed."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from harness import GRAPHAD, Targets, figures, measure, options
from sklearn.metrics import average_precision_score

Steps = list[dict[str, object]]

# A figure may fall this far below the one that its method is known to reach.
MARGIN = 0.03
# Regularised held out, soft in sample, soft held out.
EXPECTED = {
    "digits": (0.986, 0.989, 0.990),
    "breast_cancer": (0.971, 0.941, 0.965),
    "wine": (0.994, 0.997, 0.994),
    "ionosphere": (0.711, 0.754, 0.724),
    "vehicle": (0.726, 0.662, 0.727),
    "spambase": (0.773, 0.685, 0.781),
}


def use(step: str, **parameters: object) -> Steps:
    return [{"use": step, "with": parameters}]


def doubt(step: str, **parameters: object) -> Steps:
    graph = [] if step == "backbone" else use("knn_graph")
    return graph + use(step, **parameters) + use("label_doubt")


class Table:
    def __init__(self, folder: Path, work: Path) -> None:
        self.work = work
        self.rows = pd.read_csv(folder / "table.csv.gz", index_col="id")
        self.given, self.clean, self.moved = (
            pd.read_csv(folder / f"{name}.csv", index_col="id")["label"]
            for name in ("train", "clean", "test")
        )

    def run(self, steps: Steps, labels: pd.Series, port: str = "scores") -> pd.DataFrame:
        self.rows.to_csv(self.work / "table.csv")
        labels.to_csv(self.work / "labels.csv")
        config = {
            "version": 1,
            "input": {"table": {"path": "table.csv"}, "labels": {"path": "labels.csv"}},
            "steps": steps,
            "output": {port: "result.csv"},
        }
        (self.work / "run.json").write_text(json.dumps(config))
        measure([GRAPHAD, "run", self.work / "run.json", "--quiet"])
        return pd.read_csv(self.work / "result.csv", index_col="id")

    def precision(self, steps: Steps, labels: pd.Series, first: int = 0) -> float:
        judged = labels.index[labels.index >= first]
        scores = self.run(steps, labels)["score"]
        return float(average_precision_score(self.moved[judged], scores[judged]))


def few_labels(digits: Table, targets: Targets) -> None:
    few = digits.clean.groupby(digits.clean).head(5)
    rest = digits.clean.drop(few.index)
    steps = use("knn_graph") + use("regularized_harmonic")
    evidence = digits.run(steps, few, "regularized_harmonic.evidence").loc[rest.index]
    right = np.mean(evidence.idxmax(axis=1).astype(int) == rest)
    targets.at_least("digits, 5 labels a class: accuracy", right, 0.956 - MARGIN)

    in_order = digits.rows
    digits.rows = in_order.loc[[*few.index, *rest.index]]
    for growth in (1.1, 2):
        steps = use("online_harmonic", label_weight="clamped", growth=growth)
        right = np.mean(digits.run(steps, few)["predicted"][rest.index] == rest)
        if growth < 2:
            targets.at_least("  the same online", right, 0.87 - MARGIN)
        else:
            print(f"  online with the published growth of 2: {right:.3f}")
    digits.rows = in_order

    tenth = digits.precision(doubt("regularized_harmonic"), digits.given[::10])
    targets.at_least("digits, every tenth row labelled: AP", tenth, 0.94 - MARGIN)


def summaries(digits: Table, targets: Targets) -> None:
    backbone = digits.precision(doubt("backbone", centres=180), digits.given)
    targets.at_least("digits, backbone of 180: AP", backbone, 0.92 - MARGIN)
    online = digits.precision(use("online_harmonic"), digits.given, 300)
    targets.at_least("digits, online: AP from row 300", online, 0.94 - MARGIN)

    drifting = digits.given.where(digits.given.index < 900, (digits.given + 1) % 10)
    forgetful = digits.precision(use("online_harmonic", half_life=150), drifting, 1300)
    targets.at_least("  after a drift, half-life 150: AP from row 1300", forgetful, 0.96 - MARGIN)
    print(f"  without forgetting: {digits.precision(use('online_harmonic'), drifting, 1300):.3f}")


def accuracy(data: Path, work: Path, targets: Targets) -> None:
    work.mkdir(parents=True, exist_ok=True)
    methods = {
        "regularised": doubt("regularized_harmonic"),
        "soft, in sample": doubt("soft_harmonic", in_sample=True),
        "soft": doubt("soft_harmonic"),
    }
    for name, expected in EXPECTED.items():
        table = Table(data / name, work)
        for (method, steps), figure in zip(methods.items(), expected, strict=True):
            found = table.precision(steps, table.given)
            targets.at_least(f"{name}, {method}: AP", found, figure - MARGIN)
        folds = table.precision(doubt("soft_harmonic", solver="iterative"), table.given)
        targets.at_least(f"{name}, soft in 10 folds: AP", folds, expected[2] - MARGIN)
    digits = Table(data / "digits", work)
    few_labels(digits, targets)
    summaries(digits, targets)


def main() -> None:
    given = options(__doc__).parse_args()
    targets = Targets()
    if given.data:
        accuracy(given.data / "mislabelled", given.work / "harmonic", targets)
    else:
        print("Accuracy is left out: it needs --data.")
    for parameters in ("{}", '{"half_life": 500}'):
        speed = figures("graph_trials", "stream", parameters)["rows_per_second"]
        targets.at_least(f"online_harmonic {parameters}: rows a second", speed, 20_000)
    targets.finish()


if __name__ == "__main__":
    main()
