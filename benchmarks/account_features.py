"""Account features and patterns, beside Snap ML's GraphFeaturePreprocessor on the same payments.

Both look for fans, scatter-gathers and time-ordered cycles within one window and describe each
account's amounts, on two threads. graphad's time includes reading the file and writing patterns;
Snap ML's is that of its transform alone. Snap ML gives figures for each payment, not each account.
"""

import json
import sys
from pathlib import Path

import pandas as pd
from harness import GRAPHAD, Targets, measure, options, show
from whole_run import transactions

SNAP_ML = """
import json, sys, time, numpy, pandas, snapml
frame, window = pandas.read_csv(sys.argv[1]), int(sys.argv[2])
ends, ids = pandas.factorize(pandas.concat([frame["source"], frame["target"]]))
times = frame["timestamp"] - frame["timestamp"].min()
edges = numpy.column_stack([frame.index, *ends.reshape(2, -1), times, frame["amount"]])
settings = {"num_threads": 2, "time_window": window, "vertex_stats": True,
            "vertex_stats_tw": window, "vertex_stats_cols": [4], "lc-cycle": False}
for kind in ("fan", "degree", "scatter-gather", "temp-cycle"):
    settings |= {kind: True, kind + "_tw": window, kind + "_bins": [2, 3]}
finder = snapml.GraphFeaturePreprocessor()
finder.set_params(settings)
start, on_cycle = time.perf_counter(), []
for batch in numpy.array_split(edges, len(edges) // 2048):
    on_cycle.append(finder.transform(batch)[:, 5 + 11] > 0)
seconds = time.perf_counter() - start
print(json.dumps([seconds, list(set(frame["source"][numpy.concatenate(on_cycle)]))]))
"""


def compare(folder: Path, window: int, targets: Targets) -> set[str]:
    """Returns the accounts that graphad found on cycles."""
    print(f"{folder.name}, a window of {window / 3600:g} hours")
    config = {
        "version": 1,
        "input": {"graph": {"path": "payments.csv"}},
        "steps": [
            {"use": "account_features", "with": {"window": window}},
            {"use": "scheme_surprise"},
            {"use": "patterns", "with": {"window": window}},
        ],
        "output": {"patterns": "patterns.csv", "account_features.features": "features.csv"},
    }
    (folder / "features.json").write_text(json.dumps(config))
    ours = measure([GRAPHAD, "run", folder / "features.json", "-q", "--threads", "2"], 2, 3)
    show("graphad", ours)
    peer = measure([sys.executable, "-c", SNAP_ML, folder / "payments.csv", str(window)], 2)
    show("Snap ML, with Python and loading", peer)
    seconds, theirs = json.loads(peer.output)

    found = set(pd.read_csv(folder / "patterns.csv").query("kind == 'cycle'")["source"])
    both = found & set(theirs)
    print(f"accounts on cycles: {len(found)}; by Snap ML {len(theirs)}; by both {len(both)}")
    targets.at_least(
        f"times faster than its transform ({seconds:.1f} s)", seconds / ours.seconds, 2
    )
    return found


def main() -> None:
    work = options(__doc__).parse_args().work
    targets = Targets()
    compare(transactions(work, 500_000), 3600, targets)
    # The planted rings take up to four days. With that window, Snap ML's time soars with the rows.
    small = transactions(work, 20_000)
    found = compare(small, 4 * 86400, targets)
    planted = set(pd.read_csv(small / "schemes.csv").query("kind == 'ring'")["id"])
    targets.at_least(
        "share of planted ring accounts found", len(found & planted) / len(planted), 0.9
    )
    targets.finish()


if __name__ == "__main__":
    main()
