"""The dictionary methods on public tables, beside the simplest rivals, and toddler's modes."""

import gzip
import io
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from harness import GRAPHAD, Targets, measure, options
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

UNLABELLED = ("dictionary_error", "error_filter", "usefulness_filter", "atom_diagnostics")


def by_id(source: Path | io.StringIO) -> pd.DataFrame:
    return pd.read_csv(source, index_col="id")


def scores_on(folder: Path, model: Path) -> dict[str, pd.Series]:
    table, labels = folder / "table.csv.gz", folder / "train.csv"

    def detect(*flags: str | Path) -> pd.Series:
        done = measure([GRAPHAD, "detect", "--table", table, "--quiet", "--method", *flags])
        return by_id(io.StringIO(done.output))["score"]

    def stream(mode: str) -> pd.Series:
        command = [str(GRAPHAD), "stream", "--model", str(model), "--set", f"toddler.mode={mode}"]
        rows = gzip.decompress(table.read_bytes())
        done = subprocess.run(command, input=rows, stdout=subprocess.PIPE, check=True)
        return by_id(io.StringIO(done.stdout.decode()))["score"]

    values, train = by_id(table), by_id(labels)["label"]
    scaled = ((values - values.mean()) / values.std()).fillna(0)
    found = {method: detect(method) for method in UNLABELLED}
    found["dictionary_error, trim_by=norm"] = detect(
        "dictionary_error", "--set", "dictionary_error.trim_by=norm"
    )
    found["length of the z-scored row"] = np.sqrt((scaled**2).sum(axis=1))
    found["lc_ksvd"] = detect("lc_ksvd", "--labels", labels)
    light = ("--set", "lc_ksvd.alpha=1", "--set", "lc_ksvd.beta=0.01")
    found["lc_ksvd, alpha=1, beta=0.01"] = detect("lc_ksvd", "--labels", labels, *light)
    regression = LogisticRegression(max_iter=1000).fit(scaled.loc[train.index], train)
    found["logistic regression"] = pd.Series(regression.decision_function(scaled), scaled.index)
    fit: list[str | Path] = [GRAPHAD, "fit", "--table", table, "--labels", labels, "--quiet"]
    measure([*fit, "--method", "toddler", "--model", model])
    return found | {f"toddler, {mode}": stream(mode) for mode in ("frozen", "online")}


def main() -> None:
    given = options(__doc__).parse_args()
    if given.data is None:
        print("This needs the public tables; name their folder with --data.")
        return
    given.work.mkdir(parents=True, exist_ok=True)
    precision = {}
    for folder in sorted((given.data / "tables").iterdir()):
        truth = by_id(folder / "test.csv")["label"]
        precision[folder.name] = {
            name: average_precision_score(truth, scores[truth.index].fillna(0))
            for name, scores in scores_on(folder, given.work / "toddler.model").items()
        }
    table = pd.DataFrame(precision)
    mean = table["mean"] = table.mean(axis=1)
    print("Average precision", table.round(3).to_string(), sep="\n")
    targets = Targets()
    lead = mean["toddler, frozen"] - mean["toddler, online"]
    targets.at_least("toddler with no drift: the frozen mode's lead", lead, 0)
    targets.finish()


if __name__ == "__main__":
    main()
