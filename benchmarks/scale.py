"""`detect --memory` on generated transactions, beside the same command in memory."""

import json
from pathlib import Path

from harness import GRAPHAD, Measurement, Targets, measure, options, show
from whole_run import transactions


def detect(folder: Path, *flags: str | Path) -> Measurement:
    outputs: list[str | Path] = ["-o", folder / "scores.csv", "--summary", folder / "summary.json"]
    run = measure([GRAPHAD, "detect", folder / "payments.csv", *outputs, "-q", *flags], 2)
    show(f"{folder.name}, {' '.join(map(str, flags[:2])) or 'in memory'}", run)
    return run


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--rows", type=int, default=200_000_000, help="of the larger run")
    given = parser.parse_args()
    targets = Targets()
    small = 10_000_000
    in_memory = detect(transactions(given.work, small)).seconds / small
    for rows, memory, megabytes in ((small, "400M", 400), (given.rows, "4G", 4096)):
        folder = transactions(given.work, rows)
        run = detect(folder, "--memory", memory, "--work-dir", given.work)
        summary = json.loads((folder / "summary.json").read_text())
        shuffled = summary["bytes_shuffled"] / rows
        print(f"{summary['input']['buckets']} buckets, {shuffled:.0f} bytes of letters a payment")
        targets.at_most(f"{rows:,} payments: MB", run.megabytes, megabytes)
        targets.at_most("time a payment, against memory", run.seconds / rows / in_memory, 3)
    targets.finish()


if __name__ == "__main__":
    main()
