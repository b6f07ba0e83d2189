"""Draws the Core data, and the twelve labels that an audit and an outlier detector doubt most.

Needs matplotlib and pandas:  python examples/audit_core.py build/cli/graphad core.png
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

COLOURS = {0: "#3b75af", 1: "#ef8636"}
METHODS = {"graphad audit": [], "graphad audit --method class_lof": ["--method", "class_lof"]}
NOTES = {"outlier": ((25, 0), (17, 8)), "fringe": ((-9.9, 7), (-24, 13))}


def audited(graphad: str, folder: Path, flags: list[str]) -> pd.DataFrame:
    """Every point with its place, kind, label, score and rank."""
    inputs = ["--table", "table.csv", "--labels", "labels.csv"]
    subprocess.run([graphad, "audit", *inputs, *flags, "-o", "scores.csv"], cwd=folder, check=True)
    names = ("table.csv", "kinds.csv", "scores.csv")
    return pd.concat([pd.read_csv(folder / name, index_col="id") for name in names], axis=1)


def draw(axes: Axes, title: str, points: pd.DataFrame) -> None:
    for label, members in points.groupby("label"):
        axes.scatter(members.x, members.y, s=5, color=COLOURS[label], label=f"label {label}")
    top = points.nsmallest(12, "rank")
    axes.scatter(
        top.x, top.y, s=45, facecolor="none", edgecolor="black", linewidth=0.8, label="top 12"
    )
    for note, (place, start) in NOTES.items():
        axes.annotate(note, place, start, arrowprops={"arrowstyle": "->", "shrinkB": 5})
    found = (top.kind == "anomaly").sum()
    axes.set(title=f"{title}\n{found} of the 12 wrong labels", aspect="equal", xticks=[], yticks=[])
    axes.legend(loc="lower right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphad", type=Path)
    parser.add_argument("picture", type=Path)
    given = parser.parse_args()
    graphad = str(given.graphad.resolve()) if given.graphad.exists() else str(given.graphad)

    figure, panels = plt.subplots(1, 2, figsize=(11, 6.2), layout="constrained")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([graphad, "generate", "core", "-o", folder], check=True)
        for axes, (title, flags) in zip(panels, METHODS.items(), strict=True):
            points = audited(graphad, Path(folder), flags)
            print(title, points.groupby("kind").score.agg(["min", "max"]).round(3), sep="\n")
            draw(axes, title, points)
    figure.savefig(given.picture, dpi=100, bbox_inches="tight")


if __name__ == "__main__":
    main()
