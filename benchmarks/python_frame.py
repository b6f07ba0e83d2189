"""graphad.detect on a frame of transactions, against the command on the same rows in a file.

Both end with every account's score and reason: in a frame, or in a CSV file. Reading the file into
the frame is not timed. The package is the wheel that `./dev embed` leaves in build/wheel.
"""

import sys
import tempfile
import time
from typing import Any

import pandas as pd
import polars as pl
from harness import GRAPHAD, Targets, installed_graphad, measure, options
from whole_run import transactions


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=2)
    given = parser.parse_args()
    payments = transactions(given.work, given.rows) / "payments.csv"
    scores = given.work / "frame-scores.csv"

    frame = pd.read_csv(payments, engine="pyarrow")
    texts = frame.select_dtypes("str").columns
    frames = {
        "pandas": frame,
        "pandas with ids as objects": frame.astype(dict.fromkeys(texts, object)),
        "Polars": pl.from_pandas(frame),
    }
    command: list[Any] = [
        GRAPHAD,
        "detect",
        payments,
        "-q",
        "-o",
        scores,
        "--threads",
        str(given.threads),
    ]
    seconds: dict[str, list[float]] = {name: [] for name in ["the command", *frames]}
    with tempfile.TemporaryDirectory() as site:
        graphad = installed_graphad(site)
        for _ in range(given.repeats):
            seconds["the command"].append(measure(command, given.threads).seconds)
            expected = pl.read_csv(scores, columns=["score"])["score"].to_pandas()
            for name, data in frames.items():
                start = time.perf_counter()
                result = graphad.detect(data, threads=given.threads).to_pandas()
                seconds[name].append(time.perf_counter() - start)
                if not result.score.equals(expected):
                    sys.exit(f"{name}: the scores differ from the command's")
                del result

    targets = Targets()
    for name, runs in seconds.items():
        print(f"{name:64} {min(runs):8.2f} s")
    for name in frames:
        ratio = min(seconds[name]) / min(seconds["the command"])
        targets.at_most(f"{name}: time over the command's", ratio, 1)
    targets.finish()


if __name__ == "__main__":
    main()
