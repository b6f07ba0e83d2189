"""What patterns and the report add to `detect` on 5 million transactions, and the report's size."""

import csv
from collections import Counter
from pathlib import Path

from harness import GRAPHAD, Targets, measure, options, show
from whole_run import transactions

ENDS = ("source", "target")
SHAPES = {"ring": "cycle", "clique": "dense"}


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    folder = transactions(given.work, 5_000_000)
    scores, patterns, report = (
        folder / name for name in ("scores.csv", "patterns.csv", "report.html")
    )
    detect: list[str | Path] = [GRAPHAD, "detect", folder / "payments.csv", "-o", scores]
    targets = Targets()

    for threads in (1, 2):
        flags = ["-q", "--threads", str(threads)]
        plain = measure([*detect, *flags], threads, given.repeats)
        show(f"detect, {threads} thread(s)", plain)
        full = measure(
            [*detect, *flags, "--patterns", patterns, "--report", report], threads, given.repeats
        )
        show("with patterns and the report", full)
        targets.at_most("time against plain detect", full.seconds / plain.seconds, 2)
    targets.at_most("the report: MB", report.stat().st_size / 1e6, 5)

    with (folder / "schemes.csv").open() as file:
        planted = {row["id"]: row["kind"] for row in csv.DictReader(file)}
    with patterns.open() as file:
        found = {(row["kind"], row[end]) for row in csv.DictReader(file) for end in ENDS}
    for kind, count in sorted(Counter(planted.values()).items()):
        hits = sum(
            (SHAPES.get(kind, kind), id_) in found for id_ in planted if planted[id_] == kind
        )
        print(f"accounts of a planted {kind} that a listed one holds: {hits} of {count}")
    targets.finish()


if __name__ == "__main__":
    main()
