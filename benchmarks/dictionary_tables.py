"""The dictionary methods on public tables and accounts, beside their simplest rivals."""

import io
import json
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from harness import GRAPHAD, Targets, measure, options
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score

SEEDS = range(3)
STREAM_ROWS = 4000
Scores = dict[str, pd.Series]


def by_id(source: Path | io.StringIO) -> pd.DataFrame:
    return pd.read_csv(source, index_col="id", dtype={"id": str})


def detect(seed: int, *flags: str | Path) -> pd.DataFrame:
    done = measure([GRAPHAD, "detect", "--quiet", "--seed", str(seed), *flags])
    return by_id(io.StringIO(done.output))


def paper_form(method: str, scale: str) -> list[str]:
    return ["--set", f"{method}.form=paper", "--set", f"{method}.scale={scale}"]


def z_scores(values: pd.DataFrame) -> pd.DataFrame:
    return ((values - values.mean()) / values.std()).fillna(0)


def spread(values: pd.DataFrame) -> pd.Series:
    return (values - values.median()).abs().mean()


def robust(values: pd.DataFrame) -> pd.DataFrame:
    return ((values - values.median()) / spread(values)).fillna(0).apply(np.arcsinh)


def regression(values: pd.DataFrame, train: pd.Series) -> LogisticRegression:
    return LogisticRegression(max_iter=2000).fit(values.loc[train.index], train)


def regression_scores(values: pd.DataFrame, folder: Path) -> Scores:
    train = by_id(folder / "train.csv")["label"]
    scaled = {"z-scores": z_scores(values), "robust z": robust(values)}
    return {
        f"logistic regression, {name}": pd.Series(
            regression(rows, train).decision_function(rows), rows.index
        )
        for name, rows in scaled.items()
    }


def precisions(sets: Path, scores_on: Callable[[Path, int], Scores]) -> pd.DataFrame:
    """Methods by sets. A method that takes no seed need only be given for the first."""
    found = []
    for folder in sorted(sets.iterdir()):
        truth = by_id(folder / "test.csv")["label"]
        for seed in SEEDS:
            for name, scores in scores_on(folder, seed).items():
                precision = average_precision_score(truth, scores.reindex(truth.index).fillna(0))
                found.append((name, folder.name, precision))
    runs = pd.DataFrame(found, columns=["method", "set", "precision"])
    table = runs.pivot_table("precision", "method", "set", sort=False)
    table["mean"] = table.mean(axis=1)
    print("Average precision", table.round(3).to_string(), sep="\n", flush=True)
    return table


def unlabelled(data: Path, _work: Path, targets: Targets) -> None:
    bounds = {"dictionary_error": 0.59, "error_filter": 0.56, "usefulness_filter": 0.53}

    def scores_on(folder: Path, seed: int) -> Scores:
        table = folder / "table.csv.gz"
        runs = {method: ["--method", method] for method in bounds}
        runs["the table preset"] = []
        if seed == 0:
            runs["atom_diagnostics"] = ["--method", "atom_diagnostics"]
            for method in bounds:
                runs[f"{method}, paper"] = ["--method", method, *paper_form(method, "columns")]
        found = {name: detect(seed, "--table", table, *run)["score"] for name, run in runs.items()}
        values = by_id(table)
        forest = IsolationForest(random_state=seed).fit(values)
        found["isolation forest"] = pd.Series(-forest.score_samples(values), values.index)
        return found | {"length of robust z": (robust(values) ** 2).sum(axis=1)}

    mean = precisions(data / "tables", scores_on)["mean"]
    for name, bound in (bounds | {"the table preset": 0.588}).items():
        targets.at_least(f"{name}: tables", mean[name], bound)


def labelled(data: Path, _work: Path, targets: Targets) -> None:
    def scores_on(folder: Path, seed: int) -> Scores:
        table = folder / "table.csv.gz"
        run: list[str | Path] = ["--table", table, "--labels", folder / "train.csv"]
        run += ["--method", "lc_ksvd"]
        found = {"lc_ksvd": detect(seed, *run)["score"]}
        if seed > 0:
            return found
        found["lc_ksvd, paper"] = detect(seed, *run, *paper_form("lc_ksvd", "both"))["score"]
        return found | regression_scores(by_id(table), folder)

    table = precisions(data / "tables", scores_on)
    targets.at_least("lc_ksvd: tables", table["mean"]["lc_ksvd"], 0.87)
    lead = table.loc["lc_ksvd"] - table.loc["logistic regression, z-scores"]
    targets.at_least("lc_ksvd: its least lead over logistic regression", lead.min(), -0.02)


def accounts(data: Path, work: Path, targets: Targets) -> None:
    def scores_on(folder: Path, seed: int) -> Scores:
        graph = folder / "graph.csv.gz"
        run = detect(seed, graph, "--labels", folder / "train.csv", "--method", "lc_ksvd")
        if seed > 0:
            return {"lc_ksvd": run["score"]}
        config = {
            "version": 1,
            "input": {"graph": {"path": str(graph.resolve())}},
            "steps": [{"use": "account_features"}],
            "output": {"account_features.features": "features.csv"},
        }
        (work / "features.json").write_text(json.dumps(config))
        measure([GRAPHAD, "run", work / "features.json", "--quiet"])
        return {"lc_ksvd": run["score"]} | regression_scores(by_id(work / "features.csv"), folder)

    mean = precisions(data / "transactions", scores_on)["mean"]
    targets.at_least("lc_ksvd: accounts", mean["lc_ksvd"], 0.60)


def classes(data: Path, work: Path, targets: Targets) -> None:
    for name in ("digits", "vehicle", "wine"):
        table = data / "mislabelled" / name / "table.csv.gz"
        truth = by_id(table.with_name("clean.csv"))["label"].astype(str)
        scaled = z_scores(by_id(table))
        ours, theirs = [], []
        for seed in SEEDS:
            train = truth.sample(frac=0.5, random_state=seed)
            test = truth.drop(train.index)
            train.to_csv(work / "classes.csv")
            # toddler has the classifier of lc_ksvd, and names the likeliest class.
            run: list[str | Path] = ["--table", table, "--labels", work / "classes.csv"]
            predicted = detect(seed, *run, "--method", "toddler")["predicted"].astype(str)
            ours.append((predicted[test.index] == test).mean())
            theirs.append(regression(scaled, train).score(scaled.loc[test.index], test))
        bound = round(float(np.mean(theirs)) - 0.02, 3)
        what = f"lc_ksvd: accuracy on {name} (logistic regression: {np.mean(theirs):.3f})"
        targets.at_least(what, float(np.mean(ours)), bound)


def drifts(values: pd.DataFrame, ids: pd.Index, seed: int) -> dict[str, pd.DataFrame]:
    """The rows as they are; with each column moving steadily; and with z turning by 60 degrees."""
    random = np.random.default_rng(seed)
    rows, width = values.loc[ids], values.shape[1]
    progress = np.linspace(0, 1, len(ids))[:, None]
    shifted = rows + progress * random.normal(size=width) * spread(values).to_numpy()

    basis = np.linalg.qr(random.normal(size=(width, width)))[0]
    z = robust(values).loc[ids].to_numpy() @ basis
    first, second = z[:, 0 : width - 1 : 2].copy(), z[:, 1::2].copy()
    angle = progress * np.pi / 3
    z[:, 0 : width - 1 : 2] = np.cos(angle) * first - np.sin(angle) * second
    z[:, 1::2] = np.sin(angle) * first + np.cos(angle) * second
    turned = pd.DataFrame(np.sinh(z @ basis.T), ids, values.columns)
    return {"none": rows, "shift": shifted, "turn": turned * spread(values) + values.median()}


def stream(model: Path, mode: str, rows: pd.DataFrame) -> pd.Series:
    command = [str(GRAPHAD), "stream", "--quiet", "--threads", "1", "--model", str(model)]
    command += ["--set", f"toddler.mode={mode}"]
    done = subprocess.run(command, input=rows.to_csv(), capture_output=True, text=True, check=True)
    return by_id(io.StringIO(done.stdout))["score"]


def streams(data: Path, work: Path, targets: Targets) -> None:
    found = []
    model = work / "toddler.gad"
    for folder in sorted((data / "tables").iterdir()):
        table = folder / "table.csv.gz"
        values = by_id(table)
        for seed in SEEDS:
            fit: list[str | Path] = [GRAPHAD, "fit", "--quiet", "--seed", str(seed)]
            fit += ["--table", table, "--labels", folder / "train.csv"]
            measure([*fit, "--method", "toddler", "--model", model])
            truth = by_id(folder / "test.csv")["label"].sample(frac=1, random_state=seed)
            truth = truth.iloc[:STREAM_ROWS]
            for drift, rows in drifts(values, truth.index, seed).items():
                judged = truth if drift == "none" else truth.iloc[len(truth) // 2 :]
                for mode in ("frozen", "online"):
                    scores = stream(model, mode, rows)[judged.index]
                    figures = (
                        average_precision_score(judged, scores),
                        f1_score(judged, scores > 0.5),
                    )
                    found.append((drift, mode, *figures))
    runs = pd.DataFrame(found, columns=["drift", "mode", "AP", "F1"])
    mean = runs.pivot_table(["AP", "F1"], "drift", "mode")
    print("toddler", mean.round(3).to_string(), sep="\n")
    lead = mean["AP"]["online"] - mean["AP"]["frozen"]
    targets.at_least("toddler, no drift: AP online less frozen", lead["none"], -0.005)
    lead = mean["F1"]["online"] - mean["F1"]["frozen"]
    for drift in ("shift", "turn"):
        targets.at_least(f"toddler, {drift}: F1 online less frozen", lead[drift], 0.05)


def main() -> None:
    parts = {part.__name__: part for part in (unlabelled, labelled, accounts, classes, streams)}
    parser = options(__doc__)
    parser.add_argument("--part", choices=parts, help="run only this")
    given = parser.parse_args()
    if given.data is None:
        print("This needs the public tables; name their folder with --data.")
        return
    given.work.mkdir(parents=True, exist_ok=True)
    targets = Targets()
    for name in [given.part] if given.part else parts:
        parts[name](given.data, given.work, targets)
    targets.finish()


if __name__ == "__main__":
    main()
